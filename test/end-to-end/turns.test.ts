import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slackMs } from "../../src/turns/tool-calls.js";
import { installFakeClaude } from "../support/fake-program.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { crash, expectRefusal } from "./helpers.js";

const notes = { status: "Wrote it.", next_action: "Review it." };
const turnsOf = async (world) => (await world.json("turns")).turns;

/** A file that is saved within the slack of a tool call counts as the call's. */
function leaveSlack() {
  const since = Date.now();
  return until(() => Date.now() - since > 3 * slackMs);
}

test("a handoff says what git saw, and its turn can be listed, read, undone and brought back", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", world.member("ada"), "--cmd", world.member("bob")]);
  const [ada, bob] = await Promise.all(["ada", "bob"].map(async (name) => world.mcp(await world.variablesOf(name))));
  await expectRefusal(world, ["diff"], 1, /no turns yet/);
  expect(existsSync(join(world.repo, ".git/refs/agentmux"))).toBe(false);
  await ada.call("stick_take");
  world.write("repo/real.js", "let a\x1b]0;title\x07;\n");
  await ada.call("stick_pass", { ...notes, to: "bob", artifacts: ["claimed.js"] });
  world.write("repo/odd\x1b[2J\nname", "bob's\n");
  expect(await turnsOf(world)).toMatchObject([
    { turn: 1, holder: "ada", files: [{ path: "real.js", change: "added" }], handoff: notes },
    { turn: 2, holder: "bob", files: [{ path: "odd\x1b[2J\nname", change: "added" }], handoff: null },
  ]);
  expect((await bob.call("inbox")).text).toMatch(/Files: claimed\.js\n.*turn 1.*real\.js \(added\)/);
  await terminal.shows(/Files claimed\.js/, /Git +turn 1 changed real\.js \(added\)/);
  expect(await world.run("turns")).toContain("odd\\x1b[2J\\x0aname");
  expect(await world.run("diff", "1")).toContain("+let a\\x1b]0;title\\x07;");
  expect((await world.json("diff", "1..2")).files).toHaveLength(2);
  await expectRefusal(world, ["diff", "last"], 2, /is no turn/);
  await expectRefusal(world, ["undo", "99"], 1, /no turn 99/);
  expect((await bob.call("command", { line: "undo 1" })).text).toMatch(/Only the operator/);

  expect(await world.run("undo", "1")).toContain("undo 3 brings it back");
  expect(world.read("repo/real.js")).toBe("");
  const shell = world.terminal(["sh", "-c", "agentmux undo 3; agentmux undo 3; cat"]);
  await shell.shows(/deleted +real\.js/, "Undo turn 3? [y/N]");
  shell.type("n\r");
  await shell.shows(/Nothing was done[\s\S]*\[y\/N\]/);
  expect(world.read("repo/real.js")).toBe("");
  shell.type("y\r");
  await shell.shows("Turn 3 is undone");
  expect(world.read("repo/real.js")).toContain("let a");
});

test("the console flags a change that no turn explains, and one outside the holder's tool calls", async () => {
  const world = new World();
  const launched = installFakeClaude(world);
  const terminal = await world.open(["up", "claude"], { cols: 240 });
  const claude = await launched("claude");
  claude.start();
  await until(() => existsSync(join(world.repo, ".git/refs/agentmux")));
  world.write("repo/notes.md", "mine\n");
  await terminal.shows("changed while nobody held the stick: notes.md (turn 1)");

  claude.model = () => undefined;
  await claude.begin("write a parser");
  const tool = { tool_name: "Write", tool_input: { file_path: join(world.repo, "parser.js") } };
  await claude.hook("PreToolUse", tool);
  world.write("repo/parser.js", "parse\n");
  await claude.hook("PostToolUse", tool);
  await expectRefusal(world, ["undo", "2"], 1, /claude holds the stick and is working/);
  await leaveSlack();
  world.write("repo/notes.md", "saved in an editor\n");
  await terminal.shows("changed outside claude's tool calls: notes.md (turn 2)");
  await claude.finish();
  await world.run("wait", "claude", "--until", "idle");
  expect(await world.run("undo", "2")).toMatch(
    /notes\.md +! changed outside claude's tool calls\n +added +parser\.js\n/,
  );
});

test("what is saved while the holder waits for permission is marked, and what the approved call writes is not", async () => {
  const world = new World();
  const launched = installFakeClaude(world);
  await world.run("up", "claude", "--detach");
  const claude = await launched("claude");
  claude.model = () => undefined;
  claude.start();
  await claude.begin("build");
  const tool = { tool_name: "Bash", tool_input: { command: "touch built" } };
  await claude.hook("PreToolUse", tool);
  await claude.askPermission("touch built");
  await world.run("wait", "claude", "--until", "blocked");
  // Saved again until its time is clear of the call's start.
  await until(async () => {
    world.write("repo/mine", "saved");
    return (await turnsOf(world))[0].files[0]?.isOutside;
  });
  await leaveSlack();
  await world.run("type", "claude", "1");
  world.write("repo/built", "");
  await claude.hook("PostToolUse", tool);
  expect((await turnsOf(world))[0].files).toEqual([
    { path: "built", change: "added" },
    { path: "mine", change: "added", isOutside: true },
  ]);
});

test("a turn that a killed server left open is recorded by the next", async () => {
  const world = new World();
  await world.run("up", "--cmd", "cat", "--detach");
  await world.run("stick", "take");
  world.write("repo/half-done", "x");
  await crash(world);
  await world.run("up", "--cmd", "cat", "--detach");
  expect(await turnsOf(world)).toMatchObject([{ holder: "operator", files: [{ path: "half-done" }] }]);
});

test("when the system runs out of watches the console says so, and a change is still found", async () => {
  const world = new World();
  const launched = installFakeClaude(world);
  // The real limit is the machine's, and shared with every other test.
  const noWatches = `const fs = require("node:fs");
    const { watch } = fs;
    fs.watch = (path, ...rest) => {
      if (!String(path).endsWith("/deep")) return watch(path, ...rest);
      throw Object.assign(new Error("System limit for number of file watchers reached"), { code: "ENOSPC" });
    };`;
  world.env.NODE_OPTIONS = `--require ${world.write("no-watches.cjs", noWatches)}`;
  world.write("repo/deep/a", "1");
  const terminal = await world.open(["up", "claude"], { cols: 240 });
  (await launched("claude")).start();
  await terminal.shows("is not fully watched", "fs.inotify.max_user_watches");
  world.write("repo/deep/a", "2");
  expect(await turnsOf(world)).toMatchObject([{ holder: null, files: [{ path: "deep/a" }] }]);
});
