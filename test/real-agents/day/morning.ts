// Steps 1 to 5: from the first run to a team at work.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../../support/until.js";
import { esc, focusIsOn, mouse, placeOf } from "../../ui/stage.js";
import { call, newsIn, pressInDialog } from "../real-agent.js";
import { type Day, paragraphs } from "./day.js";
import { timed, wide } from "./report.js";

const coreTools = ["inbox", "say", "ack", "who", "history", "stick_take", "stick_pass", "help", "command"];
const issue = Array.from({ length: 60 }, (_, n) => `line ${n + 1} of the issue, seen by @gemini`).join("\n");
const shiftEnter = "\x1b[13;2u";
const shiftTab = "\x1b[9;2u";

export async function firstRun(day: Day) {
  day.terminal = day.world.terminal(["agentmux"], wide);
  await timed("from the first run to the CLIs found", 1000, () =>
    day.terminal.shows("[x] claude", "[x] codex", "[x] gemini", "0 console", "lists the keys", "d leaves"),
  );
  await day.picture("01-welcome");
  day.terminal.type("\r");
  await day.terminal.shows("Gemini CLI needs a setup", "y: yes");
  await day.picture("01-setup");
  day.terminal.type("y");
  await focusIsOn(day.terminal, "console");
  await day.terminal.shows("1 claude", "2 codex", "3 gemini");
  await day.enter("/add claude");
  await day.terminal.shows("4 claude-2");
  expect(day.git("status", "--porcelain", "--ignored")).toBe("");
}

export async function startUpQuestions(day: Day) {
  const { terminal, claude, claude2, codex, gemini } = day;
  await Promise.all([claude.is("idle"), claude2.is("idle"), codex.is("blocked"), gemini.is("blocked")]);
  await terminal.shows(/codex +blocked: needs you/, /gemini +blocked: needs you/);
  await day.enter("@codex @gemini read the README");
  await day.consoleShows("held: codex is blocked by a dialog", "held: gemini is blocked by a dialog");
  await day.picture("02-questions");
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

export async function givingWork(day: Day) {
  const { terminal, claude, codex, gemini } = day;
  await day.enter("@cluade hello");
  await day.consoleShows("Did you mean @claude?");
  terminal.type("\x03@claude @codex ");
  terminal.paste(issue);
  terminal.type(`${shiftEnter}claude writes, codex reviews\r`);
  await timed("from Enter to an idle agent's model", 2000, () => claude.reads("line 60 of the issue"));
  for (const agent of [claude, codex]) {
    const { system, tools } = await agent.reads(`"operator">\n@claude @codex ${issue}\nclaude writes, codex reviews\n`);
    expect(system).toContain(`You are "${agent.name}" in an agentmux room`);
    expect(tools).toEqual(expect.arrayContaining(coreTools.map((tool) => `mcp__agentmux__${tool}`)));
  }
  await day.consoleShows("codex reviews ✓ claude delivered ✓ codex delivered");
  await day.picture("03-work");
  await day.allIdle();
  expect([claude, gemini].map(({ requests }) => requests.length)).toEqual([1, 1]);
}

export async function takingTurns(day: Day) {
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
  await day.picture("04-turns");
  expect(existsSync(join(world.repo, "notes.md"))).toBe(false);
}

export async function talkingToOneAgent(day: Day) {
  const { terminal, claude2, gemini } = day;
  await day.goTo("claude-2");
  await keysActAsOutside(day);
  terminal.type("half a 文 sentence");
  await terminal.shows("half a 文 sentence");
  await claude2.is("draft");
  gemini.will(call("say", { text: "@claude-2 what does parse return?" }));
  claude2.will({ text: paragraphs("thought", 20) }, { text: "A list of fields." });
  await gemini.tell("ask claude-2");
  await day.consoleShows("held: claude-2 has a draft");
  await day.picture("05-draft");
  await focusIsOn(terminal, "claude-2");
  terminal.type("\r");
  expect(newsIn(await claude2.reads("half a 文 sentence"))).not.toContain("what does parse");
  expect(newsIn(await claude2.reads('role="peer">\n@claude-2 what does parse'))).not.toContain("half a");
  await gemini.reads("A list of fields.");
  await gemini.is("idle");

  await terminal.shows("thought 20.");
  expect(terminal.text()).not.toContain("thought 1.");
  const { x, y } = await placeOf(terminal, "4 claude-2");
  terminal.type(mouse.wheelUp({ x, y: y + 3 }).repeat(60));
  await terminal.shows("thought 1.");
  terminal.type(mouse.wheelDown({ x, y: y + 3 }).repeat(120));
  await terminal.shows("● A list of fields.");
}

/** In Claude Code's empty prompt, which they leave as it was. */
async function keysActAsOutside({ terminal, claude2, world }: Day) {
  const paneShows = (wanted) => world.paneShows(claude2.name, wanted);
  terminal.type(`one${shiftEnter}`);
  await paneShows(/❯\sone\n\s*\n─/);
  terminal.type("two");
  await paneShows(/❯\sone\n +two/);
  terminal.type("\x03");
  await claude2.is("idle");

  terminal.type("?");
  await paneShows("for commands");
  terminal.type(esc);
  await paneShows("? for shortcuts");

  const mode = async () => /\w[\w ]* on\b/.exec((await claude2.screen()).trimEnd().split("\n").at(-1))?.[0];
  const modes = [await until(mode)];
  do {
    terminal.type(shiftTab);
    modes.push(
      await until(async () => {
        const now = await mode();
        return now !== modes.at(-1) && now;
      }),
    );
  } while (modes.at(-1) !== modes[0]);
  expect(modes).toContain("accept edits on");
  expect(claude2.requests).toEqual([]);
}
