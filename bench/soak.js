// 32 busy panes, while terminals come and go: do the server's memory and open files level off?
// node bench/soak.js [MINUTES] [ATTACHES]
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { multiplexers } from "./multiplexers.js";
import { median, range } from "./numbers.js";
import { OuterTerminal } from "./outer-terminal.js";
import { anonymousMegabytes, signal } from "./processes.js";
import { createSandbox } from "./sandbox.js";
import { until } from "./waiting.js";
import { colouredText, quoted, scrollbackLines } from "./workloads.js";

const [minutes = 20, attaches = 200] = process.argv.slice(2).map(Number);
const paneCount = 32;
const linesPerSecond = 50;
const periods = 5;
/** The heap's size swings by a few percent from one collection to the next. */
const growthMax = 1.05;

const folder = mkdtempSync(join(tmpdir(), "agentmux-soak-"));
const sandbox = createSandbox(folder);
const room = multiplexers["agentmux+console"](sandbox);
const [backlog, burst] = [scrollbackLines, linesPerSecond].map((lines) => quoted(colouredText(folder, { lines })));
const busy = `sh ${sandbox.write("busy.sh", `cat ${backlog}\nwhile cat ${burst}; do sleep 1; done\n`)}`;

const partings = [
  (terminal) => terminal.client.write("\x1cd"),
  (terminal) => signal(terminal.client.pid, "SIGHUP"),
  (terminal) => signal(terminal.client.pid, "SIGKILL"),
];

/** One sitting: attach, resize, write a message in the console, and leave in one of three ways. */
async function visit(number) {
  const terminal = new OuterTerminal(room.attach, sandbox);
  await terminal.untilShown(["agent0"]);
  terminal.resize(160 + (number % 40));
  terminal.client.write(`\x1b0@agent${number % paneCount} visit ${number}.\r`);
  await terminal.untilShown([`visit ${number}.`]);
  await sleep(1000);
  partings[number % partings.length](terminal);
  await until("the client to exit", () => terminal.hasExited);
}

const pid = await room.start(range(paneCount).map(() => busy));
const samples = [];
try {
  const startedAt = performance.now();
  for (const number of range(attaches)) {
    await visit(number);
    await sleep(Math.max(200, startedAt + ((number + 1) * minutes * 60_000) / attaches - performance.now()));
    samples.push({ megabytes: anonymousMegabytes([pid]), files: readdirSync(`/proc/${pid}/fd`).length });
  }
} finally {
  await room.stop();
  rmSync(folder, { recursive: true });
}

const rows = range(periods).map((period) => {
  const part = samples.slice((period * attaches) / periods, ((period + 1) * attaches) / periods);
  return {
    "until minute": ((period + 1) * minutes) / periods,
    "memory, MB": Number(median(part.map(({ megabytes }) => megabytes)).toFixed(1)),
    "open files": median(part.map(({ files }) => files)),
  };
});
console.table(rows);
const [middle, last] = [rows[periods >> 1], rows.at(-1)];
const isLevel = last["memory, MB"] <= middle["memory, MB"] * growthMax && last["open files"] <= middle["open files"];
console.log(isLevel ? "Both level off." : "Still growing in the second half.");
process.exitCode = isLevel ? 0 : 1;
