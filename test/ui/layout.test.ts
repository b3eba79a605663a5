import { expect, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { isAlive, World } from "../support/world.js";
import { command, focusIsOn, mouse, Puppet, placeOf } from "./stage.js";

/** Waits until a tile's title, which starts two cells in, is at a place. */
const titleAt = (terminal, title, x, y) =>
  until(
    () => terminal.lines()[y].indexOf(title) === x + 2,
    () => `${title} at ${x},${y}:\n${terminal.text()}`,
  );

test("tmux's keys split, move, swap, zoom, resize, arrange, rename and close panes", async () => {
  const world = new World();
  world.write("repo/deep/file", "");
  const terminal = await world.open(["up", "--no-console", "--cmd", "exec sh"], { cols: 101, rows: 31 });
  terminal.type("cd deep; echo now-$((1+1))\r");
  await terminal.shows("now-2");
  terminal.type(`${prefix}%basename "$PWD"\r`);
  await terminal.shows(/│(\$ )?deep/);
  terminal.type(`${prefix}"`);
  await titleAt(terminal, "3 shell-2", 51, 15);
  expect([0, 1, 15].map((y) => terminal.lines()[y][50]).join("")).toBe("┬│├");

  for (const [key, name] of [
    ["\x1b[A", "shell"],
    ["\x1b[D", "sh"],
    [";", "shell"],
    ["o", "shell-2"],
  ]) {
    terminal.type(prefix + key);
    await focusIsOn(terminal, name);
  }
  terminal.type(`${prefix}\x1b[A\x1b[D`);
  await focusIsOn(terminal, "sh");
  terminal.type(`${prefix}q3`);
  await focusIsOn(terminal, "shell-2");
  terminal.type(`${prefix}{`);
  await titleAt(terminal, "2 shell-2", 51, 0);
  terminal.type(`${prefix}\x1b[1;3D\x1b[1;5D`);
  await titleAt(terminal, "2 shell-2", 45, 0);
  terminal.type(`${prefix}z`);
  await terminal.shows("zoomed, 2 more");
  terminal.type(`${prefix}z${prefix}\x1b2`);
  await titleAt(terminal, "3 shell", 0, 20);
  terminal.type(`${prefix}.Logs\r`);
  await focusIsOn(terminal, "logs");

  const { pid } = (await world.json("status")).panes.find(({ name }) => name === "logs");
  terminal.type(`${prefix}xn${prefix}x\r${prefix}x`);
  await terminal.shows("Close this pane?", "│ logs");
  terminal.type("y");
  await titleAt(terminal, "2 shell", 0, 15);
  await until(() => !isAlive(pid));
  terminal.type("\x1b2exit\r");
  await terminal.lacks("2 shell");
});

test("windows are opened, named, switched by key, list and click, filled and closed", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", "cat", "--cmd", "tee"]);
  terminal.type(`${prefix}c${prefix},wrong\x15logs\r`);
  await terminal.shows("0:cat  1:logs*");
  for (const [keys, tab] of [
    ["n", "0:cat*"],
    ["p", "1:logs*"],
    ["l", "0:cat*"],
    ["1", "1:logs*"],
    ["wk\r", "0:cat*"],
    ["'logs\r", "1:logs*"],
    ["w0", "0:cat*"],
  ]) {
    terminal.type(prefix + keys);
    await terminal.shows(tab);
  }
  terminal.type(`\x1b2${prefix}!`);
  await terminal.shows("2:tee*");
  command(terminal, "join-pane -t logs");
  await terminal.shows("1:logs*", "2 tee");
  await terminal.lacks("2:tee");
  terminal.type(mouse.click(await placeOf(terminal, "0:cat")));
  await terminal.shows("0:cat*", "0 console");
  terminal.type(`${prefix}1${prefix}&y`);
  await terminal.lacks("1:logs");
  await terminal.shows("0:cat*");

  terminal.type(`${prefix}C`);
  await terminal.lacks("0 console");
  terminal.type("\x1b0");
  await focusIsOn(terminal, "console");
});

