import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { emulatorOf } from "./terminals.js";

const hex = (text) => Buffer.from(text).toString("hex");

test.each([
  ["primary attributes", "\x1b[c", "\x1b[?1;2c"],
  ["the version", "\x1b[>0q", `\x1bP>|agentmux ${manifest.version}\x1b\\`],
  ["the version, without a number", "\x1b[>q", `\x1bP>|agentmux ${manifest.version}\x1b\\`],
  ["the cursor", "\x1b[2;3H\x1b[6n", "\x1b[2;3R"],
  ["the cursor before a wrap", `${"x".repeat(20)}\x1b[6n`, "\x1b[1;20R"],
  ["the status", "\x1b[5n", "\x1b[0n"],
  ["kitty's keyboard flags", "\x1b[?u", "\x1b[?0u"],
  ["status reports, ahead of the attributes", "\x1b]7501;?\x07\x1b[c", "\x1b]7501;?\x1b\\\x1b[?1;2c"],
  ["the text colour", "\x1b]10;?\x07", "\x1b]10;rgb:e5e5/e5e5/e5e5\x1b\\"],
  ["a palette entry", "\x1b]4;208;?\x07", "\x1b]4;208;rgb:ffff/8787/0000\x1b\\"],
  ["the size in pixels", "\x1b[14t", "\x1b[4;80;160t"],
  ["a cell's size", "\x1b[16t", "\x1b[6;16;8t"],
  ["the size in cells", "\x1b[18t", "\x1b[8;5;20t"],
  ["a capability", `\x1bP+q${hex("Co")}\x1b\\`, `\x1bP1+r${hex("Co")}=${hex("256")}\x1b\\`],
  ["an unknown capability", `\x1bP+q${hex("zz")}\x1b\\`, `\x1bP0+r${hex("zz")}\x1b\\`],
  ["the grapheme mode", "\x1b[?2027$p", "\x1b[?2027;1$y"],
])("a question about %s is answered", (_, query, answer) => {
  expect(emulatorOf().ask(query)).toBe(answer);
});

test.each([1004, 1007, 1016, 2004, 2026, 2031])("mode %d is reported as it was set", (mode) => {
  const report = `\x1b[?${mode}$p`;
  expect(emulatorOf().ask(`\x1b[?${mode}h${report}\x1b[?${mode}l${report}`)).toBe(`\x1b[?${mode};1$y\x1b[?${mode};2$y`);
});

test("colours are those of the operator's terminal", () => {
  const { ask, looks } = emulatorOf();
  expect(ask("\x1b[?996n")).toBe("\x1b[?997;1n");
  looks.learnColour("11", "rgb:ffff/ffff/eeee");
  looks.learnColour("11", "rgb:0/0/0\x07junk");
  expect(ask("\x1b]11;?\x1b\\\x1b[?996n")).toBe("\x1b]11;rgb:ffff/ffff/eeee\x1b\\\x1b[?997;2n");
});

test.each([
  ["the clipboard", "\x1b]52;c;?\x07"],
  ["the title", "\x1b[21t"],
  ["kitty graphics", "\x1b_Gi=31337,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"],
  ["sized text", "\x1b]66;w=1; \x1b\\"],
  ["kitty notifications", "\x1b]99;i=probe:p=?;\x1b\\"],
  ["iTerm's features", "\x1b]1337;Capabilities\x1b\\"],
])("a question about %s gets no answer and leaves no trace", (_, query) => {
  const { ask, signals, rows } = emulatorOf();
  expect(ask(`a${query}b`)).toBe("");
  expect(signals).toEqual([]);
  expect(rows()[0]).toBe("ab");
});
