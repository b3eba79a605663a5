import { expect, test } from "vitest";
import { stockTerminal } from "../panes/terminals.js";
import { prefix } from "../support/outer-terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";
import { cellAt, copiedBy, countBells, Puppet, placeOf } from "./stage.js";

test("colours are reduced for each terminal, and NO_COLOR takes them from our chrome alone", async () => {
  const world = new World();
  const pane = new Puppet(world, "pane");
  await world.run("up", "--detach", "-r", "hues", "--cmd", "pane");
  await pane.print("\x1b[38;2;255;0;0;3;4mscarlet\x1b[0m");
  const cellsIn = async (env) => {
    const terminal = await world.open(["attach", "-r", "hues"], { env });
    return [cellAt(terminal, await placeOf(terminal, "scarlet")), cellAt(terminal, await placeOf(terminal, "hues "))];
  };
  const [rgb, chrome] = await cellsIn({});
  expect([rgb.getFgColor(), rgb.isItalic(), rgb.isUnderline()].map(Boolean)).toEqual([true, true, true]);
  expect([rgb.getFgColor(), chrome.getFgColor()]).toEqual([0xff0000, 2]);
  expect((await cellsIn({ COLORTERM: "" }))[0].getFgColor()).toBe(196);
  expect([1, 9]).toContain((await cellsIn({ COLORTERM: "", TERM: "xterm" }))[0].getFgColor());
  const [kept, bare] = await cellsIn({ NO_COLOR: "1" });
  expect([kept.getFgColor(), bare.isFgDefault(), Boolean(bare.isInverse())]).toEqual([0xff0000, true, true]);
});

test("titles, links, the cursor, bells, notifications and clipboard writes reach the terminal, and reads do not", async () => {
  const world = new World();
  const [pane, busy] = [new Puppet(world, "pane"), new Puppet(world, "busy")];
  const terminal = await world.open(["up", "-r", "wire", "--no-console", "--cmd", "pane", "--cmd", "busy"]);
  const bells = countBells(terminal);
  const sends = (bytes) =>
    until(
      () => terminal.output.includes(bytes),
      () => JSON.stringify(bytes),
    );

  await pane.print("\x1b]2;editing\x07\x1b[5 q\x1b]8;;https://example.test/a\x07link\x1b]8;;\x07\n가나다");
  await terminal.shows("1 pane  editing", "link");
  await Promise.all(["\x1b]2;editing · wire\x07", "\x1b[5 q", ";https://example.test/a"].map(sends));
  for (const word of ["first", "second", "third"]) {
    await busy.print(`${word}\n`);
    await terminal.shows(word);
    const buffer = terminal.emulator.buffer.active;
    await until(() => buffer.cursorX === 6 && buffer.cursorY === 2);
  }
  expect(terminal.output.lastIndexOf("\x1b[?25h")).toBeGreaterThan(terminal.output.lastIndexOf("\x1b[?25l"));

  expect(await copiedBy(terminal, () => pane.print(`\x1b]52;c;?\x07\x1b]52;c;${btoa("yanked")}\x07`))).toBe("yanked");
  expect(terminal.output).not.toContain("52;c;?");
  await pane.print("\x1b]52;p;YWJj\x07");
  await sends("\x1b]52;p;YWJj\x07");
  await pane.print("\x1b]9;build done\x07");
  await sends("\x1b]9;pane: build done\x07");

  terminal.type(`${prefix}c`);
  await terminal.shows("1:shell*");
  await pane.print("\x07");
  await terminal.shows("0:pane!");
  expect(bells.count).toBe(1);
  terminal.type(`${prefix}0`);
  await terminal.shows("0:pane* ");
});

test("after every frame the real cursor is where an input method composes, while another pane streams", async () => {
  const world = new World();
  const [pane, busy] = [new Puppet(world, "pane"), new Puppet(world, "busy")];
  const size = { cols: 200, rows: 30 };
  const terminal = await world.open(["up", "--cmd", "pane", "--cmd", "busy"], size);
  const frameEnd = "\x1b[?2026l";
  const cursorsWhileStreaming = async (mark) => {
    const from = terminal.output.length;
    for (let line = 0; line < 5; line++) {
      await busy.print(`${`${mark}${line} `.repeat(25)}\n`);
      await terminal.shows(`${mark}${line} `.repeat(24));
    }
    const replay = stockTerminal(size.cols, size.rows);
    const cursors = [];
    let played = "";
    for (const frame of terminal.output.split(frameEnd).slice(0, -1)) {
      played += frame + frameEnd;
      await replay.write(frame + frameEnd);
      const { cursorX, cursorY } = replay.terminal.buffer.active;
      const isVisible = played.lastIndexOf("\x1b[?25h") > played.lastIndexOf("\x1b[?25l");
      const before = replay.line(cursorY).translateToString(false, cursorX - 6, cursorX);
      if (played.length - frame.length >= from && frame.includes(mark)) cursors.push({ isVisible, before });
    }
    return cursors;
  };
  const atInsertionPoint = (cursors) =>
    expect(new Set(cursors.map(JSON.stringify))).toEqual(new Set(['{"isVisible":true,"before":"가나다"}']));

  terminal.type("가나다");
  await terminal.shows("가나다");
  atInsertionPoint(await cursorsWhileStreaming("qq"));

  // The second syllable comes as the kitty protocol's text without a key.
  terminal.type("\x15\x1b1가\x1b[0;;45208u다");
  await pane.gets("가나다");
  await pane.print("> 가나다");
  await terminal.shows("> 가나다");
  atInsertionPoint(await cursorsWhileStreaming("zz"));
});

test("a program that asks for the background is told the outer terminal's own", async () => {
  const world = new World();
  const pane = new Puppet(world, "pane");
  const terminal = world.terminal(["agentmux", "up", "--no-console", "--cmd", "pane"]);
  const asked = new Promise((resolve) =>
    terminal.emulator.parser.registerOscHandler(11, () => {
      terminal.type("\x1b]11;rgb:fdfd/f6f6/e3e3\x07");
      resolve(true);
      return true;
    }),
  );
  await asked;
  // The key follows the answer, so the server has read that too.
  await pane.started();
  terminal.type("k");
  await pane.gets("k");
  await pane.print("\x1b]11;?\x1b\\");
  await until(() => world.read("home/pane.input").includes("11;rgb:fdfd/f6f6/e3e3"));
});
