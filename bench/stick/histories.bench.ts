// The stick's simulation at length. `HISTORIES=1 SEED=n` replays the history that an error names.
import { setImmediate as flush } from "node:timers/promises";
import { test } from "vitest";
import { simulate, stepsPerHistory } from "../../test/room/stick-simulation.js";

const histories = Number(process.env.HISTORIES ?? 100_000);
const firstSeed = Number(process.env.SEED ?? 1);
const perReport = 10_000;

test("histories", async () => {
  const totals = {};
  for (let done = 0; done < histories; ) {
    const count = Math.min(perReport, histories - done);
    for (const [what, times] of Object.entries(simulate(count, firstSeed + done))) {
      totals[what] = (totals[what] ?? 0) + times;
    }
    done += count;
    const seconds = Math.round(process.cpuUsage().user / 1e6);
    console.log(`${done} histories of ${stepsPerHistory} steps, ${seconds} s of CPU:`, JSON.stringify(totals));
    await flush();
  }
});
