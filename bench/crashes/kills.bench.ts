// kill -9 at length. `ROUNDS=20 SEED=7` changes the size and the moments.
import { test } from "vitest";
import { Crashes } from "../../test/data/crashes.js";
import { World } from "../../test/support/world.js";

const rounds = Number(process.env.ROUNDS ?? 500);
const seed = Number(process.env.SEED ?? 1);

test("kills", async () => {
  const startedAt = performance.now();
  const report = (totals) =>
    console.log(`${Math.round((performance.now() - startedAt) / 1000)} s:`, JSON.stringify(totals));
  report(await new Crashes(new World()).run(rounds, seed, (totals) => totals.rounds % 50 === 0 && report(totals)));
});
