import { expect, test } from "vitest";
import { keyNamed, parseKeyName } from "../../keymaps/key-names.js";

test.each([
  ["Ctrl-b", ["Ctrl-B", "C-b", "ctrl+b", "^B", "CONTROL-b"]],
  ["Ctrl-Shift-b", ["C-S-b", "shift+ctrl+B"]],
  ["Ctrl-Alt-Shift-Super-Up", ["cmd+shift+option+ctrl+up"]],
  ["Ctrl-\\", ["C-\\", "^\\"]],
  ["Ctrl--", ["C--", "ctrl+-"]],
  ["Ctrl-+", ["ctrl++"]],
  ["Ctrl-^", ["^^"]],
  ["Ctrl-Space", ["C-space", "C- "]],
  ["Alt-1", ["M-1", "meta+1"]],
  ["Alt-A", ["M-A", "alt+shift+a"]],
  ["A", ["S-a"]],
  ["%", ["Shift-%"]],
  ["^", []],
  ["-", []],
  ["é", []],
  ["😀", []],
  ["Esc", ["escape"]],
  ["PageUp", ["PgUp", "PPage"]],
  ["Shift-Tab", ["BTab", "S-tab"]],
  ["Shift-Space", ["S-Space"]],
  ["Alt-Backspace", ["M-BSpace"]],
  ["F12", ["f12"]],
])("%s is its own name, and that of %j", (name, spellings) => {
  for (const spelling of [name, ...spellings]) expect(parseKeyName(spelling)).toBe(name);
});

test.each(["", "Ctrl-", "hello", "x-y", "F99", "\x01", "constructor", "C-ab"])("%j names no key", (spelling) => {
  expect(parseKeyName(spelling)).toBeUndefined();
  expect(() => keyNamed(spelling)).toThrow("No key is named");
});

test("only a key that types something has text", () => {
  const names = ["a", "A", "Space", "Shift-Space", "Alt-a", "Ctrl-a", "Enter", "Tab", "Up"];
  expect(names.map((name) => keyNamed(name).text)).toEqual(["a", "A", " ", " ", "", "", "", "", ""]);
});
