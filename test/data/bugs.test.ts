// A bug is logged and shown, and the rest of the room goes on.
import { EventEmitter } from "node:events";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { noSignals } from "../../providers/verdict.js";
import { Tracker } from "../../src/agents/tracker.js";
import { addStandIn } from "../end-to-end/helpers.js";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

test("rows that trip the console, an overlay and a command leave the panes drawn, and a log without tickets", async () => {
  const world = new World();
  world.expectsServerErrors = true;
  world.settings('log_level = "debug"');
  const { room } = await world.json("up", "--detach", "--cmd", world.member("tool"));
  const { AGENTMUX_TICKET } = await world.variablesOf("tool");
  await world.run("say", "a private matter");
  const terminal = await world.open(["attach"]);
  await terminal.shows("a private matter");
  const db = new Database(join(world.rooms, room, "room.db"));
  db.exec("INSERT INTO events (at, type, detail) VALUES (0, 'flagged', '{}')");
  await world.run("say", "makes the console read on");
  await terminal.shows("Internal error");
  await world.run("type", "tool", "still drawn");
  await terminal.shows("still drawn");

  await world.run("task", "add", "Ship it");
  db.exec("UPDATE tasks SET criteria = '5'");
  await world.run("focus", "tool");
  terminal.type(`${prefix}b`);
  await until(async () => (await world.run("logs")).includes("criteria"));
  terminal.type("keys reach the pane");
  await terminal.shows("keys reach the pane");

  db.exec(`CREATE TRIGGER trip BEFORE INSERT ON notes BEGIN SELECT raise(ABORT, 'tripped on ${AGENTMUX_TICKET}'); END`);
  db.close();
  const { code, stderr } = await world.attempt(["note", "set", "key", "text"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Internal error: tripped on")]);
  const log = await world.run("logs", "--lines", "1000");
  expect(log).toMatch(/^\d{4}-\S+Z error SqliteError: tripped on \[hidden\]\n +at /m);
  expect(log).toContain("debug operator runs say");
  expect([AGENTMUX_TICKET, "a private matter"].filter((secret) => log.includes(secret))).toEqual([]);
});

/** Loaded into every thread. The room's dies once, between a commit and its answer. */
const dying = `const { parentPort } = require("node:worker_threads");
const { existsSync, rmSync } = require("node:fs");
const post = parentPort?.postMessage.bind(parentPort);
const fuse = process.env.HOME + "/fuse";
if (post) parentPort.postMessage = (answer) => {
  if (answer.result?.receipts?.[0]?.to !== "standin" || !existsSync(fuse)) return post(answer);
  rmSync(fuse);
  process.exit(1);
};`;

test("when the room's thread dies another takes over, and a message that it stored is delivered once", async () => {
  const world = new World();
  world.expectsServerErrors = true;
  addStandIn(world);
  world.write("home/fuse", "");
  await world.attempt(["up", "--detach", "standin"], {
    env: { NODE_OPTIONS: `-r ${world.write("dying.cjs", dying)}` },
  });
  await world.run("wait", "standin", "--until", "idle");
  const say = ["say", "--idempotency-key", "k", "last words"];
  expect((await world.attempt(say)).stderr).toContain("The room's thread died");
  await until(() => world.read("home/standin.mail").includes("last words"));
  expect(await world.json(...say)).toMatchObject({ id: 1 });
  expect((await world.json("history", "--query", "last words")).messages).toHaveLength(1);
  expect(await world.run("logs")).toContain("thread died");
});

test("a provider whose rules throw makes its pane unknown, and never ready for a wake", () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const pane = Object.assign(new EventEmitter(), { emulator: { screen: () => ({}) } });
  const tracker = new Tracker(pane, { readScreen: (screen) => screen.missing.field }, noSignals);
  expect(tracker.look()).toMatchObject({ state: "unknown", wakeable: false });
  expect(logged).toHaveBeenCalledWith(expect.any(TypeError));
});
