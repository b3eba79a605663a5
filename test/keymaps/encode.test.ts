import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { encodeKey } from "../../keymaps/encode-key.js";
import { encodeMouse } from "../../keymaps/encode-mouse.js";
import { encodePaste } from "../../keymaps/encode-paste.js";
import { functionKeys } from "../../keymaps/function-keys.js";
import { Modifier } from "../../keymaps/key.js";
import { keyNamed } from "../../keymaps/key-names.js";
import { listening } from "./decode.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const plain = {
  applicationCursor: false,
  applicationKeypad: false,
  newlineMode: false,
  modifyOtherKeys: 0,
  kittyFlags: 0,
};

function decoded(bytes) {
  const { feed, inputs } = listening();
  feed(bytes);
  vi.runAllTimers();
  return inputs;
}

const relayed = (bytes, modes) =>
  decoded(bytes)
    .map((key) => encodeKey(key, { ...plain, ...modes }))
    .join("");

describe("keys", () => {
  const panes = [{}, { modifyOtherKeys: 1 }, { modifyOtherKeys: 2 }, { kittyFlags: 1 }];

  test.each([
    ["\x1b[13;2u", "\r", "\x1b[27;2;13~", "\x1b[27;2;13~", "\x1b[13;2u"],
    ["\x1b[27;2;13~", "\r", "\x1b[27;2;13~", "\x1b[27;2;13~", "\x1b[13;2u"],
    ["\x1b[106;5u", "\n", "\n", "\x1b[27;5;106~", "\x1b[106;5u"],
    ["\x1b[27;5;99~", "\x03", "\x03", "\x1b[27;5;99~", "\x1b[99;5u"],
    ["\x1b[1089::99;5u", "\x03", "\x03", "\x1b[27;5;99~", "\x1b[1089;5u"],
    ["\x1b[99;133u", "\x03", "\x03", "\x1b[27;5;99~", "\x1b[99;133u"],
    ["\x1b[27u", "\x1b", "\x1b", "\x1b", "\x1b[27u"],
    ["\x1b[9;2u", "\x1b[Z", "\x1b[Z", "\x1b[Z", "\x1b[9;2u"],
    ["\x1b[27;2;65~", "A", "A", "\x1b[27;2;65~", "A"],
    ["\x1b[32;5u", "\0", "\0", "\x1b[27;5;32~", "\x1b[32;5u"],
    ["\x1b[44;5u", ",", "\x1b[27;5;44~", "\x1b[27;5;44~", "\x1b[44;5u"],
    ["\x1b[47;5u", "\x1f", "\x1f", "\x1b[27;5;47~", "\x1b[47;5u"],
    ["\x1b[46:62;4u", "\x1b>", "\x1b>", "\x1b[27;4;62~", "\x1b[46;4u"],
    ["\x1b[27;6;72~", "\b", "\b", "\x1b[27;6;72~", "\x1b[104;6u"],
    ["\x1b[13;3u", "\x1b\r", "\x1b\r", "\x1b[27;3;13~", "\x1b[13;3u"],
    ["\x1b[127;5u", "\b", "\b", "\x1b[27;5;127~", "\x1b[127;5u"],
    ["\x1b[107;9u", "", "\x1b[27;9;107~", "\x1b[27;9;107~", "\x1b[107;9u"],
    ["\x1b[57414u", "\r", "\r", "\r", "\x1b[57414u"],
    ["\x1b[57376u", "", "", "", "\x1b[57376u"],
    ["\x1b[1;129A", "\x1b[A", "\x1b[A", "\x1b[A", "\x1b[1;129A"],
    ["\x1b[P", "\x1bOP", "\x1bOP", "\x1bOP", "\x1b[P"],
    ["\x1b[13~", "\x1bOR", "\x1bOR", "\x1bOR", "\x1b[13~"],
    ["\x1b[7~", "\x1b[H", "\x1b[H", "\x1b[H", "\x1b[H"],
    ["\x1b[13u", "\r", "\r", "\r", "\r"],
    ["\x1b[0;;20320:22909u", "你好", "你好", "你好", "你好"],
    ["\x1b[97;5:3u", "", "", "", ""],
    ["\x1b[57441;2u", "", "", "", ""],
  ])("%j reaches a plain, a modifyOtherKeys 1 and 2, and a kitty pane", (bytes, ...expected) => {
    expect(panes.map((modes) => relayed(bytes, modes))).toEqual(expected);
  });

  test.each([
    "\n",
    "\x03",
    "\x1b",
    "\x1b[Z",
    "\x1bb",
    "\x1b\r",
    "é",
    "\x1bOP",
    "\x1b[1;5C",
    "\x1b[3~",
    "\x1b\x1b[D",
    "\x1b[29~",
  ])("%j from a legacy terminal keeps its bytes in every pane", (bytes) => {
    for (const modes of [...panes, { kittyFlags: 31 }]) expect(relayed(bytes, modes)).toBe(bytes);
  });

  test.each([
    ["\x1b[A", { applicationCursor: true }, "\x1bOA"],
    ["\x1b[F", { applicationCursor: true }, "\x1bOF"],
    ["\x1b[1;2A", { applicationCursor: true }, "\x1b[1;2A"],
    ["\x1b[A", { applicationCursor: true, kittyFlags: 1 }, "\x1b[A"],
    ["\x1bOA", {}, "\x1b[A"],
    ["\x1bOq\x1bOM", { applicationKeypad: true }, "\x1bOq\x1bOM"],
    ["\x1bOq\x1bOM", {}, "1\r"],
    ["\r\x1b[13;2u", { newlineMode: true }, "\r\n\r\n"],
    ["\x1b[99;5:2u", {}, "\x03"],
    ["\x1b[99;5:2u", { kittyFlags: 1 }, "\x1b[99;5u"],
    ["\x1b[97;1:3u", { kittyFlags: 3 }, "\x1b[97;1:3u"],
    ["\x1b[13;1:3u", { kittyFlags: 3 }, ""],
    ["\x1b[0;;20320u", { kittyFlags: 9 }, "你"],
    ["\x1b[97:65;2;65u", { kittyFlags: 9 }, "\x1b[97;2u"],
    ["\x1b[99;5u", { kittyFlags: 1, modifyOtherKeys: 2 }, "\x1b[99;5u"],
  ])("%j in %j is %j", (bytes, modes, expected) => {
    expect(relayed(bytes, modes)).toBe(expected);
  });

  test.each([
    "\x1b[97;;97u",
    "\x1b[97:65;2;65u",
    "\x1b[1089::99;5u",
    "\x1b[1089:1057:99;6:2u",
    "\x1b[13u",
    "\x1b[13;1:3u",
    "\x1b[1;1:3A",
    "\x1b[3;5:2~",
    "\x1b[57441;2u",
    "\x1b[57400;129;49u",
    "\x1b[0;;20320:22909u",
    "\x1b[E",
  ])("%j from kitty is unchanged for a pane that asked for everything", (bytes) => {
    expect(relayed(bytes, { kittyFlags: 31 })).toBe(bytes);
  });

  test("a named key sent to a kitty pane is read back under its name", () => {
    const bases = [..."az1%[é", "Space", ...functionKeys.map(({ name }) => name)];
    const modifiers = fc.subarray(["Ctrl-", "Alt-", "Shift-", "Super-"]);
    fc.assert(
      fc.property(modifiers, fc.constantFrom(...bases), (held, base) => {
        const key = keyNamed(held.join("") + base);
        expect(decoded(encodeKey(key, { ...plain, kittyFlags: 31 }))).toMatchObject([{ name: key.name }]);
      }),
      { seed: 21, numRuns: 1000 },
    );
  });

  test("a plain pane gets legacy input exactly as it was typed", () => {
    const typed = fc.array(fc.oneof(fc.string({ unit: "binary", maxLength: 2 }), fc.constantFrom(..."\x1b\0\r\n\x7f")));
    fc.assert(
      fc.property(
        typed.map((parts) => parts.join("")),
        (bytes) => {
          expect(relayed(bytes, {})).toBe(bytes);
        },
      ),
      { seed: 22, numRuns: 500 },
    );
  });
});

