import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

test("without a terminal the demo plays to its end, prints the transcript and leaves nothing behind", async () => {
  const world = new World();
  const transcript = await world.run("demo");
  expect(transcript).toMatch(
    /scripted agents.*@writer add a greeting.*writer hands the stick to reviewer.*Approved.*1 passed, 0 failed/s,
  );
  await until(() => readdirSync(world.rooms).length === 0);
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
});

test("the demo's agents edit, hand off and answer while the operator is away, and all of it is there afterwards", async () => {
  const world = new World();
  const first = await world.open(["demo", "-r", "tour"]);
  await first.shows("Scripted writer", "Scripted reviewer", "@writer add a greeting");
  const rowOf = (text) => first.lines().findIndex((line) => line.includes(text));
  expect(rowOf("2 reviewer")).toBeGreaterThan(rowOf("1 writer"));
  expect(rowOf("0 console")).toBe(rowOf("1 writer"));
  first.type(`${prefix}d`);
  expect(await first.exited()).toBe(0);

  await until(async () => (await world.run("history", "-r", "tour")).includes("Approved"));
  const { checkout } = (await world.json("status", "-r", "tour")).sticks[0];
  expect(readFileSync(join(checkout, "greet.js"), "utf8")).toContain("Hello, ");

  const second = await world.open(["attach", "-r", "tour"], { cols: 200, rows: 50 });
  await second.shows("handoff writer → reviewer", "Approved", "While you were away", /Changed +greet\.js/);
  second.type("@reviewer hello\r");
  await second.shows("I am a script");
  await world.run("down", "-r", "tour");
  expect(await second.exited()).toBe(0);
  await until(() => !existsSync(checkout));
});

test("with --plan the demo shows a run: a wrong attempt, an objection, and an approval", async () => {
  const world = new World();
  expect(await world.run("demo", "--plan")).toMatch(/✗ greets by name.*objects.*approves.*Run 1 succeeded/s);
  await until(() => readdirSync(world.rooms).length === 0);
});

test("the demo refuses a room that has a history, which it would delete", async () => {
  const world = new World();
  await world.run("up", "--detach", "-r", "work");
  const { code, stderr } = await world.attempt(["demo", "-r", "work"]);
  expect(code).toBe(1);
  expect(stderr).toContain("Room work exists");
});
