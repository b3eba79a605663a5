import { expect, test } from "vitest";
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
