import { setTimeout as sleep } from "node:timers/promises";

export const waitMsMax = 120_000;

export async function until(what, isDone, msMax = waitMsMax) {
  const deadline = performance.now() + msMax;
  while (!(await isDone())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(20);
  }
}
