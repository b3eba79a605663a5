import { expect, test } from "vitest";
import { World } from "../support/world.js";
import { RealAgent } from "./real-agent.js";

const team = `[agents.claude]
model = "claude-from-the-file"

[agents.codex]
role = "reviewer"

[commands]
dev = "echo serving; cat"

[layouts.default]
team = "claude / codex | console 35%"
servers = "dev"
`;

test("a project's file starts the real CLIs in its windows, with its model and its role's instructions", async () => {
  const world = new World();
  const claude = await RealAgent.install(world, "claude");
  const codex = await RealAgent.install(world, "codex");
  world.write("repo/agentmux.toml", team);
  world.write("repo/.agentmux/roles/reviewer.md", "Look for off-by-one errors first.\n");
  const terminal = world.terminal(["agentmux"], { cols: 200, rows: 50 });
  await terminal.shows("Trust these 12 lines of agentmux.toml? [y/N]");
  terminal.type("y\r");
  await terminal.shows("0:team*", "1:servers", "Claude Code", "OpenAI Codex");
  await world.paneShows("dev", "serving");

  await world.run("say", "good morning");
  const [toClaude, toCodex] = await Promise.all([claude.reads("good morning"), codex.reads("good morning")]);
  expect(toClaude.raw.model).toBe("claude-from-the-file");
  expect(toCodex.system).toContain('You are "codex", the reviewer,');
  expect([toClaude, toCodex].map(({ raw }) => JSON.stringify(raw).includes("off-by-one errors first"))).toEqual([
    false,
    true,
  ]);
});
