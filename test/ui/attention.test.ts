import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { countBells, focusIsOn, Puppet, screens } from "./stage.js";

test("each need rings once and is marked, and prefix a visits them oldest first and returns to the zoom", async () => {
  const world = new World();
  const [claude, work] = [new Puppet(world, "claude"), new Puppet(world, "work")];
  const terminal = await world.open(["up", "claude", "--cmd", "work", "--cmd", "head -n 1 && false"]);
  const bells = countBells(terminal);
  await claude.print(screens.prompt());
  await work.started();
  await terminal.shows("claude idle");
  terminal.type(`\x1b2${prefix}z`);
  await terminal.shows("zoomed");

  await claude.print(`\x07${screens.dialog("Run rm -rf build?")}`);
  await terminal.shows("claude needs you: Ctrl-\\ a", "*Z!");
  await world.run("type", "head", "\r");
  await terminal.shows("claude, head need you");
  terminal.type(`${prefix}a`);
  await terminal.shows("1 claude  ", "blocked: needs you", "❯ 1. Yes", "claude asks: Run rm -rf build?");
  terminal.type("1");
  await claude.gets("1");
  terminal.type(`${prefix}a`);
  await focusIsOn(terminal, "head");
  terminal.type(`${prefix}a`);
  await focusIsOn(terminal, "work");
  await terminal.shows("zoomed");

  // This notification waits as long as the CLI's own bell did, so that one has been dealt with when it arrives.
  await claude.print(screens.prompt());
  await terminal.shows(" head needs you");
  await claude.print("\x1b]9;finished\x07");
  await until(() => terminal.output.includes("claude: finished"));
  expect(bells.count).toBe(2);
});

test("a dialog rings once, though a redraw wipes it, and its marker stays beside a notice and in copy mode", async () => {
  const world = new World();
  const claude = new Puppet(world, "claude");
  const terminal = await world.open(["up", "claude"]);
  const bells = countBells(terminal);
  await claude.print(screens.dialog("Would you like to\nproceed?"));
  await terminal.shows("claude asks: Would you like to proceed?");
  await claude.print("\x1b[2J");
  await terminal.lacks("needs you");
  await claude.print(screens.dialog("Proceed?"));
  await terminal.shows("claude needs you");
  terminal.type(`${prefix}:stick take\r`);
  await terminal.shows(/is yours.*claude needs you.*operator has the stick/);
  terminal.type(`${prefix}[`);
  await terminal.shows(/q leave.*claude needs you/);
  expect(bells.count).toBe(1);
});

test("a limit's menu rings once, though the CLI passes for working while it draws it again", async () => {
  const world = new World();
  const gemini = new Puppet(world, "gemini");
  await world.run("install", "gemini");
  const terminal = await world.open(["up", "gemini"]);
  const bells = countBells(terminal);
  const wiped = "\x1b]0;✦  Working…\x1b\\\x1b[2J\x1b[H";
  const menu = `${wiped}╭──╮\n│ Usage limit reached.\n│ ● 1. Keep trying\n╰──╯`;
  await gemini.print(menu);
  await terminal.shows("gemini is limited");
  const { needs } = await world.json("attention");
  await gemini.print(wiped);
  await terminal.shows("gemini working");
  await gemini.print(menu);
  await terminal.shows("gemini needs you");
  expect(await world.json("attention")).toEqual({ needs });
  expect([bells.count, terminal.text().match(/gemini is limited/g).length]).toEqual([1, 1]);
});

test("typing that runs into a dialog does not answer it, and is in the prompt afterwards", async () => {
  const world = new World();
  const claude = new Puppet(world, "claude");
  const terminal = await world.open(["up", "claude"]);
  await claude.print(screens.dialog("Proceed?"));
  await terminal.shows("needs you");
  terminal.type(`console text\x7f${prefix}ayes 1x\x7f\r2`);
  await terminal.shows("claude has a dialog open");
  await claude.print(screens.prompt());
  await claude.gets("yes 1 2");
});

test("with nobody attached the notify command runs, and the returning operator finds a card", async () => {
  const world = new World();
  const claude = new Puppet(world, "claude");
  world.settings(`notify_command = 'echo "$AGENTMUX_PANE/$AGENTMUX_NOTICE" >> "$HOME/notified"'`);
  await world.run("up", "--detach", "claude", "--cmd", world.member("peer"));
  const { call } = await world.mcp(await world.variablesOf("peer"));
  await call("say", { text: "The parser is finished." });
  // A file that is there before the room's first snapshot is no change.
  await world.run("turns");
  world.write("repo/parser.js", "");
  await claude.print(screens.dialog("Run $(touch hit)?"));
  await until(() => world.read("home/notified"));
  const terminal = await world.open(["attach"]);
  await terminal.shows(
    "While you were away",
    /Finished +peer The parser is finished/,
    /Changed +parser\.js/,
    /Needs you claude asks/,
    /Wakes +none/,
  );
  expect(world.read("home/notified")).toBe("claude/claude asks: Run $(touch hit)?\n");
});