describe("mouse", () => {
  const report = (event, mouseTracking, mouseEncoding) => {
    const mouse = { type: "mouse", action: "press", button: "left", x: 2, y: 4, modifiers: 0, ...event };
    return encodeMouse(mouse, { mouseTracking, mouseEncoding }, { cols: 10, rows: 20 })?.toString("latin1");
  };

  test.each([
    ["none", []],
    ["press", ["press"]],
    ["click", ["press", "release", "wheel"]],
    ["drag", ["press", "release", "wheel", "drag"]],
    ["motion", ["press", "release", "wheel", "drag", "move"]],
  ])("tracking %s reports %j", (tracking, expected) => {
    const actions = ["press", "release", "wheel", "drag", "move"];
    expect(actions.filter((action) => report({ action }, tracking, "sgr"))).toEqual(expected);
  });

  test.each([
    [{}, "sgr", "\x1b[<0;3;5M"],
    [{ action: "release", button: "right" }, "sgr", "\x1b[<2;3;5m"],
    [{ action: "release", button: "none" }, "sgr", "\x1b[<0;3;5m"],
    [{ action: "wheel", button: "down", modifiers: Modifier.Ctrl }, "sgr", "\x1b[<81;3;5M"],
    [{ action: "move", button: "none" }, "sgr", "\x1b[<35;3;5M"],
    [{ action: "drag", x: -4 }, "sgr", "\x1b[<32;1;5M"],
    [{}, "pixels", "\x1b[<0;26;91M"],
    [{ action: "release" }, "urxvt", "\x1b[35;3;5M"],
    [{ action: "release" }, "bytes", "\x1b[M##%"],
    [{ x: 200 }, "bytes", "\x1b[M \xe9%"],
    [{ x: 400 }, "bytes", "\x1b[M \xff%"],
    [{ x: 200 }, "utf8", "\x1b[M \xc3\xa9%"],
  ])("%j in %s is %j", (event, encoding, expected) => {
    expect(report(event, "motion", encoding)).toBe(expected);
  });

  test("X10 tracking has no modifiers", () => {
    expect(report({ modifiers: Modifier.Alt }, "press", "bytes")).toBe("\x1b[M #%");
  });
});

describe("paste", () => {
  test("is bracketed only for a pane that asked", () => {
    expect(encodePaste("a\nb\r\n", { bracketedPaste: true })).toBe("\x1b[200~a\nb\r\n\x1b[201~");
    expect(encodePaste("a\nb\r\n", { bracketedPaste: false })).toBe("a\rb\r");
  });

  test("no text ends the bracket early", () => {
    const parts = fc.array(fc.constantFrom("\x1b", "[201~", "\x1b[20", "1~", "\x1b[201~", "\r"));
    fc.assert(
      fc.property(parts, (text) => {
        expect(decoded(encodePaste(text.join(""), { bracketedPaste: true }))).toMatchObject([{ type: "paste" }]);
      }),
      { seed: 23, numRuns: 500 },
    );
  });
});
