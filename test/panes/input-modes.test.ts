import { expect, test } from "vitest";
import { emulatorOf } from "./terminals.js";

const cases = [
  ["applicationCursor", "\x1b[?1h", true, "\x1b[?1l"],
  ["applicationKeypad", "\x1b=", true, "\x1b>"],
  ["bracketedPaste", "\x1b[?2004h", true, "\x1b[?2004l"],
  ["focusReports", "\x1b[?1004h", true, "\x1b[?1004l"],
  ["newlineMode", "\x1b[20h", true, "\x1b[20l"],
  ["alternateScroll", "\x1b[?1007l", false, "\x1b[?1007h"],
  ["colourSchemeReports", "\x1b[?2031h", true, "\x1b[?2031l"],
  ["mouseTracking", "\x1b[?1000;1002;1003h", "motion", "\x1b[?1000l"],
  ["mouseEncoding", "\x1b[?1006h\x1b[?1015h", "sgr", "\x1b[?1006l"],
  ["modifyOtherKeys", "\x1b[>4;2m", 2, "\x1b[>4m"],
  ["kittyFlags", "\x1b[>5u", 5, "\x1b[<u"],
];

test.each(cases)("%s follows %j, and goes back when undone or on a full reset", (name, set, value, undo) => {
  const { emulator, write } = emulatorOf();
  const atFirst = emulator.modes[name];
  for (const back of [undo, "\x1bc"]) {
    write(set);
    expect(emulator.modes[name]).toBe(value);
    write(back);
    expect(emulator.modes[name]).toBe(atFirst);
  }
});

test("kitty's flags are stacked for each screen, and can be changed in place", () => {
  const { ask, looks } = emulatorOf();
  looks.speaksKitty = true;
  const flagsAfter = (output) => Number(/\d+/.exec(ask(`${output}\x1b[?u`)));
  const outputs = ["\x1b[>1u", "\x1b[?1049h", "\x1b[>8u", "\x1b[?1049l", "\x1b[=6;2u", "\x1b[=2;3u", "\x1b[<99u"];
  expect(outputs.map(flagsAfter)).toEqual([1, 0, 8, 1, 7, 5, 0]);
});

test("releases and reports of all keys are not promised where the outer terminal cannot send them", () => {
  expect(emulatorOf().ask("\x1b[>31u\x1b[?u")).toBe("\x1b[?5u");
});

test("kitty's stack forgets its oldest entries", () => {
  const { emulator, write } = emulatorOf();
  write(`${"\x1b[>1u".repeat(1000)}\x1b[<16u`);
  expect(emulator.modes.kittyFlags).toBe(0);
});

test("a keyboard request is not taken for a style or for restoring the cursor", () => {
  const { emulator, write } = emulatorOf();
  write("ab\x1b[>4;2m\x1b[>1uc");
  expect(emulator.screen().cells(0)[2]).toMatchObject({ text: "c", isDim: false });
});
