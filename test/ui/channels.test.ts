import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { cellAt, esc, Puppet, placeOf } from "./stage.js";

async function roomWithBob() {
  const world = new World();
  new Puppet(world, "claude");
  const terminal = await world.open(["up", "claude", "--cmd", world.member("bob")], { cols: 180, rows: 40 });
  await terminal.shows("bob joined", "message, @name or /help");
  const bob = await world.mcp(await world.variablesOf("bob"));
  const title = () => [...terminal.output.matchAll(/\x1b\]2;([^\x07]*)/g)].at(-1)[1];
  const titleIs = (wanted) => until(() => (/\(@\d+\)/.exec(title())?.[0] ?? "") === wanted);
  return { world, terminal, titleIs, bob: async (line) => (await bob.call("command", { line })).text };
}

test("counts show in the heading, the switcher and the title until the channel is read, and a draft stays in its channel", async () => {
  const { terminal, titleIs, bob } = await roomWithBob();
  expect(terminal.text()).not.toContain("#general");
  await bob("channel create ops --topic deploys");
  await bob("say --channel ops it is slow");
  await bob("dm operator a word?");
  await terminal.shows(/#general .* @bob @1 {2}#ops 1/);
  await titleIs("(@1)");
  expect(terminal.text()).not.toMatch(/it is slow|a word/);

  terminal.type(`half a thought${prefix}#`);
  await terminal.shows(/› @bob +1 unread, 1 mention/, /#ops +1 unread +deploys/, "@claude");
  terminal.type("\r");
  await terminal.shows("a word?", "message @bob");
  await titleIs("");
  terminal.type("not for @claude\r");
  await terminal.shows("#3");
  expect(await bob("inbox")).toMatch(/direct private>\nnot for @claude/);

  terminal.type(`${prefix}#`);
  await terminal.shows("Type to narrow");
  terminal.type("op\r");
  await terminal.shows("it is slow", "message #ops", "Enter wakes nobody");
  await bob("channel delete ops");
  await terminal.shows("│ half a thought", "Enter wakes claude");

  // A terminal in the background has shown nobody anything.
  terminal.type("\x1b[O!");
  await terminal.shows("half a thought!");
  await bob("say @operator done");
  await titleIs("(@1)");
  terminal.type("\x1b[I");
  await titleIs("");
});

test("a thread opens on its own, messages change in place, and goto reaches far back and returns", async () => {
  const { terminal, bob } = await roomWithBob();
  await bob("say @claude which port");
  await bob("say something else");
  await terminal.shows("something else");
  terminal.type("/thread 1\r");
  await terminal.shows("reply in thread #1", "Enter wakes claude");
  await terminal.lacks("something else");
  terminal.type("it's 80\r");
  await terminal.shows("#3");
  terminal.type("/edit 3\r");
  await terminal.shows("Enter saves #3", "│ it's 80");
  terminal.type("80\r");
  await terminal.shows("operator · edited", "it's 8080");
  await bob("react 3 thanks");
  await bob("delete 2");
  await terminal.shows("thanks bob");
  terminal.type(esc);
  await terminal.shows("bob · 1 reply", "deleted by bob", "operator re #1 · edited", "message, @name or /help");

  await Promise.all(Array.from({ length: 220 }, (_, index) => bob(`say filler ${index}`)));
  await bob("say the latest");
  await terminal.shows("the latest");
  terminal.type("/goto 3\r");
  await terminal.shows("it's 8080", "more · Esc to the end");
  expect(cellAt(terminal, await placeOf(terminal, "re #1")).isInverse()).toBeTruthy();
  await bob("say later still");
  terminal.type(esc);
  await terminal.shows("the latest", "later still");
});

test("the away card counts unread channels and shows nothing private, and the switcher asks before it joins one", async () => {
  const { world, terminal, bob } = await roomWithBob();
  terminal.type(`${prefix}d`);
  await terminal.exited();
  await bob("dm claude zebra");
  await bob("dm operator a word?");
  const back = await world.open(["attach"], { cols: 180, rows: 40 });
  await back.shows("While you were away", /Unread +@bob 1 unread, 1 mention/);
  back.type(`${prefix}#`);
  await back.shows(/@claude\+bob +private · not joined/);
  back.type("+\r");
  await back.shows("Join @claude+bob?");
  expect(back.output).not.toContain("zebra");
  back.type("y");
  await back.shows("zebra", "The operator has joined");
});
