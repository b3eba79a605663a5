// Steps 6 to 9: reading, steering and leaving the team alone.
import { expect } from "vitest";
import { prefix } from "../../support/outer-terminal.js";
import { until } from "../../support/until.js";
import { copiedBy, focusIsOn, placeOf } from "../../ui/stage.js";
import { call, newsIn } from "../real-agent.js";
import { type Day, paragraphs } from "./day.js";
import { echoMs, printTime, timed, wide } from "./report.js";

const longCommand = "node --test --test-name-pattern 'trims each field' --test-reporter spec test/parser.test.js";

export async function reviewing(day: Day) {
  const { terminal, claude, codex } = day;
  claude.will(call("stick_pass", { to: "codex", status: "Fields are trimmed.", next_action: longCommand }));
  codex.will(day.writing("wrong.js", "export const wrong = 1;\n"));
  const passEmptily = day.goOn;
  day.goOn = codex.willThink();
  passEmptily(call("stick_pass", { status: " ", next_action: "" }));
  await codex.reads(/from="claude" role="peer" handoff>\nStatus: Fields are trimmed/);
  await day.consoleShows("handoff claude → codex", "turn 1 changed parser.js (modified)");
  await day.picture("06-handoff");
  await until(() => codex.isOutOfSteps);

  await day.goTo("console");
  terminal.type(`${prefix}g`);
  await terminal.shows("+export const wrong");
  await day.picture("06-diff");
  terminal.type("h");
  await terminal.shows("+export const parse = (text) => text.split(/, */);");
  terminal.type("q");
  await terminal.lacks("hunk 1/1");
  expect(await copiedBy(terminal, `${prefix}[?node --test\rvj$y`)).toBe(longCommand);
  await readingBack(day);
}

async function readingBack(day: Day) {
  const { terminal, gemini, world } = day;
  await day.goTo("gemini");
  terminal.type(`${prefix}z`);
  await terminal.shows("zoomed", /[▄─]{190}\s+> +Type your message/);
  gemini.will({ text: `Run this:\n\n${longCommand}\n\n${paragraphs("reason", 30)}` });
  await gemini.tell("how do I test it?");
  await gemini.reads("how do I test it?");
  await gemini.is("idle");
  await terminal.shows("reason 30.", "Type your message");
  expect(terminal.text()).not.toContain(longCommand);

  terminal.type(`${prefix}[?node --test\r`);
  await terminal.shows(longCommand);
  await day.picture("06-scrolled");
  const { y } = await placeOf(terminal, longCommand);
  gemini.will(call("say", { text: "@codex a peer's remark" }), { text: "More output." });
  await gemini.tell("tell codex");
  await world.paneShows("gemini", "More output.");
  expect(terminal.lines()[y]).toContain(longCommand);
  expect(await copiedBy(terminal, "v$y")).toBe(longCommand);
  await terminal.shows("More output.");
  terminal.type(`${prefix}z`);
  await terminal.lacks("zoomed");
  await world.paneShows("gemini", /Run this:.*reason 30\..*More output\./s);
  await gemini.is("idle");
}

export async function changingCourse(day: Day) {
  const { terminal, codex, world } = day;
  await day.enter("/pause");
  await day.consoleShows("Paused: claude, codex, gemini, claude-2.");
  terminal.type(`${prefix}t`);
  await terminal.shows("Take the stick?");
  await day.picture("07-take");
  terminal.type("y");
  await terminal.shows("operator has the stick");
  codex.willThink();
  day.goOn(call("stick_pass", { to: "claude", status: "Too late.", next_action: "Go on." }));
  await until(() => codex.isOutOfSteps);
  expect(newsIn(codex.requests.at(-1))).toMatch(/operator (holds|has) the stick/);
  expect((await world.json("status")).sticks[0].holder).toBe("operator");
  await day.enter("/interrupt codex");
  await day.consoleShows("Interrupted codex.");
  world.write("repo/wrong.js", "export const right = 1;\n");

  terminal.type(`${prefix}h`);
  await terminal.shows("Hand the stick to");
  terminal.type("\x1b[B\r");
  await terminal.shows("What should codex do first?");
  terminal.type("Only parser.js, please\r");
  await day.consoleShows("held: codex is paused");
  await day.picture("07-paused");
  await day.enter("/resume");
  const woken = newsIn(await codex.reads("Only parser.js, please"));
  expect(woken).toMatch(/Only parser\.js.*took the stick from you/s);
  expect(woken).toMatch(/Only parser\.js.*a peer's remark/s);
  await day.consoleShows("stick free");
  await day.allIdle();
  await typingWhileAllStream(day);
}

async function typingWhileAllStream(day: Day) {
  const { terminal } = day;
  for (const agent of day.agents) agent.will({ text: paragraphs("musing", 40), delayMs: 2000 });
  await day.enter("@everyone think aloud");
  for (const agent of day.agents) await agent.reads("think aloud");
  let typed = "│ ";
  const echoes = [];
  for (const key of "typing-while-they-all-talk-at-once") {
    typed += key;
    echoes.push(await echoMs(terminal, key, typed));
  }
  printTime("the slowest echo of a key in the console while all stream", 50, Math.max(...echoes));
  terminal.type("\x03");
  await day.allIdle();
}

export async function aPromptInAHiddenPane(day: Day) {
  const { terminal, claude, claude2 } = day;
  await day.goTo("codex");
  terminal.type(`${prefix}z`);
  await terminal.shows("zoomed");
  for (const agent of [claude2, claude]) {
    agent.will({ shell: `node -p '"${agent.name} ran " + 6 * 7'` });
    await agent.tell("run it");
    await agent.reads("run it");
    await timed("from a model's call to the marker of its hidden prompt", 1000, () =>
      terminal.shows(new RegExp(`${agent.name} needs? you`)),
    );
  }
  await terminal.shows("claude-2, claude need you");
  await day.picture("08-hidden");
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

export async function beingCalledAway(day: Day) {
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
  await day.picture("09-away");
  claude.will({ text: "Enough." });
  await day.enter("/resume");
  await codex.reads("Enough.");
  await day.allIdle();
}
