// Steps 10 to 12: a limit, a death and a lost link.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { paneNamed } from "../../end-to-end/helpers.js";
import { prefix } from "../../support/outer-terminal.js";
import { until } from "../../support/until.js";
import { copiedBy, focusIsOn } from "../../ui/stage.js";
import { call, pressInDialog } from "../real-agent.js";
import { type Day, timesIn } from "./day.js";
import { laptop, timed } from "./report.js";

const limit = (message) => ({
  status: 429,
  headers: { "x-should-retry": "false" },
  body: { type: "error", error: { type: "rate_limit_error", message } },
});
const quotaFailure = { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: "PerDay" }] };
const dailyQuota = { status: 429, body: { error: { code: 429, message: "Out of quota.", details: [quotaFailure] } } };
const childOf = (pid) => Number(execFileSync("pgrep", ["-P", `${pid}`], { encoding: "utf8" }));

/** Claude Code writes its conversation down a moment after the model has it. */
function claudeHasSaved({ home }, text) {
  const folder = join(home, ".claude/projects");
  const transcripts = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".jsonl"),
  );
  return transcripts.some((name) => readFileSync(join(folder, name), "utf8").includes(text));
}

export async function aUsageLimit(day: Day) {
  const { terminal, claude, claude2, codex } = day;
  claude.will(day.writing("half.js", "export const half =\n"), limit("Usage limit reached. Try again in 3 hours."));
  await day.enter("@claude write half.js");
  await claude.is("blocked");
  codex.will(call("stick_take"));
  await day.enter("@codex you are next");
  await terminal.shows("codex idle ◇ waits for the stick");
  await day.approve(claude);
  await claude.is("limit");
  await day.enter("@claude behind the limit");
  await day.consoleShows("held: claude is limited until");
  await day.picture("10-limit");

  codex.will({ shell: "cat half.js" });
  codex.willThink();
  terminal.type(`${prefix}H`);
  await codex.reads(/You now hold the stick.*dirty.*"half\.js"/);
  await codex.reads("export const half");

  claude2.will(limit("Usage limit reached. Try again in 1s."));
  await day.enter("@claude-2 and you?");
  await claude2.reads("Your usage limit has ended");
  expect(claude.timesRead("behind the limit")).toBe(0);
  await day.enter("/wake claude");
  await claude.reads(/behind the limit.*took the stick from you/s);
  await aLimitMenu(day);
}

async function aLimitMenu(day: Day) {
  const { terminal, gemini } = day;
  gemini.will(dailyQuota);
  await day.enter("@gemini spend the quota");
  await gemini.is("limit");
  await day.enter("@gemini behind the menu");
  await day.consoleShows("held: gemini is limited, reset time unknown");
  await day.enter("/wake gemini");
  await day.consoleShows("so the wake waits");
  await day.picture("10-menu");
  await terminal.shows("● 1. ");
  expect(gemini.timesRead("spend the quota")).toBe(1);

  await day.goTo("gemini");
  await pressInDialog(
    () => terminal.type("2"),
    () => !terminal.text().includes("● 1. "),
  );
  await terminal.shows("This request failed");
  const isWoken = async () => (await day.world.attempt(["wake", "gemini"])).stdout.includes("Typed a wake");
  await until(async () => gemini.timesRead("behind the menu") > 0 || (await isWoken()));
  await gemini.reads("behind the menu");
  await gemini.is("idle");
}

export async function anAgentDies(day: Day) {
  const { terminal, gemini, world } = day;
  gemini.will(call("stick_take"));
  await day.enter("@gemini stand by");
  await terminal.shows("gemini idle ◇ waits for the stick");
  process.kill(-(await paneNamed(world, "codex")).pid, "SIGKILL");
  await timed("from a holder's death to its exit code and the stick's move", 2000, async () => {
    await terminal.shows("codex exited 137 Enter resumes");
    await day.consoleShows("codex's turn ended with no handoff");
  });
  await gemini.reads(/dirty.*"half\.js"/);
  await day.picture("11-dead");
  expect(world.read("repo/half.js")).toBe("export const half =\n");
  await day.goTo("codex");
  terminal.type("\r");
  await fallingBackToAShell(day);
  await day.allIdle();
}

/** Leaves the shell open, in a second window. */
async function fallingBackToAShell(day: Day) {
  const { terminal, world } = day;
  const hand = day.claude.sibling("hand");
  await day.gemini.is("idle");
  terminal.type(`${prefix}c`);
  await focusIsOn(terminal, "shell");
  terminal.type("agentmux exec claude:hand\r");
  await terminal.shows(/hand +idle/);
  hand.will(call("stick_take"));
  hand.willThink();
  await hand.tell("started by hand");
  await until(() => hand.isOutOfSteps);
  await terminal.shows(/hand +working ◆ stick/);
  await hand.tell("not for the shell");
  await until(() => claudeHasSaved(world, "started by hand"));
  process.kill(childOf(childOf((await paneNamed(world, "hand")).pid)), "SIGKILL");
  await terminal.shows("hand exited 137 Enter resumes");
  await day.picture("11-shell");
  terminal.type("\r");
  expect(timesIn(await hand.reads("not for the shell"), "started by hand")).toBe(1);
  expect(await world.run("capture", "shell", "--history")).not.toContain("[agentmux]");
  await hand.is("idle");
  await world.run("close", "hand");
  terminal.type(`${prefix}0`);
  await terminal.shows("0:team*");
}

export async function theLinkDrops(day: Day) {
  const { claude2, gemini, world } = day;
  await day.goTo("claude-2");
  day.terminal.type("a thought for later");
  await claude2.is("draft");
  const dead = day.terminal;
  dead.pty.pause();
  const { pid } = await world.json("status");
  await day.remote.logInAgain();

  day.terminal = await timed("from reconnecting to the first frame", 1000, () => world.open([], laptop));
  await day.terminal.shows(/❯\sa thought for later/, "1 claude idle", "2 codex idle", "3 gemini idle", "0 console");
  await day.picture("12-laptop");
  for (const agent of [day.claude, day.codex, gemini]) {
    await day.enter(`@${agent.name} still there, ${agent.name}?`);
    await agent.reads(`still there, ${agent.name}?`);
    await agent.is("idle");
  }
  await day.goTo("claude-2");
  expect(await copiedBy(day.terminal, `${prefix}[?thought for\rveey`)).toBe("thought for");

  day.terminal.type(`${prefix}1`);
  await focusIsOn(day.terminal, "shell");
  day.terminal.type(`git fetch ${day.remote.url} HEAD; echo "fetched: $?"\r`);
  await day.terminal.shows("-> FETCH_HEAD", "fetched: 0");
  day.terminal.type("exit\r");
  await day.terminal.lacks("1:shell");
  expect((await world.json("status")).pid).toBe(pid);
  dead.pty.resume();
  await dead.close();
}
