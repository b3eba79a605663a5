import { expect, test } from "vitest";
import { emulatorOf } from "./terminals.js";

const base64 = (text) => Buffer.from(text).toString("base64");

test.each([
  ["\x07", [{ type: "bell" }]],
  ["\x1b]9;Done\x07", [{ type: "notification", text: "Done" }]],
  ["\x1b]9;4;1;-1\x07", []],
  ["\x1b]777;notify;Build;passed\x07", [{ type: "notification", text: "Build: passed" }]],
  [`\x1b]99;e=1;${base64("a\x1b]b")}\x1b\\`, [{ type: "notification", text: "a ]b" }]],
  [`\x1b]52;c;${base64("copied")}\x07`, [{ type: "clipboard", selections: "c", base64: base64("copied") }]],
  ["\x1b]52;;YWJj\nZGVm\x07", [{ type: "clipboard", selections: "c", base64: "YWJjZGVm" }]],
  ["\x1b]52;x;YWJj\x07", []],
  ["\x1b]52;c;not base64\x07", []],
  ["\x1b]7501;state=working:app=codex\x1b\\", [{ type: "status", report: { state: "working" } }]],
  [
    `\x1b]7501;state=blocked:kind=permission:id=7:msg=${base64("Run it?")}\x07`,
    [{ type: "status", report: { state: "blocked", kind: "permission", id: "7", message: "Run it?" } }],
  ],
  ["\x1b]7501;app=codex\x07", []],
])("%j signals %j", (output, expected) => {
  const { write, signals } = emulatorOf();
  write(output);
  expect(signals).toEqual(expected);
});

test("a title is set, saved and restored", () => {
  const { emulator, write, signals } = emulatorOf();
  write("\x1b]0;shell\x07\x1b[22t\x1b]2;✳ vim\x07");
  expect(emulator.title).toBe("✳ vim");
  write("\x1b[23t");
  expect(emulator.title).toBe("shell");
  expect(signals).toHaveLength(3);
});

test("the same link in two panes has two ids, so that the outer terminal does not join them", () => {
  const [first, second] = [emulatorOf(), emulatorOf()].map(({ emulator, write }) => {
    write("\x1b]8;id=7;https://example.test\x07a");
    return emulator.row(0).extraAt(0).link;
  });
  expect(first).toMatch(/^id=.+;https:\/\/example.test$/);
  expect(second).not.toBe(first);
});
