import fc from "fast-check";
import { expect, test } from "vitest";
import { keyNamed } from "../../keymaps/key-names.js";
import { widthOf } from "../../panes/graphemes.js";
import { parseWords } from "../../src/commands/grammar.js";
import { commands } from "../../src/commands/table.js";
import { lineOf, wordsOf } from "../../src/shared/command-line.js";
import { card } from "../../src/ui/console/shapes.js";
import { Editor } from "../../src/ui/editor.js";
import { fit, labelled, lineWidth, outputLines, plain, wrap } from "../../src/ui/spans.js";

const pieces = ["a", "word", " ", "  ", "\n", "漢", "👩‍👩‍👧", "e\u0301", "\u200b", "x".repeat(30)];
const prose = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40 });
const textOf = (line) => line.map(({ text }) => text).join("");

/** `|` is the cursor. */
function edited(before, keys, width = 80) {
  const editor = new Editor();
  const [head, tail] = before.split("|");
  editor.replace(0, 0, tail);
  editor.replace(0, 0, head);
  editor.layOut(width);
  for (const name of keys.split(" ")) editor.input(keyNamed(name));
  return `${editor.text.slice(0, editor.cursor)}|${editor.text.slice(editor.cursor)}`;
}

test.each([
  ["one\ntw|o", "Ctrl-a", "one\n|two"],
  ["o|ne\ntwo", "Ctrl-e", "one|\ntwo"],
  ["src/a.ts b|", "Alt-b Alt-b", "src/a.|ts b"],
  ["|one two", "Alt-f Alt-d", "one|"],
  ["see src/a.ts|", "Ctrl-w", "see |"],
  ["one |two", "Ctrl-k Ctrl-a Ctrl-y", "two|one "],
  ["one|\ntwo", "Ctrl-k", "one|two"],
  ["one two|", "Ctrl-w Ctrl-k Ctrl-y", "one two|"],
  ["one two|", "Ctrl-u Ctrl-z", "one two|"],
  ["a👩‍👩‍👧|", "Backspace", "a|"],
  ["|\u200b😀", "Delete Delete", "|"],
  ["a\n|", "Backspace", "a|"],
  ["a|", "Shift-Enter Alt-Enter Ctrl-j", "a\n\n\n|"],
  ["漢字漢\nabcd|", "Up", "漢字|漢\nabcd"],
  ["long li|ne\nab", "Down", "long line\nab|"],
])("in %j, %s gives %j", (before, keys, after) => {
  expect(edited(before, keys)).toBe(after);
});

test("Up and Down move through the rows of a wrapped line before they reach the history", () => {
  expect(edited("aaa bbb cc|c", "Up", 8)).toBe("aa|a bbb ccc");
  expect(edited("aa bbbbbb|", "Up", 8)).toBe("aa| bbbbbb");
});

test("the history gives back earlier texts, and then the draft that it set aside", () => {
  const editor = new Editor();
  for (const text of ["first", "second"]) {
    editor.replace(0, 0, text);
    editor.clear();
  }
  editor.replace(0, 0, "draft");
  const after = (name) => editor.input(keyNamed(name)) ?? editor.text;
  expect(["Up", "Up", "Up", "Down", "Down"].map(after)).toEqual(["second", "first", "first", "second", "draft"]);
});

test("pasted text stays marked as pasted through a kill and a yank", () => {
  const editor = new Editor();
  editor.input({ type: "paste", text: "@name\x1b[31m" });
  for (const name of ["Ctrl-u", "Ctrl-y"]) editor.input(keyNamed(name));
  expect(editor.text).toBe("@name");
  expect(editor.typed).not.toContain("@");
});

test("after any keys the editor's rows fit, hold the text at their offsets, and split no character", () => {
  const keys = fc.array(fc.constantFrom("Left", "Right", "Up", "Down", "Backspace", "Delete", "Alt-b", "Ctrl-w", "q"));
  fc.assert(
    fc.property(prose, keys, fc.integer({ min: 4, max: 40 }), (text, names, width) => {
      const editor = new Editor();
      editor.input({ type: "paste", text });
      editor.layOut(width);
      for (const name of names) editor.input(keyNamed(name));
      const { rows, cursor } = editor.layOut(width);
      expect(editor.text.isWellFormed()).toBe(true);
      expect(rows.map((row) => row.text).join("")).toBe(editor.text.replaceAll("\n", ""));
      for (const row of rows)
        expect(editor.text.startsWith(row.text, row.start) && widthOf(row.text) <= width).toBe(true);
      expect(cursor.x).toBeLessThanOrEqual(width);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("wrapped rows fit their width and join to the same text, and a card's rows are exactly as wide as it", () => {
  const visible = (text) => text.replaceAll("\u200b", "");
  fc.assert(
    fc.property(prose, fc.integer({ min: 16, max: 60 }), (text, width) => {
      const lines = wrap([plain(text)], width);
      for (const line of [...lines, fit([plain(text.replaceAll("\n", ""))], width), ...outputLines(text, width)])
        expect(lineWidth(line)).toBeLessThanOrEqual(width);
      expect(visible(lines.map((line) => (line.continues ? "" : "\n") + textOf(line)).join(""))).toBe(
        `\n${visible(text)}`,
      );
      const body = labelled(plain("Label "), [plain(text)], width - 4);
      for (const line of card([[plain("A title that is long")]], body, width).slice(1))
        expect(lineWidth(line)).toBe(width);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("text runs on under a label that leaves it too narrow a column, and an indented path keeps its indent", () => {
  const text = [plain("codex waits for the stick")];
  expect(labelled(plain("12:00 · "), text, 24).map(textOf)).toEqual(["12:00 · codex waits for ", "  the stick"]);
  expect(outputLines("  /a/long/path", 12).map(textOf)).toEqual(["  /a/long/pa", "  th"]);
});

test("text wraps at spaces, and a table's row under its second column", () => {
  expect(wrap([plain("one two three")], 9).map(textOf)).toEqual(["one two ", "three"]);
  expect(
    wrap(
      ["one two `", "three", "`"].map((text) => plain(text)),
      9,
    ).map(textOf),
  ).toEqual(["one two ", "`three`"]);
  expect(outputLines(`name  ${"word ".repeat(7)}end`, 40).map(textOf)).toEqual([
    `name  ${"word ".repeat(6)}`,
    "      word end",
  ]);
});

test("any text survives the way from the composer through a command line to say", () => {
  const awkward = [
    "-",
    "--",
    "--json",
    "-h",
    "'",
    '"',
    "\\",
    "$'",
    "$",
    "#",
    " ",
    "\n",
    "\t",
    "=",
    "a",
    "é",
    "😀",
    "1",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...awkward), minLength: 1 }), (text) => {
      const { input } = parseWords(wordsOf(lineOf(["say", "--to", "a", "--", text])), commands);
      expect(input).toEqual({ to: ["a"], text });
    }),
    { seed: 1, numRuns: 500 },
  );
});
