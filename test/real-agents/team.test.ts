import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { call, pressInDialog, RealAgent } from "./real-agent.js";

const coreTools = ["inbox", "say", "ack", "who", "history", "stick_take", "stick_pass", "help", "command"];

test("Claude Code writes and Codex reviews while the operator is away, and all of it is there afterwards", async () => {
  const world = new World();
  const claude = await RealAgent.install(world, "claude");
  const codex = await RealAgent.install(world, "codex");
  const claudeSettings = world.read("home/.claude/settings.json");
  const first = await world.open(["up", "claude", "codex"]);
  await first.shows("Claude Code", "OpenAI Codex");
  await Promise.all([claude.is("idle"), codex.is("idle")]);
  const rowOf = (text) => first.lines().findIndex((line) => line.includes(text));
  expect(rowOf("2 codex")).toBeGreaterThan(rowOf("1 claude"));
  expect([...claude.requests, ...codex.requests]).toEqual([]);

  claude.will(call("stick_take"), {
    write: { path: join(world.repo, "greet.js"), content: 'console.log("Hello");\n' },
  });
  const goOn = claude.willThink();
  codex.will({ shell: "cat greet.js" }, call("say", { text: "@operator Reviewed greet.js: approved." }));
  first.type("@claude add a greeting\r");
  await claude.is("blocked");
  await first.shows("needs you");
  expect((await world.json("status")).sticks[0].holder).toBe("claude");
  expect(codex.requests).toEqual([]);
  first.type("\x1b1");
  await first.shows("1. Yes");
  await pressInDialog(
    () => first.type("\r"),
    () => world.read("repo/greet.js"),
  );
  first.type(`${prefix}d`);
  expect(await first.exited()).toBe(0);

  goOn(call("stick_pass", { to: "codex", status: "Added greet.js.", next_action: "Review it." }));
  await codex.reads(/from="claude" role="peer" handoff>\nStatus: Added greet.js.\nNext: Review it./);
  await codex.reads(/console.log.*Hello/);
  await until(async () => (await world.json("status")).sticks[0].holder === null);

  const second = await world.open(["attach"], { cols: 200, rows: 50 });
  await second.shows("add a greeting", "handoff claude → codex", "approved.", "While you were away");
  const { messages } = await world.json("history");
  expect(messages.map(({ from, receipts }) => [from, receipts[0].to, receipts[0].state]).reverse()).toEqual([
    ["operator", "claude", "delivered"],
    ["claude", "codex", "delivered"],
    ["codex", "operator", expect.any(String)],
  ]);

  for (const { name, requests } of [claude, codex]) {
    expect(requests[0].system).toContain(`You are "${name}" in an agentmux room`);
    expect(requests[0].tools).toEqual(expect.arrayContaining(coreTools.map((tool) => `mcp__agentmux__${tool}`)));
  }
  expect(claude.requests[0]).toBe(await claude.reads('role="operator">\n@claude add a greeting'));

  await world.run("down");
  const git = (...args) => execFileSync("git", args, { cwd: world.repo, env: world.env, encoding: "utf8" });
  expect(git("status", "--porcelain", "--ignored")).toBe("?? greet.js\n");
  expect(world.read("home/.claude/settings.json")).toBe(claudeSettings);
  // Both CLIs keep notes of their own in these files.
  for (const file of [".claude.json", ".codex/config.toml"]) {
    expect(world.read(`home/${file}`).replaceAll(world.root, "")).not.toMatch(/agentmux|\/hook/);
  }
});
