import { expect, test } from "vitest";
import { keymaps } from "../../keymaps/presets.js";
import { bindingFault } from "../../src/commands/bindings.js";
import { commands } from "../../src/commands/table.js";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { command, esc, focusIsOn, Puppet } from "./stage.js";

test("each pane gets keys, pastes and focus in the modes that it asked for, and the prefix works in each encoding", async () => {
  const world = new World();
  const [plain, kitty] = [new Puppet(world, "plain"), new Puppet(world, "kitty")];
  const terminal = await world.open(["up", "--no-console", "--cmd", "plain", "--cmd", "kitty"]);
  await plain.started();
  await kitty.print("\x1b[>1u\x1b[?2004h\x1b[?1004hready");
  await terminal.shows("ready");
  const keys = ["\x1b[13;2u", "\x1b[27;2;13~", "\x1b[106;5u", "\x1b[99;5u", "\x1b[9;2u", esc].join("");

  terminal.type(keys);
  await plain.gets("\r\r\n\x03\x1b[Z\x1b");
  terminal.paste("one\ntwo");
  await plain.gets("one\rtwo");
  for (const encoded of [prefix, "\x1b[92;5u", "\x1b[27;5;92~"]) {
    terminal.type(encoded + encoded);
    await plain.gets(prefix);
    terminal.type(`${encoded}o`);
    await focusIsOn(terminal, "kitty");
    terminal.type(`${encoded}o`);
    await focusIsOn(terminal, "plain");
    await kitty.gets("\x1b[I\x1b[O");
  }

  terminal.type(`\x1b2${keys}`);
  await kitty.gets("\x1b[I\x1b[13;2u\x1b[13;2u\x1b[106;5u\x1b[99;5u\x1b[9;2u\x1b[27u");
  terminal.paste(`a${prefix}d`);
  await kitty.gets(`\x1b[200~a${prefix}d\x1b[201~`);
});

test("a program that asks for repeats and releases gets those of the keys that it saw, and hears of a detach", async () => {
  const world = new World();
  const pane = new Puppet(world, "pane");
  const terminal = world.terminal(["agentmux", "up", "--no-console", "--cmd", "pane"]);
  terminal.emulator.parser.registerCsiHandler({ prefix: "?", final: "u" }, () => {
    terminal.type("\x1b[?5u");
    return true;
  });
  await pane.started();
  // The key follows the terminal's answers, so the server has read those too.
  await terminal.shows("1 pane");
  terminal.type("k");
  await pane.gets("k");
  await pane.print("\x1b[>3u\x1b[?1004h\x1b[?u");
  await pane.gets("\x1b[?3u");
  await until(() => terminal.output.includes("\x1b[=7u"));

  const up = "\x1b[A\x1b[1;1:2A\x1b[1;1:3A";
  for (const keys of ["a", "\x1b[97;1:3u", up]) {
    terminal.type(keys);
    await pane.gets(keys);
  }
  terminal.type("\x1b[92;5u\x1b[92;5:3u~\x1b[96:126;2:3ub\x1b[98;1:3u");
  await pane.gets("b\x1b[98;1:3u");

  terminal.type(`${prefix}d`);
  await pane.gets("\x1b[O");
  await world.open(["attach"]);
  await pane.gets("\x1b[I");
});

test("the prefix shows what can follow, ? lists the bindings, and : completes and runs commands", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", "cat"], { cols: 80, rows: 24 });
  terminal.type(prefix);
  await terminal.shows("? all keys  d detach  m message");
  terminal.type("?");
  await terminal.shows(/Ctrl-\\ t +stick take \(asks first\)/, /↓ \d+ more/);
  terminal.type("G");
  await terminal.shows(/Ctrl-\\ 0…9 +window select N/);
  terminal.type(`q${prefix}:zo\tc\t`);
  await terminal.shows("zoom cat");
  terminal.type("\r");
  await terminal.shows("zoomed, 1 more");
  command(terminal, "zom");
  await terminal.shows("Did you mean zoom?");
  command(terminal, "new -s other");
  await terminal.shows("up runs in a shell");
  command(terminal, "rename-window work");
  await terminal.shows("0:work*Z");
  terminal.type(`${prefix}~`);
  await terminal.shows("Ctrl-\\ ~ is not bound. Ctrl-\\ ? lists the keys.");
  terminal.type(`${prefix}\x1a`);
  await terminal.shows("The nearest is Ctrl-\\ d (detach).");
  command(terminal, "layout set sideways");
  await terminal.shows("q closes", /help[\s│]+layout[\s│]+set/);
});

test("a preset, the user's own bindings and an unbound key take effect, and a binding that cannot run is reported", async () => {
  const world = new World();
  const pane = new Puppet(world, "pane");
  world.settings(`keymap = "tmux"
[keys]
"|" = "rename-window piped"
z = ""
e = "zooom"
[root_keys]
F5 = "window rename five"`);
  const terminal = world.terminal(["agentmux", "up", "--no-console", "--cmd", "pane", "--cmd", "cat"]);
  await terminal.shows("config.toml:5: keys.e: There is no command");
  await pane.started();
  terminal.type(`\x02z\x02|${prefix}\x02\x02`);
  await terminal.shows("0:piped* ", "Ctrl-b ? help");
  await pane.gets(`${prefix}\x02`);
  terminal.type("\x1b[15~");
  await terminal.shows("0:five*");
  terminal.type("\x02d");
  expect(await terminal.exited()).toBe(0);
});

test.each(Object.entries(keymaps))("every binding of the %s preset is a command line that parses", (_, keymap) => {
  const lines = [...Object.values(keymap.prefixed), ...Object.values(keymap.root)];
  expect(lines.flatMap((line) => bindingFault(line, commands) ?? [])).toEqual([]);
});
