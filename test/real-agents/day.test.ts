// A working day, in order and in one room: four real CLIs, a real terminal and the packed program.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crash, paneNamed } from "../end-to-end/helpers.js";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { isAlive } from "../support/world.js";
import { copiedBy, focusIsOn } from "../ui/stage.js";
import { Day, laptop, wide } from "./day.js";
import { call, newsIn, pressInDialog } from "./real-agent.js";

const coreTools = ["inbox", "say", "ack", "who", "history", "stick_take", "stick_pass", "help", "command"];
const issue = Array.from({ length: 60 }, (_, n) => `line ${n + 1} of the issue, seen by @gemini`).join("\n");
const longCommand = "node --test --test-name-pattern 'trims each field' --test-reporter spec test/parser.test.js";
const shiftEnter = "\x1b[13;2u";

const limit = (message) => ({
  status: 429,
  headers: { "x-should-retry": "false" },
  body: { type: "error", error: { type: "rate_limit_error", message } },
});
const timesIn = ({ raw }, text) => JSON.stringify(raw).split(text).length - 1;

async function firstRun(day: Day) {
  day.terminal = await day.world.open([], wide);
  await day.terminal.shows("[x] claude", "[x] codex", "[x] gemini", "0 console", "lists the keys", "d leaves");
  day.terminal.type("\r");
  await day.terminal.shows("Gemini CLI needs a setup", "y: yes");
  day.terminal.type("y");
  await focusIsOn(day.terminal, "console");
  await day.terminal.shows("1 claude", "2 codex", "3 gemini");
  await day.enter("/add claude");
  await day.terminal.shows("4 claude-2");
  expect(day.git("status", "--porcelain", "--ignored")).toBe("");
}

async function startUpQuestions(day: Day) {
  const { terminal, claude, claude2, codex, gemini } = day;
  await Promise.all([claude.is("idle"), claude2.is("idle"), codex.is("blocked"), gemini.is("blocked")]);
  await terminal.shows(/codex +blocked: needs you/, /gemini +blocked: needs you/);
  await day.enter("@codex @gemini read the README");
  await day.consoleShows("held: codex is blocked by a dialog", "held: gemini is blocked by a dialog");
  expect(day.agents.flatMap(({ requests }) => requests)).toEqual([]);

  await day.approve(codex);
  await day.goTo("gemini");
  const enter = () => terminal.type("\r");
  await pressInDialog(enter, () => !terminal.text().includes("Vertex AI"));
  await pressInDialog(enter, () => terminal.text().includes("Type your message"));
  await day.consoleShows("codex delivered", "gemini delivered");
  await day.allIdle();
  expect([codex, gemini].map((agent) => agent.timesRead("read the README"))).toEqual([1, 1]);
}

async function givingWork(day: Day) {
  const { terminal, claude, codex, gemini } = day;
  await day.enter("@cluade hello");
  await day.consoleShows("Did you mean @claude?");
  terminal.type("\x03@claude @codex ");
  terminal.paste(issue);
  terminal.type(`${shiftEnter}claude writes, codex reviews\r`);
  for (const agent of [claude, codex]) {
    const { system, tools } = await agent.reads(`"operator">\n@claude @codex ${issue}\nclaude writes, codex reviews\n`);
    expect(system).toContain(`You are "${agent.name}" in an agentmux room`);
    expect(tools).toEqual(expect.arrayContaining(coreTools.map((tool) => `mcp__agentmux__${tool}`)));
  }
  await day.consoleShows("codex reviews ✓ claude delivered ✓ codex delivered");
  await day.allIdle();
  expect([claude, gemini].map(({ requests }) => requests.length)).toEqual([1, 1]);
}

async function takingTurns(day: Day) {
  const { terminal, claude, codex, world } = day;
  claude.will(day.writing("parser.js", "export const parse = (text) => text.split(/, */);\n"));
  day.goOn = claude.willThink();
  await day.enter("@claude go ahead");
  await day.approve(claude);
  await claude.reads("has been updated");

  codex.will(day.writing("notes.md", "out of turn\n"));
  await day.enter("@codex take notes");
  await codex.reads("claude holds the stick, so your change to notes.md was refused");
  await terminal.shows(/claude has the stick since \d\d:\d\d · next codex/, "codex idle ◇ waits for the stick");
  expect(existsSync(join(world.repo, "notes.md"))).toBe(false);
}

