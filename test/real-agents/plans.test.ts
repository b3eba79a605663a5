// Runs with the real Claude Code and Codex. Only their models are mocked.
import { expect, test } from "vitest";
import { crash } from "../end-to-end/helpers.js";
import { sum, Workshop } from "../plans/workshop.js";
import { call, RealAgent } from "./real-agent.js";

const unattended = ["--args", "claude=--allowedTools Bash", "--args", "codex=--sandbox danger-full-access"];
const writes = (text) => ({ shell: `echo '${text.trim()}' > sum.mjs` });
const reports = (summary, failed = false) => [call("report", { summary, failed }), { text: "Reported." }];

async function start() {
  const world = new Workshop();
  return { world, claude: await RealAgent.install(world, "claude"), codex: await RealAgent.install(world, "codex") };
}

test("Claude Code gets it wrong, then right, Codex objects once, and a kill -9 repeats no finished step", async () => {
  const { world, claude, codex } = await start();
  claude.will(writes(sum("-")), ...reports("It works."), writes(sum("+")), ...reports("Now it adds."));
  claude.willThink();
  codex.will(...reports("Say what it does in a comment.", true), ...reports("Good."));
  const run = world.launch("claude", "codex", "--plan", "review", "--task", "Make sum add.", ...unattended);
  await claude.reads(/attempt 2 of 8.*✗ adds two numbers/s);
  await codex.reads(/Make sum add\..*git diff/s);
  await claude.reads("> codex: Say what it does in a comment.");

  claude.will(writes(`${sum("+").trim()} // Adds.`), ...reports("Commented."));
  await crash(world);
  const { code, output } = await run.ended();
  expect([code, output]).toEqual([0, expect.stringMatching(/Run 1 is resumed.*Run 1 succeeded/s)]);
  expect(claude.timesRead("begun before and cut short")).toBe(1);
  expect(await world.outcomes()).toEqual([
    ...["implement success", "test failure", "implement success", "test success", "reviews failure", "review failure"],
    ...["implement success", "test success", "reviews success", "review success"],
  ]);
  for (const { requests } of [claude, codex]) expect(requests.at(-1).tools).toContain("mcp__agentmux__report");
  await world.run("merge", "run-1", "--yes");
  expect(world.read("repo/sum.mjs")).toContain("a + b; // Adds.");
});

test("a race shows both results side by side, and the operator picks one", async () => {
  const { world, claude, codex } = await start();
  claude.will(writes(sum("+")), ...reports("Added."));
  codex.will(writes(sum("- -")), ...reports("Subtracted the negative."));
  const args = ["run", "claude", "codex", "--plan", "race", "--task", "Make sum add.", ...unattended];
  const terminal = await world.open(args, { cols: 200, rows: 50 });
  await terminal.shows("Whose work do you want?", /1 passed, 0 failed +│ ✓ 1 passed/, /\+.*a \+ b; +│ \+.*a - - b;/);
  terminal.type("2\r");
  await terminal.shows("Run 1 succeeded", "run-1-codex");
  await world.run("merge", "run-1-codex", "--yes");
  expect(world.read("repo/sum.mjs")).toBe(sum("- -"));
});

test("a run whose time is up fails with the stick free", async () => {
  const world = new Workshop();
  const claude = await RealAgent.install(world, "claude");
  claude.will({ text: "Thinking aloud. ".repeat(3000), delayMs: 600_000 });
  await world.run("up", "claude", "--detach");
  await claude.is("idle");
  const { code, output } = await world.launch("--use", "claude", "--task", "Think.", "--timeout", "3").ended();
  expect([code, output]).toEqual([1, expect.stringMatching(/Run 1 timed out.*its 3s are up.*runs resume 1/s)]);
  expect((await world.json("status")).sticks).toMatchObject([{ holder: null }]);
});
