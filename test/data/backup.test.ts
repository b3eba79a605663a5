import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { expectRefusal } from "../end-to-end/helpers.js";
import { installFakeClaude } from "../support/fake-program.js";
import { projectRoot, World } from "../support/world.js";

const formatOne = join(projectRoot, "test/room/formats/1.db");

test("a running room's backup brings its messages, attachments and panes to another machine", async () => {
  const [world, other] = [new World(), new World()];
  await world.run("up", "--detach", "--cmd", "cat");
  await world.run("say", "--attach", world.write("repo/plan.txt", "the plan"), "see this");
  const file = join(world.root, "saved.db");
  expect(await world.json("backup", file)).toMatchObject({ file, messages: 1, missing: [] });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await expectRefusal(world, ["backup", file], 1, "exists already");
  await expectRefusal(world, ["backup", "nightly/"], 1, `There is no folder ${world.repo}/nightly`);
  expect(await world.run("export", "-")).toContain("> see this");
  await expectRefusal(world, ["restore", file], 1, "is running. End it first");

  expect(await other.json("restore", "-r", "moved", file)).toEqual({ room: "moved", messages: 1, replaced: null });
  expect(readFileSync(join(other.rooms, "moved/panes.json"), "utf8")).toContain('"cat"');
  await other.run("up", "-r", "moved", "--detach", "--cmd", "cat");
  const [{ text, attachments }] = (await other.json("history", "-r", "moved")).messages;
  expect([text, readFileSync(attachments[0].path, "utf8")]).toEqual(["see this", "the plan"]);
  expect(attachments[0].path).toContain(other.rooms);
});

test("a backup outlasts its room, and its agents resume only while no other room has their conversations", async () => {
  const world = new World();
  const fakeOf = installFakeClaude(world);
  await world.run("up", "claude", "--detach");
  (await fakeOf("claude")).start();
  await world.receipt((await world.json("say", "@claude hello")).id, "claude", "delivered");
  await world.run("down");
  const { file } = await world.json("backup");
  const outcomeIn = async (room) => {
    await world.run("restore", "-r", room, file);
    return (await world.json("up", "--detach", "-r", room)).restored[0].outcome;
  };
  expect(await outcomeIn("copy")).toBe("new");
  await world.run("room", "forget", "--yes");
  expect(await outcomeIn("heir")).toBe("resumed");
});

test("a damaged room is refused untouched, and a restore asks, then keeps the damaged file", async () => {
  const world = new World();
  const database = join(world.rooms, "r/room.db");
  mkdirSync(join(world.rooms, "r"), { recursive: true, mode: 0o700 });
  const damaged = readFileSync(formatOne).fill(0xff, 40_960, 45_056);
  writeFileSync(database, damaged);
  await expectRefusal(world, ["up", "-r", "r", "--detach"], 1, /room\.db is damaged: .*agentmux restore FILE/);
  await expectRefusal(world, ["backup", "-r", "r"], 1, "is damaged");
  expect(readFileSync(database).equals(damaged)).toBe(true);

  copyFileSync(formatOne, join(world.repo, "old.db"));
  const terminal = world.terminal(["agentmux", "restore", "-r", "r", "old.db"]);
  await terminal.shows("Replace the history of room r?", "[y/N]");
  terminal.type("y\r");
  await terminal.shows("What it had before is in");
  await terminal.exited();
  const aside = readdirSync(join(world.rooms, "r/backups")).find((name) => /^replaced-.*\.db$/.test(name));
  expect(readFileSync(join(world.rooms, "r/backups", aside)).equals(damaged)).toBe(true);
  await world.run("up", "-r", "r", "--detach");
  expect(await world.run("history", "-r", "r")).toContain("add a greeting to the parser");
});

test("what is no backup of a room is refused, and leaves no database", async () => {
  const world = new World();
  const edited = (name, sql) => {
    copyFileSync(formatOne, join(world.repo, name));
    new Database(join(world.repo, name)).exec(sql).close();
    return name;
  };
  const strayFile = "CREATE TABLE sqlar AS SELECT '../elsewhere' AS name, x'00' AS data";
  for (const [file, wanted] of [
    ["missing.db", "There is no file"],
    [world.write("repo/notes.txt", "plain text ".repeat(100)), "file is not a database"],
    [world.write("repo/empty.db", ""), "holds no room"],
    [world.write("repo/cut.db", readFileSync(formatOne).subarray(0, 50_000)), /cut\.db is damaged.*another backup/],
    [edited("newer.db", "PRAGMA user_version = 9999"), "A newer agentmux wrote"],
    [edited("stray.db", strayFile), "no file of a room"],
  ]) {
    await expectRefusal(world, ["restore", "-r", "r", file], 1, wanted);
  }
  expect(["r/room.db", "elsewhere"].filter((path) => existsSync(join(world.rooms, path)))).toEqual([]);
});
