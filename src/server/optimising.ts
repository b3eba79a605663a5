import { setFlagsFromString } from "node:v8";

let isDue = process.versions.v8.startsWith("11.");

/**
 * A key's code runs too seldom for Node 20 ever to optimise it, unless its threshold is lowered. That costs compiling
 * elsewhere too, so it waits for a terminal. Later versions of V8 do not have this flag.
 */
export function optimiseSooner(): void {
  if (isDue) setFlagsFromString("--interrupt-budget=2000");
  isDue = false;
}
