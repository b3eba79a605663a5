// The stick's simulation at length. `HISTORIES=1 SEED=n` replays the history that an error names.
import { test } from "vitest";
import { simulate, stepsPerHistory } from "../../test/room/stick-simulation.js";

const histories = Number(process.env.HISTORIES ?? 100_000);

test("histories", () => {
  const startedAt = performance.now();
  const seen = simulate(histories, Number(process.env.SEED ?? 1));
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log(`${histories} histories of ${stepsPerHistory} steps in ${seconds} s, with no promise broken:`, seen);
});