async function talkingToOneAgent(day: Day) {
  const { terminal, claude2, gemini } = day;
  await day.goTo("claude-2");
  terminal.type("half a 文 sentence");
  await claude2.is("draft");
  gemini.will(call("say", { text: "@claude-2 what does parse return?" }));
  claude2.will({ text: "Go on." }, { text: "A list of fields." });
  await gemini.tell("ask claude-2");
  await day.consoleShows("held: claude-2 has a draft");
  await focusIsOn(terminal, "claude-2");
  terminal.type("\r");
  expect(newsIn(await claude2.reads("half a 文 sentence"))).not.toContain("what does parse");
  expect(newsIn(await claude2.reads('role="peer">\n@claude-2 what does parse'))).not.toContain("half a");
  await gemini.reads("A list of fields.");
  await gemini.is("idle");
}

async function reviewing(day: Day) {
  const { terminal, claude, codex } = day;
  claude.will(call("stick_pass", { to: "codex", status: "Fields are trimmed.", next_action: longCommand }));
  codex.will(day.writing("wrong.js", "export const wrong = 1;\n"));
  codex.willThink();
  day.goOn(call("stick_pass", { status: " ", next_action: "" }));
  await codex.reads(/from="claude" role="peer" handoff>\nStatus: Fields are trimmed/);
  await day.consoleShows("handoff claude → codex", "turn 1 changed parser.js (modified)");
  await until(() => codex.isOutOfSteps);

  await day.goTo("console");
  terminal.type(`${prefix}g`);
  await terminal.shows("+export const wrong");
  terminal.type("h");
  await terminal.shows("+export const parse = (text) => text.split(/, */);");
  terminal.type("q");
  await terminal.lacks("hunk 1/1");
  expect(await copiedBy(terminal, `${prefix}[?node --test\rvj$y`)).toBe(longCommand);
}

async function changingCourse(day: Day) {
  const { terminal, codex, world } = day;
  await day.enter("/pause");
  await day.consoleShows("Paused: claude, codex, gemini, claude-2.");
  terminal.type(`${prefix}t`);
  await terminal.shows("Take the stick?");
  terminal.type("y");
  await terminal.shows("operator has the stick");
  await day.enter("/interrupt codex");
  await day.consoleShows("Interrupted codex.");
  world.write("repo/wrong.js", "export const right = 1;\n");

  terminal.type(`${prefix}h`);
  await terminal.shows("Hand the stick to");
  terminal.type("\x1b[B\r");
  await terminal.shows("What should codex do first?");
  terminal.type("Only parser.js, please\r");
  await day.consoleShows("held: codex is paused");
  await day.enter("/resume");
  expect(newsIn(await codex.reads("Only parser.js, please"))).toMatch(/Only parser\.js.*took the stick from you/s);
  await day.consoleShows("stick free");
  await day.allIdle();
}

async function aPromptInAHiddenPane(day: Day) {
  const { terminal, claude, claude2 } = day;
  await day.goTo("codex");
  terminal.type(`${prefix}z`);
  await terminal.shows("zoomed");
  for (const agent of [claude2, claude]) {
    agent.will({ shell: `node -p '"${agent.name} ran " + 6 * 7'` });
    await agent.tell("run it");
    await agent.is("blocked");
  }
  await terminal.shows("claude-2, claude need you");
  for (const agent of [claude2, claude]) {
    terminal.type(`${prefix}a`);
    await focusIsOn(terminal, agent.name);
    await terminal.shows(`node -p '"${agent.name} ran " + 6 * 7'`, "1. Yes");
    await agent.approve(() => terminal.type("\r"));
    await agent.reads(`${agent.name} ran 42`);
  }
  terminal.type(`${prefix}a`);
  await terminal.shows(/2 codex .* zoomed/);
  await day.allIdle();
}

