import { expect, test } from "vitest";
import { graphemesOf, isPlainBeyondAscii, widthOf } from "../../panes/graphemes.js";
import { emulatorOf } from "./terminals.js";

test.each([
  ["CJK", "漢", 2],
  ["an emoji", "😀", 2],
  ["an emoji of Unicode 14", "\u{1fae0}", 2],
  ["an emoji of Unicode 15", "\u{1fae8}", 2],
  ["a new emoji with a skin tone", "\u{1faf6}\u{1f3fd}", 2],
  ["a family", "👩‍👩‍👧", 2],
  ["a flag", "🇩🇪", 2],
  ["a symbol as text", "\u2601", 1],
  ["a symbol as an emoji", "\u2601\ufe0f", 2],
  ["an accent", "e\u0301", 1],
  ["a zero-width space", "a\u200bb", 2],
  ["direction marks", "a\u200e\u2066b\u2069", 2],
])("%s is as wide in a pane as in our own text, and is copied whole", (_, text, width) => {
  const { emulator, write, rows } = emulatorOf();
  write(text);
  expect([emulator.cursor.x, widthOf(text)]).toEqual([width, width]);
  expect(rows()[0]).toBe(text);
});

test("a mark joins the character before it across a change of colour", () => {
  const { emulator, write } = emulatorOf();
  write("e\x1b[31m\u0301漢\x1b[0m\u0301x");
  const texts = emulator
    .screen()
    .cells(0)
    .map((cell) => cell.text);
  expect(texts.slice(0, 4)).toEqual(["e\u0301", "漢\u0301", "", "x"]);
});

test("a mark with nothing before it takes no cell", () => {
  const { write, rows } = emulatorOf();
  write("\ufeff\u0301a\x1b[2C\u200bb");
  expect(rows()[0]).toBe("a  b");
  expect(widthOf("\ufeff\u0301a")).toBe(1);
});

test("each character that skips the width table is one cell in it, and joins neither neighbour", () => {
  const codes = Array.from({ length: 0x3000 }, (_, code) => code).filter(isPlainBeyondAscii);
  const widths = (code) => graphemesOf(String.fromCharCode(0x61, code, code, 0x61)).map(({ width }) => width);
  expect(codes).toContain("…".charCodeAt(0));
  expect(codes.filter((code) => widths(code).join() !== "1,1,1,1")).toEqual([]);
});