test("a small terminal shows one pane at a time, and one that is too small says so and recovers", async () => {
  const world = new World();
  const terminal = await world.open(["up", "--cmd", "cat", "--cmd", "tee"], { cols: 40, rows: 12 });
  await terminal.shows("0 console", "2 more", "? help");
  terminal.type(`${prefix}ohello`);
  await terminal.shows("1 cat", "hello");
  expect(terminal.text()).not.toContain("console");
  terminal.resize(12, 3);
  await terminal.shows("Too small");
  terminal.resize(120, 35);
  await terminal.shows("1 cat", "hello", "2 tee", "0 console");
});

test("a pane that fails keeps its output and code, restarts on Enter and closes on Ctrl-d", async () => {
  const world = new World();
  world.write(
    "bin/crash",
    '#!/bin/sh\necho run >> "$HOME/runs"\necho "attempt $(grep -c . "$HOME/runs")"\nexit 3\n',
    0o755,
  );
  const terminal = await world.open(["up", "--cmd", "cat"]);
  terminal.type("/add --cmd crash\r");
  await terminal.shows("2 crash exited 3 Enter restarts", "attempt 1", "crash exited with code 3", "crash needs you");
  terminal.type("\x1b2\r");
  await terminal.shows("attempt 1", "attempt 2", "exited 3 Enter");
  terminal.type("\x04");
  await terminal.shows("crash left");
  await terminal.lacks(/2 crash|needs you/);
});

test("dragging a divider resizes a pane twice at most and loses no line, and reattaching resizes nothing", async () => {
  const world = new World();
  const left = new Puppet(world, "left");
  const size = { cols: 101, rows: 30 };
  const terminal = await world.open(["up", "--no-console", "--cmd", "left", "--cmd", "cat"], size);
  const lines = Array.from({ length: 80 }, (_, index) => `line ${index} ${"x".repeat(35)}`);
  await left.print(lines.join("\n"));
  await terminal.shows("line 79");
  terminal.type(mouse.drag({ x: 50, y: 5 }, ...Array.from({ length: 20 }, (_, step) => ({ x: 49 - step, y: 5 }))));
  await titleAt(terminal, "2 cat", 31, 0);
  await until(() => left.sizes().at(-1) === "28 30");
  const sizes = left.sizes();
  expect(sizes.length).toBeLessThanOrEqual(2);
  expect(await world.run("capture", "left", "--history")).toBe(`${lines.join("\n")}\n`);

  terminal.type(`${prefix}d`);
  await terminal.exited();
  const again = await world.open(["attach"], size);
  again.type(`${prefix}z`);
  await until(() => left.sizes().at(-1) === "28 101");
  expect(left.sizes()).toEqual([...sizes, "28 101"]);
});

test("the size follows the terminal used last, and a read-only one can only watch and leave", async () => {
  const world = new World();
  const pane = new Puppet(world, "pane");
  const large = await world.open(["up", "--no-console", "--cmd", "pane"], { cols: 120, rows: 40 });
  await pane.started();
  const small = await world.open(["attach"], { cols: 80, rows: 24 });
  await until(() => pane.sizes().at(-1) === "22 80");
  large.type("a");
  await until(() => pane.sizes().at(-1) === "38 120");

  const watcher = await world.open(["attach", "--read-only"], { cols: 150, rows: 45 });
  await pane.print("for all to see");
  await Promise.all([large, small, watcher].map((terminal) => terminal.shows("for all to see")));
  watcher.paste("pasted");
  watcher.type(`ignored${prefix}xy${prefix}d`);
  expect(await watcher.exited()).toBe(0);
  small.type("b");
  await pane.gets("ab");
  await until(() => pane.sizes().at(-1) === "22 80");
  expect(pane.sizes()).toEqual(["22 80", "38 120", "22 80"]);
});

test("the chooser moves the terminal to another room, and both go on", async () => {
  const world = new World();
  await world.run("up", "--detach", "-r", "alpha", "--cmd", "tee");
  const terminal = await world.open(["up", "-r", "beta", "--cmd", "cat"]);
  terminal.type(`${prefix}s`);
  await terminal.shows("Rooms", "alpha  tee", "› beta");
  terminal.type("k\r");
  await terminal.shows(" alpha  0:tee*");
  const { rooms } = await world.json("ls");
  expect(rooms.map(({ room, clients }) => [room, clients])).toEqual([
    ["alpha", 1],
    ["beta", 0],
  ]);
  terminal.type(`${prefix})`);
  await terminal.shows(" beta  0:cat*");
});
