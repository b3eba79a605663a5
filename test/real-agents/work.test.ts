import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { call, RealAgent } from "./real-agent.js";

const run = (line) => call("command", { line });

test("Claude Code works on its task, and on the way calls a tool that Codex offered after both had started", async () => {
  const world = new World();
  const claude = await RealAgent.install(world, "claude");
  const codex = await RealAgent.install(world, "codex");
  await world.run("up", "--detach", "claude", "codex");
  await Promise.all([claude.is("idle"), codex.is("idle")]);
  codex.will(
    run(`capability add lint Lints a file --schema '{"properties":{"path":{"type":"string"}},"required":["path"]}'`),
  );
  await codex.tell("offer your linter");
  await codex.reads("Added lint");
  await codex.is("idle");

  // Its call brings the news of the tool, and it has fetched the list by some later request.
  claude.will(run("task claim T1"));
  await world.run("task", "add", "Check greet.js", "--owner", "claude", "--criteria", "the linter is content");
  await claude.reads(/T1 assigned to claude: Check greet.js\nDone when:\n- the linter is content/);
  await claude.reads("T1 doing");
  await claude.is("idle");
  let asked = 0;
  await until(async () => {
    await claude.tell(`question ${++asked}.`);
    const { tools } = await claude.reads(`question ${asked}.`);
    await claude.is("idle");
    return tools.includes("mcp__agentmux__call_lint");
  });

  claude.will(call("call_lint", { path: "greet.js" }), run("task done T1 --result 'Linted'"));
  codex.will(run("capability answer C1 it's clean"));
  await claude.tell("go on");
  await codex.reads('{"path":"greet.js"}');
  await claude.reads("it's clean");
  await claude.reads("T1 done");
  expect(await world.json("task", "show", "T1")).toMatchObject({ state: "done", owner: "claude", result: "Linted" });
});
