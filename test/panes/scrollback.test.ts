import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Bg, Row } from "../../panes/cells.js";
import { Scrollback } from "../../panes/scrollback.js";
import { describeRow, emulatorOf, times } from "./terminals.js";

const numbered = (count) => times(count, (n) => `${n} ${["word ", "漢字", "😀 e\u0301"][n % 3].repeat(n % 13)}.`);
const linesOf = (emulator) => emulator.text().lines().join("\n").trimEnd().split("\n");
const size = fc.record({ cols: fc.integer({ min: 2, max: 120 }), rows: fc.integer({ min: 1, max: 50 }) });

describe.each([
  ["the main screen", "", ""],
  ["the alternate screen", "\x1b[?1049h\x1b[Heditor", "\x1b[?1049l"],
])("resizing on %s", (_, enter, leave) => {
  test("keeps 10,000 lines", () => {
    const lines = numbered(10_000);
    const { emulator, write } = emulatorOf(80, 24);
    write(`${lines.join("\r\n")}\r\n${enter}`);
    for (const newSize of fc.sample(size, { seed: 1, numRuns: 40 })) emulator.resize(newSize);
    write(leave);
    expect(linesOf(emulator)).toEqual(lines);
  });

  test("keeps the cursor at the end of a wrapped prompt line", () => {
    const property = fc.property(fc.nat(60), fc.nat(200), fc.array(size), (count, typed, sizes) => {
      const lines = [...numbered(count), `$ ${"x".repeat(typed)}`];
      const { emulator, write } = emulatorOf(40, 10);
      write(lines.join("\r\n"));
      for (const newSize of sizes) {
        write(enter);
        emulator.resize(newSize);
        write(leave);
      }
      // Restoring the cursor forgets a pending wrap, in any terminal.
      fc.pre(!enter || [{ cols: 40 }, ...sizes].every(({ cols }) => (typed + 2) % cols !== 0));
      write("!");
      expect(linesOf(emulator)).toEqual(`${lines.join("\n")}!`.split("\n"));
    });
    fc.assert(property, { seed: 1, numRuns: 80 });
  });
});

test("shrinking and growing again restores cells, links and the cursor", () => {
  const { emulator, write } = emulatorOf(30, 4);
  write(
    "old\r\n\x1b[1;31mred\ttab\x1b[0m 漢\r\n\x1b]8;;https://a.example\x07link\x1b]8;;\x07\r\n\x1b[4:3mcurl\x1b[m\r\n$ ",
  );
  const look = () => [times(4, (y) => describeRow(emulator.row(y))), emulator.row(1).extraAt(0), emulator.cursor];
  const before = look();
  emulator.resize({ cols: 5, rows: 2 });
  emulator.resize({ cols: 30, rows: 4 });
  expect(look()).toEqual(before);
});

test("a cleared screen that grows does not take its history back", () => {
  const { emulator, write, rows } = emulatorOf(20, 3);
  write("1\r\n2\r\n3\r\n4\r\n\x1b[H\x1b[2J$");
  emulator.resize({ cols: 30, rows: 4 });
  expect(rows()).toEqual(["$", "", "", ""]);
});

test("a row that was erased or rewritten is no longer joined to its neighbour", () => {
  const { emulator, write, rows } = emulatorOf(5, 4);
  write("aaaaabb\x1b[Hc\x1b[K\x1b[3Hddddde\b\x1b[X");
  emulator.resize({ cols: 9, rows: 4 });
  expect(rows()).toEqual(["c", "bb", "ddddd", ""]);
  expect(emulator.cursor).toMatchObject({ x: 0, y: 3 });
});

test("sizes that no terminal has are clamped", () => {
  const { emulator, write } = emulatorOf();
  write("漢字");
  emulator.resize({ cols: 0, rows: 0 });
  expect(emulator.size).toEqual({ cols: 2, rows: 1 });
  emulator.resize({ cols: 5000, rows: 2 });
  expect(emulator.size).toEqual({ cols: 1000, rows: 2 });
  expect(linesOf(emulator)).toEqual(["漢字"]);
});

test("CSI 3 J clears the scrollback and leaves the screen", () => {
  const { emulator, write } = emulatorOf(10, 2);
  write("1\r\n2\r\n3\r\n4\x1b[3J");
  expect(linesOf(emulator)).toEqual(["3", "4"]);
});

test.each([
  ["a region at the top", "\x1b[1;2r\x1b[2H\n", true],
  ["CSI S", "\x1b[S", true],
  ["a region further down", "\x1b[2;3r\x1b[3H\n", false],
  ["the alternate screen", "\x1b[?1049h\n\n\n\n\x1b[?1049l", false],
])("scrolling by %s adds to the history: %s", (_, scroll, isKept) => {
  const { emulator, write } = emulatorOf(10, 3);
  write(`1\r\n2\r\n3${scroll}`);
  expect(emulator.text().rowCount).toBe(isKept ? 4 : 3);
});

test.each([0, 100, 3000])("a limit of %d keeps just that many of the newest rows", (limit) => {
  const lines = numbered(5000);
  const { emulator, write } = emulatorOf(80, 5, limit);
  write(lines.join("\r\n"));
  expect(linesOf(emulator)).toEqual(lines.slice(-limit - 5));
});

test("rows full of long links are dropped before they fill the memory", () => {
  const row = new Row(100);
  for (let x = 0; x < row.width; x++) {
    row.put(x, "x", 1, 0, Bg.Extra);
    row.setExtra(x, { underlineStyle: 0, underlineColour: 0, link: `;${x}${"u".repeat(2000)}` });
  }
  const scrollback = new Scrollback(200);
  for (let n = 0; n < 400; n++) scrollback.push(row);
  expect(scrollback.snapshot().length).toBeLessThan(500_000);
});
