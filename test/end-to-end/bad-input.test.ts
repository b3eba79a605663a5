import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";
import { addStandIn, expectRefusal } from "./helpers.js";

async function expectRefusals(world, cases) {
  for (let at = 0; at < cases.length; at += 3) {
    await Promise.all(cases.slice(at, at + 3).map((each) => expectRefusal(world, ...each)));
  }
}

test("a failed up says why in one line, and leaves no server and no folder", async () => {
  const world = new World();
  addStandIn(world, '[providers.plain]\ncommand = "standin"\n');
  const up = (...args) => ["up", "--detach", ...args];
  await expectRefusals(world, [
    [up("claude"), 1, /Claude Code is not installed.*Install it: \S/],
    [up("cluade"), 2, "Did you mean claude?"],
    [["claude", "codex"], 2, "Start it with: agentmux up claude"],
    [up("standin:a", "standin:A"), 2, 'Two agents are named "a"'],
    [up("standin:operator"), 2, "is reserved"],
    [up("standin:a\x1b[2J\u009b"), 2, "cannot be a name"],
    [up("standin", "--args", "other=-x"), 2, "names no agent here"],
    [up("standin", "--args", "standin='open"), 2, "A quote is not closed"],
    [up("standin", "--dir", "standin=missing"), 1, "There is no folder"],
    [up("--cmd", " "), 2, "--cmd is empty"],
    [up("--detatch"), 2, "Did you mean --detach?"],
    [["up", "standin"], 1, /no terminal.*add --detach/],
    [up("-r", "x".repeat(65)), 2, "1 to 64 characters"],
    [up("-r", "../out"), 2, "no slash"],
    [up("-r", "a\u009b2J"), 2, "control character"],
    [up(), 1, "AGENTMUX_SCROLLBACK: it must be a whole number", { env: { AGENTMUX_SCROLLBACK: "lots" } }],
    [up(), 1, "Set AGENTMUX_DATA_DIR to a folder", { env: { AGENTMUX_DATA_DIR: join(world.bin, "standin/x") } }],
    [["status", "-r", "no where"], 1, "Room no where is not running. Start it with: agentmux up -r 'no where'"],
    [up("plain", "--model", "plain=large"), 1, "Add model_args"],
  ]);
  world.settings("mouse = true\nscrolback = 5\n");
  await expectRefusal(world, up(), 1, /config\.toml:2: .*Did you mean scrollback\?/);
  expect(existsSync(world.rooms)).toBe(false);
});

test("a running room refuses bad input in one line, and nothing changes", async () => {
  const world = new World();
  addStandIn(world);
  await world.run("up", "--detach", "standin:ada", "--cmd", "cat");
  await expectRefusals(world, [
    [["say", "x".repeat(65_537)], 1, "the limit is 64 KB. Put it in a file"],
    [["say", "@adq hello"], 1, "Did you mean @ada?"],
    [["say", " "], 2, "The message is empty"],
    [["say"], 2, "See: help say"],
    [["staus"], 2, "Did you mean status?"],
    [["xyzzy"], 2, "help lists them"],
    [["stick"], 2, "stick take, stick pass"],
    [["stick", "pass", "--to", "zed"], 1, 'Nobody here is called "zed"'],
    [["history", "--limit", "many"], 2, "history: limit"],
    [["ack", "99"], 1, "There is no message 99"],
    [["capture", "cta"], 1, "Did you mean cat?"],
    [["wait", "ada", "--until", "done"], 2, /idle.*exited/],
    [["press", "cat", "hello"], 2, "is no key"],
    [["add", "standin:cat"], 1, 'The name "cat" is taken'],
    [["rename", "ada", "--pane", "cat"], 1, 'The name "ada" is taken'],
    [["exec", "standin"], 1, "only in a pane"],
  ]);
  expect((await world.json("history")).messages).toEqual([]);
  expect((await world.json("status")).panes.map(({ name }) => name)).toEqual(["ada", "cat"]);

  const largest = "x".repeat(65_536);
  await world.run("say", "--quiet", largest);
  expect((await world.json("history")).messages[0].text).toBe(largest);
  world.settings("broken = ");
  expect(await world.run("up", "--detach")).toContain("is running");
});

test("in a folder that has been deleted, that is the error", async () => {
  const world = new World();
  const terminal = world.terminal(["sh", "-c", "mkdir gone; cd gone; rmdir ../gone; agentmux ls"]);
  expect(await terminal.exited()).toBe(1);
  expect(terminal.output).toContain("agentmux: The current folder no longer exists");
});

test("a damaged database is named, and left as it is", async () => {
  const world = new World();
  const junk = "not a database ".repeat(100);
  world.write("home/.local/share/agentmux/rooms/old/room.db", junk);
  await expectRefusal(world, ["up", "--detach", "-r", "old"], 1, /old\/room\.db is damaged.*Move it aside/);
  expect(world.read("home/.local/share/agentmux/rooms/old/room.db")).toBe(junk);
  expect(readdirSync(join(world.rooms, "old"))).not.toContain("server.sock");
});

test("escape sequences in messages, handoffs and folder names reach no terminal, as text or as JSON", async () => {
  const world = new World();
  const hostile = "\x1b]0;owned\x07\x1b[31m\u009d0;owned\u009c\u009b2J\x7f";
  const cwd = join(world.root, `a${hostile}b`);
  mkdirSync(cwd);
  const terminal = await world.open(["up", "-r", "r", "--cmd", "cat"], { cwd });
  await world.run("say", "-r", "r", `before${hostile}after`);
  await world.run("stick", "pass", "-r", "r", "--to", "cat", "--status", `s${hostile}`, "--artifacts", `f${hostile}`);
  await terminal.shows(/before.*after/);
  expect(terminal.output).not.toMatch(/\]0;owned|[\u0080-\u009f]/);

  const lines = [["history"], ["status"], ["ls"]].flatMap((args) => [args, [...args, "--json"]]);
  const printed = await Promise.all(lines.map((args) => world.run(...args, "-r", "r")));
  expect(printed.join("")).not.toMatch(/[^\P{Cc}\n]/u);
  expect(JSON.parse(printed[3]).sticks[0].checkout).toBe(cwd);
});