async function beingCalledAway(day: Day) {
  const { claude, codex, world } = day;
  day.terminal.type(`${prefix}d`);
  expect(await day.terminal.exited()).toBe(0);
  for (let round = 0; round < 3; round++) {
    claude.will(call("say", { text: "@codex thanks!" }), { text: "Said." });
    codex.will(call("say", { text: "@claude thank you!" }), { text: "Said." });
  }
  await claude.tell("thank codex");
  await until(async () => (await world.run("attention")).includes("stopped by the brake"));

  day.terminal = await world.open([], wide);
  await day.terminal.shows(/2 codex .* zoomed/);
  await day.goTo("console");
  await day.consoleShows("While you were away", "Needs you claude is stopped by the brake", "Wakes claude 3, codex 3");
  claude.will({ text: "Enough." });
  await day.enter("/resume");
  await codex.reads("Enough.");
  await day.allIdle();
}

async function aUsageLimit(day: Day) {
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
}

async function anAgentDies(day: Day) {
  const { terminal, gemini, world } = day;
  gemini.will(call("stick_take"));
  await day.enter("@gemini stand by");
  await terminal.shows("gemini idle ◇ waits for the stick");
  process.kill(-(await paneNamed(world, "codex")).pid, "SIGKILL");
  await terminal.shows("codex exited 137 Enter resumes");
  await day.consoleShows("codex's turn ended with no handoff");
  await gemini.reads(/dirty.*"half\.js"/);
  expect(world.read("repo/half.js")).toBe("export const half =\n");
  await day.goTo("codex");
  terminal.type("\r");
  await day.allIdle();
}

async function theLinkDrops(day: Day) {
  const { claude2, gemini, world } = day;
  await day.goTo("claude-2");
  day.terminal.type("a thought for later");
  await claude2.is("draft");
  const dead = day.terminal;
  dead.pty.pause();

  day.terminal = await world.open([], laptop);
  await day.terminal.shows(/❯\sa thought for later/, "1 claude idle", "2 codex idle", "3 gemini idle", "0 console");
  for (const agent of [day.claude, day.codex, gemini]) {
    await day.enter(`@${agent.name} still there, ${agent.name}?`);
    await agent.reads(`still there, ${agent.name}?`);
    await agent.is("idle");
  }
  await day.goTo("claude-2");
  expect(await copiedBy(day.terminal, `${prefix}[?thought for\rveey`)).toBe("thought for");
  dead.pty.resume();
  await dead.close();
}

async function anUpgrade(day: Day) {
  const { claude, world } = day;
  day.terminal.type(`${prefix}d`);
  await day.terminal.exited();
  day.upgradeTo("99.0.0");
  day.terminal = await world.open([], laptop);
  await day.consoleShows("older than the installed 99.0.0");
  claude.will(call("who"));
  await day.enter("@claude who is here?");
  await claude.reads(/you\W+claude/);
  await claude.is("idle");

  await day.enter("/restart");
  await day.terminal.shows("with agentmux 99.0.0?", /claude-2 +draft/);
  day.terminal.type("y");
  await day.terminal.shows("Restored");
  await day.allIdle();
  expect((await world.json("status")).version).toBe("99.0.0");
}

async function aReboot(day: Day) {
  const { claude, claude2, codex, world } = day;
  claude.will(call("stick_take"));
  for (const agent of [claude, codex]) agent.willThink();
  await day.enter("@claude @codex a long task");
  await until(() => claude.isOutOfSteps && codex.isOutOfSteps);
  await world.run("say", "@claude @codex sent while you worked");
  const { panes } = await crash(world);
  await day.terminal.exited();

  day.terminal = world.terminal(["agentmux"], wide);
  await day.terminal.shows("Restore this room?", /claude-2 +claude, with its conversation/);
  day.terminal.type("\r");
  await day.consoleShows("cut off in mid-task", "claude's turn ended with no handoff");
  for (const agent of [claude, codex]) {
    const woken = await agent.reads("sent while you worked");
    expect(timesIn(woken, "line 60 of the issue")).toBe(1);
    expect(newsIn(woken)).not.toContain("line 60 of the issue");
  }
  await claude2.tell("and yours?");
  expect(timesIn(await claude2.reads("and yours?"), "half a 文 sentence")).toBe(1);
  await day.allIdle();
  expect(panes.filter(({ pid }) => isAlive(pid))).toEqual([]);
  expect(await world.run("turns")).toContain("broken off");
}

