// What processes cost, as Linux tells it in /proc.
import { readdirSync, readFileSync } from "node:fs";
import { sum } from "./numbers.js";

/** A process can end at any moment, and its files go with it. */
export function readIfThere(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function threadsOf(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
  } catch {
    return [];
  }
}

export const isAlive = (pid) => /\) [^Z]/.test(readIfThere(`/proc/${pid}/stat`));

export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

export function withDescendants(pid) {
  const children = threadsOf(pid).flatMap((thread) => readIfThere(`${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap((child) => withDescendants(Number(child)))];
}

/** By thread and in nanoseconds: the ticks of a whole process are too coarse for an idle one. */
export function cpuMs(pids) {
  const nanoseconds = (thread) => Number.parseInt(readIfThere(`${thread}/schedstat`), 10) || 0;
  return sum(pids.flatMap(threadsOf).map(nanoseconds)) / 1e6;
}

/** Unlike RSS and PSS, this does not depend on who else has the same binary mapped. */
export function anonymousMegabytes(pids) {
  const kibibytes = (pid) => Number(/^Anonymous: +(\d+)/m.exec(readIfThere(`/proc/${pid}/smaps_rollup`))[1]);
  return (sum(pids.map(kibibytes)) * 1024) / 1e6;
}
