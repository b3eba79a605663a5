import { setTimeout as sleep } from "node:timers/promises";

/** Only a failure takes this long, even on a loaded machine. Lower it while chasing one. */
const patienceMs = Number(process.env.TEST_PATIENCE_MS ?? 60_000);

/** Resolves to the first truthy result. `describe` says, on failure, what was awaited and what was seen. */
export async function until(check, describe = () => String(check)) {
  const start = Date.now();
  // Looking costs the awaited program its share of the machine, so a long wait looks less often.
  const pause = () => sleep(Math.min(20 + (Date.now() - start) / 10, 100));
  for (; Date.now() - start < patienceMs; await pause()) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Timed out waiting for ${await describe()}`);
}

export function matches(text, wanted) {
  return typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
}