async function aSideJob(day: Day) {
  const { terminal, world } = day;
  const fix = day.claude.sibling("fix");
  await day.enter("/stick take");
  await day.enter("/add claude:fix --worktree");
  await terminal.shows("5 fix idle on agentmux/fix");
  const { checkout } = (await world.json("status")).sticks.find((stick) => stick.checkout !== world.repo);
  fix.will({ write: { path: join(checkout, "README.md"), content: "# The shop\n" } });
  await day.enter("@fix mend the title");
  await day.consoleShows("fix asks: approve Write: ./README.md");
  await day.approve(fix);
  await fix.reads("has been updated");
  await fix.is("idle");
  expect(world.read("repo/README.md")).toBe("# Shop\n");
}

async function finishing(day: Day) {
  const { terminal, claude, codex, world } = day;
  const { snapshot } = await world.json("review", "fix");
  codex.will(call("command", { line: `review fix --snapshot ${snapshot} --approve` }));
  await day.enter("@codex review the work of fix");
  await day.consoleShows("I approve the work of fix");

  terminal.type(`${prefix}"`);
  await focusIsOn(terminal, "shell");
  terminal.type("echo '# Our shop' > README.md && git commit --message Retitle README.md\r");
  await terminal.shows("1 file changed");
  await day.enter("/merge fix");
  await day.consoleShows("conflict", "README.md");
  day.git("revert", "--no-edit", "HEAD");
  // A refused line stays in the editor.
  terminal.type("\r");
  await terminal.shows("Merge agentmux/fix into", "codex approved snapshot", "README.md (uncommitted)");
  terminal.type("y");
  await day.consoleShows("Merged agentmux/fix");
  expect(world.read("repo/README.md")).toBe("# The shop\n");

  claude.willThink();
  await day.enter("@claude one last thing");
  await claude.reads("one last thing");
  const { pid, panes } = await world.json("status");
  await day.enter("/down");
  await terminal.shows("These agents are busy", /claude +working/);
  terminal.type("y");
  expect(await terminal.exited()).toBe(0);
  await until(() => ![pid, ...panes.map((pane) => pane.pid)].some(isAlive));
  expect(terminal.emulator.modes).toMatchObject({ mouseTrackingMode: "none", sendFocusMode: false });
  expect(await world.run("export")).toMatch(/line 60 of the issue.*Fields are trimmed.*one last thing/s);
}

test("a working day", { timeout: 900_000 }, async () => {
  const day = new Day();
  await day.begin();
  const claudeSettings = day.world.read("home/.claude/settings.json");

  await firstRun(day);
  await startUpQuestions(day);
  await givingWork(day);
  await takingTurns(day);
  await talkingToOneAgent(day);
  await reviewing(day);
  await changingCourse(day);
  await aPromptInAHiddenPane(day);
  await beingCalledAway(day);
  await aUsageLimit(day);
  await anAgentDies(day);
  await theLinkDrops(day);
  await anUpgrade(day);
  await aReboot(day);
  await aSideJob(day);
  await finishing(day);

  const { world } = day;
  await world.run("uninstall", "--all");
  expect(day.git("status", "--porcelain", "--ignored")).toBe(" M parser.js\n?? half.js\n?? wrong.js\n");
  expect(world.read("home/.claude/settings.json")).toBe(claudeSettings);
  expect(existsSync(join(world.home, ".gemini/extensions/agentmux"))).toBe(false);
  // The CLIs keep notes of their own in these files, with the paths that they have worked in.
  for (const file of [".claude.json", ".codex/config.toml", ".gemini/settings.json"]) {
    expect(world.read(`home/${file}`).replace(/"\/[^"]*"/g, "")).not.toMatch(/agentmux|\/hook/);
  }
});
