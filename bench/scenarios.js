// A scenario takes the multiplexers in this round's order, and gives one set of figures for each.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { median, quantile, range } from "./numbers.js";
import { terminalSize } from "./outer-terminal.js";
import { anonymousMegabytes, readIfThere } from "./processes.js";
import { Trial } from "./trial.js";
import { until, waitMsMax } from "./waiting.js";
import { agentPane, colouredText, doneMark, echoPane, keyMark, quoted, scrollbackLines } from "./workloads.js";

const keyCount = 300;
const tuiWarmUpSeconds = 2;
const tuiSeconds = 6;
/** V8 tidies its heap for some seconds after a start. */
const idleSettleMs = 25_000;
const idleMs = 10_000;
const memorySettleMs = 3000;
const attachCount = 9;

/** Uneven, so that keys do not fall in step with anybody's frames. */
const pause = (leastMs, mostMs) => sleep(leastMs + Math.random() * (mostMs - leastMs));
const spread = (times) => ({ p50: quantile(times, 0.5), p99: quantile(times, 0.99) });
const history = (folder) => quoted(colouredText(folder, { lines: scrollbackLines + terminalSize.rows }));

/** All run at once and take the keys in turn, so that they share the same noise. */
async function echo(names, folder) {
  const trials = [];
  for (const name of names) trials.push(await Trial.open(name, [echoPane], folder));
  const times = trials.map(() => []);
  for (const trial of trials) {
    trial.terminal.hold();
    trial.go();
  }
  for (const key of range(keyCount)) {
    for (const [index, trial] of trials.entries()) {
      await pause(25 / trials.length, 45 / trials.length);
      times[index].push(await trial.terminal.echoMs(keyMark(key)));
    }
  }
  return times.map(spread);
}

/** The neighbour's rate is given too: starving it must not pass for a quick echo. */
async function flood(name, folder) {
  const chunkBytes = 500_000;
  const run = `while cat ${quoted(colouredText(folder, { bytes: chunkBytes }))}; do printf . >> chunks; done`;
  const trial = await Trial.open(name, [echoPane, { run }], folder);
  const chunkCount = () => readIfThere(`${trial.sandbox.folder}/chunks`).length;
  trial.terminal.hold();
  trial.go();
  await sleep(700);
  const chunksBefore = chunkCount();
  const times = [];
  const { seconds } = await trial.meter(async () => {
    for (const key of range(keyCount)) {
      times.push(await trial.terminal.echoMs(keyMark(key)));
      await pause(10, 30);
    }
  });
  return { ...spread(times), neighbourRate: ((chunkCount() - chunksBefore) * chunkBytes) / 1e6 / seconds };
}

async function drain(name, folder) {
  const text = colouredText(folder, { bytes: 30e6 });
  const lastLineNumber = readFileSync(text, "latin1").slice(-400).split("\n").at(-2).split(" ")[0];
  const trial = await Trial.open(name, [{ run: `cat ${quoted(text)}` }], folder);
  const { terminal } = trial;
  terminal.hold();
  const { cpuMs, seconds } = await trial.meter(() => {
    const arrival = terminal.arrivalOf(doneMark(0), waitMsMax);
    trial.go();
    return arrival;
  });
  await terminal.release();
  await terminal.untilShown([doneMark(0), lastLineNumber]);
  return { cpu: cpuMs / 1000, seconds };
}

async function tui(name, folder) {
  const frames = (tuiWarmUpSeconds + tuiSeconds + 0.5) * 30;
  const panes = range(4).map((index) => agentPane(index, frames));
  const trial = await Trial.open(name, panes, folder);
  const { terminal } = trial;
  terminal.hold();
  trial.go();
  await sleep(tuiWarmUpSeconds * 1000);
  const warmUpChunks = terminal.held.length;
  const { cpuMs, bytes, seconds } = await trial.meter(() => sleep(tuiSeconds * 1000));
  const metered = new Set(terminal.held.slice(warmUpChunks));
  const spinners = [];
  let turns = 0;
  await terminal.release((chunk) => {
    for (const [, spinner, pane] of terminal.screen().matchAll(/([\u2800-\u28ff]) Working (\d)…/g)) {
      if (spinner !== spinners[pane] && metered.has(chunk)) turns++;
      spinners[pane] = spinner;
    }
  });
  await terminal.untilShown([...trial.marks(doneMark), `${(frames - 1) * 3} tokens`]);
  return { cpu: cpuMs / seconds / 10, rate: bytes / seconds / 1000, frames: turns / panes.length / seconds };
}

/** From starting the client until the last line of four full panes is shown. */
async function attach(name, folder) {
  const panes = range(4).map(() => ({ run: `head -n 500 ${history(folder)}` }));
  const trial = await Trial.open(name, panes, folder);
  trial.go();
  await trial.terminal.untilShown(trial.marks(doneMark));
  const times = [];
  while (times.length < attachCount) {
    await trial.terminal.close();
    await sleep(250);
    trial.attach();
    times.push((await trial.terminal.untilShown(trial.marks(doneMark))) - trial.terminal.startedAt);
  }
  return { p50: median(times) };
}

const memoryOf = (paneCount) => async (name, folder) => {
  const panes = range(paneCount).map(() => ({ run: `cat ${history(folder)}` }));
  const trial = await Trial.open(name, panes, folder);
  trial.terminal.hold();
  trial.go();
  await until("the scrollback to fill", () => trial.isDone);
  await until("the server to rest", async () => (await trial.meter(() => sleep(300))).cpuMs < 30);
  await trial.terminal.release();
  await trial.terminal.untilShown(trial.marks(doneMark));
  await sleep(memorySettleMs);
  return { anonymous: anonymousMegabytes(trial.pids) };
};

/** Idle servers do not disturb each other, so they settle together. */
async function idle(names, folder) {
  const panes = range(8).map(() => ({}));
  const trials = [];
  for (const name of names) trials.push(await Trial.open(name, panes, folder));
  await sleep(idleSettleMs);
  const costs = await Promise.all(trials.map((trial) => trial.meter(() => sleep(idleMs))));
  return costs.map(({ cpuMs, seconds }) => ({ cpu: cpuMs / seconds }));
}

const oneByOne = (measure) => async (names, folder) => {
  const figures = [];
  for (const name of names) figures.push(await measure(name, folder).finally(() => Trial.closeAll()));
  return figures;
};

export const scenarios = {
  echo,
  flood: oneByOne(flood),
  drain: oneByOne(drain),
  tui: oneByOne(tui),
  attach: oneByOne(attach),
  mem8: oneByOne(memoryOf(8)),
  mem32: oneByOne(memoryOf(32)),
  idle,
};
