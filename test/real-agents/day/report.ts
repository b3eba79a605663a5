// What the day shows to someone who asks. The test asserts none of it.
// DAY_PICTURES=FOLDER draws the screen at each step in two sizes, and DAY_TIMES=1 prints its steps' times and targets.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { screenSvg } from "../../../docs/screen-svg.js";
import type { OuterTerminal } from "../../support/outer-terminal.js";

export const wide = { cols: 200, rows: 50 };
export const laptop = { cols: 80, rows: 24 };

const { DAY_PICTURES: folder, DAY_TIMES: printsTimes } = process.env;
/** The CLIs take a moment to draw themselves in a new size. */
const redrawMs = 1500;

export async function picture(terminal: OuterTerminal, name) {
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const { cols, rows } of terminal.emulator.cols === wide.cols ? [wide, laptop, wide] : [laptop, wide, laptop]) {
    terminal.resize(cols, rows);
    await sleep(redrawMs);
    writeFileSync(join(folder, `${name}-${cols}x${rows}.svg`), screenSvg(terminal.emulator));
  }
}

/** Resolves as `wait` does. A wait looks every 20 ms, so it can end that much late. */
export async function timed(what, targetMs, wait) {
  const start = performance.now();
  const result = await wait();
  printTime(what, targetMs, performance.now() - start);
  return result;
}

/** Types a key, and resolves to how long the screen took to show `wanted`. */
export async function echoMs(terminal: OuterTerminal, key, wanted) {
  const start = performance.now();
  let shownAt: number;
  const listener = terminal.emulator.onWriteParsed(() => {
    if (terminal.text().includes(wanted)) shownAt ??= performance.now();
  });
  terminal.type(key);
  await terminal.shows(wanted);
  listener.dispose();
  return (shownAt ?? performance.now()) - start;
}

export function printTime(what, targetMs, ms) {
  const target = targetMs ? ` (target: ${targetMs} ms)` : "";
  if (printsTimes) process.stdout.write(`${ms.toFixed(0).padStart(6)} ms  ${what}${target}\n`);
}
