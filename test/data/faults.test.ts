// The built program under the real conditions. Panes keep running through each, and work goes on afterwards.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { panesMax } from "../../src/shared/limits.js";
import { addStandIn, expectRefusal } from "../end-to-end/helpers.js";
import { installFakeClaude } from "../support/fake-program.js";
import { isAlive, World } from "../support/world.js";
import { canMount, ownDisk } from "./own-disk.js";

async function expectEcho(world, word) {
  await world.run("type", "cat", `${word}\r`);
  await world.paneShows("cat", `${word}\n${word}`);
}

test.runIf(canMount)("a full disk refuses changes and says so, and the room mends itself", async () => {
  const world = new World();
  const onDisk = await ownDisk(world);
  await world.run("up", "--detach", "--cmd", "cat");
  await world.run("say", "before");
  onDisk("cat /dev/zero > filler || true");
  const long = ["say", "--idempotency-key", "k", "word ".repeat(12_000)];
  await expectRefusal(world, long, 1, /The disk is full, .*room\.db\. Free some space/);
  const terminal = await world.open(["attach"], { env: { SSH_AUTH_SOCK: "/an/agent".repeat(40) } });
  await terminal.shows("not saving: disk full", "before");
  await expectEcho(world, "alive");
  await expectRefusal(world, ["backup"], 1, "The disk is full");

  onDisk("rm filler");
  await terminal.shows("saving again. It had stopped");
  await terminal.lacks("not saving");
  expect(await world.json(...long)).toMatchObject({ id: 2 });
});

test.runIf(canMount)("a read-only data folder is named, under a running room and at the start", async () => {
  const world = new World();
  addStandIn(world);
  const onDisk = await ownDisk(world);
  await world.run("up", "--detach", "--cmd", "cat");
  // A mount that the server is using can be neither remounted nor unmounted at once.
  onDisk("mkdir frozen && mount --bind rooms frozen && mount -o remount,bind,ro frozen");
  const makeReadOnly = () => onDisk("mount --bind frozen rooms");
  makeReadOnly();
  await world.attempt(["add", "standin"]);
  await world.paneShows("standin", /cannot start: .*read-only/s);
  await expectEcho(world, "alive");
  onDisk("umount -l rooms");
  await world.run("respawn", "standin");
  await world.run("wait", "standin", "--until", "idle");
  await world.run("say", "--quiet", "kept");
  await world.run("down");

  makeReadOnly();
  await expectRefusal(world, ["up", "--detach"], 1, /read-only/);
  expect(await world.run("export")).toContain("> kept");
  onDisk("umount -l rooms");
  await world.run("up", "--detach");
});

test("under a lock nobody is woken or given the stick, and what happened meanwhile is saved after it", async () => {
  const world = new World();
  world.expectsServerErrors = true;
  const launched = installFakeClaude(world);
  const { room } = await world.json("up", "claude:ann", "claude:bob", "--detach");
  const [ann, bob] = await Promise.all(["ann", "bob"].map(launched));
  await world.run("stick", "pass", "--to", "bob");
  const { id } = await world.json("say", "@ann hello");
  const other = new Database(join(world.rooms, room, "room.db")).exec("BEGIN IMMEDIATE");
  await expectRefusal(world, ["say", "lost?"], 1, "Another program has locked");
  const edit = await ann.hook("PreToolUse", { tool_name: "Write", tool_input: { file_path: "a.txt" } });
  expect(edit.hookSpecificOutput.permissionDecisionReason).toContain("Another program has locked");
  ann.start();
  bob.exit();
  await Promise.all([world.run("wait", "ann", "--until", "idle"), world.run("wait", "bob", "--until", "exited")]);
  expect(await world.json("status")).toMatchObject({
    fault: expect.stringContaining("locked"),
    sticks: [{ holder: "bob" }],
  });
  expect(ann.contexts.join()).not.toContain("hello");

  other.close();
  await world.receipt(id, "ann", "delivered");
  expect(await world.json("status")).toMatchObject({ fault: null, sticks: [{ holder: null }] });
  const { lines } = await world.json("logs");
  expect(lines.filter((line) => !/ warn (Another program has locked|The room saves again)/.test(line))).toEqual([]);
});

test("damage under a running room is named, and the file stays as it is through down", async () => {
  const world = new World();
  world.expectsServerErrors = true;
  const { room } = await world.json("up", "--detach", "--cmd", "cat");
  const path = join(world.rooms, room, "room.db");
  const db = new Database(path);
  const page = db.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'notes'").pluck().get();
  db.exec("PRAGMA wal_checkpoint(TRUNCATE)").close();
  writeFileSync(path, readFileSync(path).fill(0xff, (page - 1) * 4096, page * 4096), { flag: "r+" });
  // Another connection's commit makes the server read its pages again.
  new Database(path).exec("INSERT INTO facts VALUES ('other', '')").close();
  await world.run("say", "only in the log so far");
  const bytes = readFileSync(path);
  await expectRefusal(world, ["notes"], 1, /room\.db is damaged/);
  await expectRefusal(world, ["say", "more"], 1, /room\.db is damaged/);
  await expectEcho(world, "alive");
  expect(await world.run("status")).toMatch(/^Not saving\. .*is damaged/);
  await world.run("down");
  await expectRefusal(world, ["up", "--detach"], 1, /room\.db is damaged/);
  expect(readFileSync(path).equals(bytes)).toBe(true);

  // Moved aside as advised, neither it nor its log is cleared away by a start that comes to nothing.
  const log = readFileSync(`${path}-wal`);
  renameSync(path, `${path}.damaged`);
  const tooMany = Array.from({ length: panesMax + 1 }, () => "--cmd=cat");
  await expectRefusal(world, ["up", "--detach", ...tooMany], 1, `at most ${panesMax} panes`);
  const [kept] = readdirSync(join(world.rooms, room, "backups"));
  expect(readFileSync(`${path}.damaged`).equals(bytes)).toBe(true);
  expect(readFileSync(join(world.rooms, room, "backups", kept)).equals(log)).toBe(true);
});

test("a deleted checkout is named, and turns go on when it is back", async () => {
  const world = new World();
  const { room } = await world.json("up", "--detach", "--cmd", "cat");
  const away = { cwd: world.home, env: { AGENTMUX_ROOM: room } };
  const run = async (...args) => (await world.attempt(args, away)).stdout;
  const { panes } = await world.json("status");
  await world.run("stick", "take");
  // In one step, since a snapshot may be writing there.
  renameSync(world.repo, `${world.repo}.gone`);
  try {
    expect(await run("stick", "pass", "--to", "cat")).toContain("cat holds the stick");
    expect(await run("replay")).toContain(`${world.repo} no longer exists`);
    await expectRefusal(world, ["diff", "1"], 1, `${world.repo} no longer exists`, away);
    expect(isAlive(panes[0].pid)).toBe(true);
  } finally {
    mkdirSync(world.repo);
  }
  execFileSync("git", ["init", "--quiet"], { cwd: world.repo, env: world.env });
  const { turn } = await world.json("stick", "take");
  world.write("repo/new.txt", "back again\n");
  expect(await run("diff", `${turn}`)).toContain("+back again");
});
