// What a full task board costs, and a call of a capability. TASKS sets the size.
import { expect, test } from "vitest";
import { openTasksMax } from "../../src/shared/limits.js";
import { World } from "../../test/support/world.js";
import { median, range } from "../numbers.js";
import { doorsOf, printTable } from "./calls.js";
import { roomName } from "./filled-room.js";

const size = Number(process.env.TASKS ?? openTasksMax);
const rounds = Math.min(20, size >> 1);

test(`${size} open tasks`, async () => {
  const world = new World();
  const terminal = await world.open(["up", "-r", roomName, "--cmd", "cat"], { cols: 200, rows: 50 });
  const { run, enlist } = doorsOf(world);
  const rows = [[`With ${size} open tasks`, "ms at p50"]];
  const measure = async (name, act, count = rounds) => {
    const times = [];
    for (const round of range(count)) {
      const startedAt = performance.now();
      await act(round);
      times.push(performance.now() - startedAt);
    }
    rows.push([name, median(times).toFixed(1)]);
  };
  const task = (at) => ({ title: `Task ${at}`, details: "word ".repeat(100), needs: at % 2 ? [`${at}`] : [] });
  await measure("`task add`", (at) => run("task add", task(at)), size);
  await measure("`tasks`, a page", () => run("tasks"));
  await measure("`task claim`", () => run("task claim"));
  await measure("`board`", () => run("board"));
  await terminal.shows(`Doing ${rounds}`);

  const ide = await enlist("ide");
  const schema = { properties: { path: { type: "string" } } };
  await ide("command", { line: `capability add lint Lints --schema '${JSON.stringify(schema)}'` });
  const call = { name: "lint", input: '{"path":"a"}', wait: 0 };
  await measure("`call`, until the owner has it", async () => expect((await run("call", call)).state).toBe("pending"));
  printTable(rows);
});
