import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { InputDecoder, introducerWaitMs, pasteBytesMax, pasteWaitMs, sequenceWaitMs } from "../../keymaps/decoder.js";
import { Modifier } from "../../keymaps/key.js";
import { parseKeyName } from "../../keymaps/key-names.js";
import { sequenceBytesMax } from "../../keymaps/scan-input.js";
import { listening } from "./decode.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function decoded(...chunks) {
  const { feed, inputs } = listening();
  for (const chunk of chunks) feed(chunk);
  vi.runAllTimers();
  return inputs;
}

const spellings = {
  a: ["a", "\x1b[97u", "\x1b[97;129u", "\x1b[97;;97u"],
  A: ["A", "\x1b[97:65;2u", "\x1b[97;2u", "\x1b[27;2;65~", "\x1b[97;65;65u"],
  "%": ["%", "\x1b[53:37;2u", "\x1b[27;2;37~", "\x1b[37;2u"],
  "1": ["1", "\x1bOq", "\x1b[57400;129u", "\x1b[38:49:49;2u"],
  "=": ["=", "\x1bOX"],
  가: ["가", "\x1b[0;;44032u"],
  "😀": ["😀"],
  с: ["с", "\x1b[1089::99u"],
  Space: [" ", "\x1b[32u"],
  Enter: ["\r", "\x1b[13u", "\x1bOM", "\x1b[57414u"],
  Tab: ["\t", "\x1b[9u"],
  Esc: ["\x1b", "\x1b[27u"],
  Backspace: ["\x7f", "\x1b[127u"],
  Delete: ["\x1b[3~", "\x1b[57426u"],
  Up: ["\x1b[A", "\x1bOA", "\x1b[1;129A", "\x1b[57419u"],
  Home: ["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"],
  End: ["\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"],
  Begin: ["\x1b[E", "\x1b[G", "\x1b[57427~"],
  F1: ["\x1bOP", "\x1b[P", "\x1b[11~", "\x1b[[A"],
  F3: ["\x1bOR", "\x1b[13~", "\x1b[[C"],
  F12: ["\x1b[24~"],
  F13: ["\x1b[25~", "\x1b[57376u"],
  "Ctrl-b": ["\x02", "\x1b[98;5u", "\x1b[27;5;98~", "\x1b[98;197u", "\x1b[27;5;66~", "\x1b[1080::98;5u"],
  "Ctrl-Shift-b": ["\x1b[98:66;6u", "\x1b[27;6;66~", "\x1b[1080:1048:98;6u"],
  "Ctrl-\\": ["\x1c", "\x1b[92;5u", "\x1b[27;5;92~"],
  "Ctrl-_": ["\x1f", "\x1b[45:95;6u", "\x1b[27;6;95~"],
  "Ctrl-j": ["\n", "\x1b[106;5u"],
  "Ctrl-z": ["\x1b[122::121;5u"],
  "Ctrl-Space": ["\0", "\x1b[32;5u", "\x1b[27;5;32~"],
  "Ctrl-Up": ["\x1b[1;5A", "\x1bOa", "\x1bO5A"],
  "Ctrl-Delete": ["\x1b[3;5~", "\x1b[3^"],
  "Ctrl-Alt-x": ["\x1b\x18", "\x1b[120;7u"],
  "Ctrl-Alt-Shift-Super-Left": ["\x1b[1;16D"],
  "Alt-1": ["\x1b1", "\x1b[49;3u", "\x1b[27;3;49~"],
  "Alt-é": ["\x1bé", "\x1b[233::50;3u"],
  "Alt-[": ["\x1b[", "\x1b[91;3u"],
  "Alt-]": ["\x1b]"],
  "Alt-O": ["\x1bO", "\x1b[111:79;4u", "\x1b[27;4;79~"],
  "Alt-P": ["\x1bP"],
  "Alt-_": ["\x1b_"],
  "Alt-Esc": ["\x1b\x1b", "\x1b[27;3u"],
  "Alt-Up": ["\x1b[1;3A", "\x1b\x1b[A"],
  "Alt-Backspace": ["\x1b\x7f", "\x1b[127;3u", "\x1b[27;3;127~", "\x1b[27;3;8~"],
  "Shift-Enter": ["\x1b[13;2u", "\x1b[27;2;13~"],
  "Shift-Space": ["\x1b[32;2u", "\x1b[27;2;32~", "\x1b[32;2;32u"],
  "Shift-Tab": ["\x1b[Z", "\x1b[9;2u", "\x1b[27;2;9~"],
  "Shift-Right": ["\x1b[1;2C", "\x1b[c"],
  "Shift-Insert": ["\x1b[2;2~", "\x1b[2$"],
  "Shift-F3": ["\x1b[1;2R", "\x1b[13;2~"],
};

const mouse = (action, button, x, y, modifiers = 0) => ({ type: "mouse", action, button, x, y, modifiers });
const replies = [
  "\x1b]11;rgb:0000/0000/0000\x1b\\",
  "\x1b]4;1;rgb:cd/00/00\x07",
  "\x1b]lcafé\x1b\\",
  "\x1bP>|kitty(0.35)\x1b\\",
  "\x1bP1$r0m\x1b\\",
  "\x1b_Gi=1;OK\x1b\\",
  "\x1b[?62;22c",
  "\x1b[>1;4000;29c",
  "\x1b[?5u",
  "\x1b[6;16;8t",
  "\x1b[?2026;2$y",
  "\x1b[4;2$y",
  "\x1b[?997;1n",
  "\x1b[12;40R",
];
const samples = [
  ...Object.entries(spellings).flatMap(([name, all]) => all.map((bytes) => [bytes, { type: "key", name }])),
  ["\x1b[97;1:2u", { name: "a", action: "repeat", text: "a" }],
  ["\x1b[97;1:3u", { name: "a", action: "release", text: "" }],
  ["\x1b[1;5:3A", { name: "Ctrl-Up", action: "release" }],
  ["\x1b[57442;5u", { isModifier: true, text: "" }],
  ["\x1b[0;;20320:22909u", { text: "你好", isModifier: false }],
  ["\x1b[<0;1;1M", mouse("press", "left", 0, 0)],
  ["\x1b[<2;300;40m", mouse("release", "right", 299, 39)],
  ["\x1b[<33;5;6M", mouse("drag", "middle", 4, 5)],
  ["\x1b[<35;5;6M", mouse("move", "none", 4, 5)],
  ["\x1b[<84;5;6M", mouse("wheel", "up", 4, 5, Modifier.Ctrl | Modifier.Shift)],
  ["\x1b[<67;5;6M", mouse("wheel", "wheel-right", 4, 5)],
  ["\x1b[<32;-3;0M", mouse("drag", "left", 0, 0)],
  ["\x1b[M#!!", mouse("release", "none", 0, 0)],
  [Buffer.from("\x1b[M \xc3\xa9", "latin1"), mouse("press", "left", 162, 136)],
  ["\x1b[I", { type: "focus", isFocused: true }],
  ["\x1b[O", { type: "focus", isFocused: false }],
  ["\x1b[200~가\r\x02\x1b[A\x1b[201\x1b\x1b[201~", { type: "paste", text: "가\r\x02\x1b[A\x1b[201\x1b" }],
  ["\x1b[200~\x1b[201~", { type: "paste", text: "" }],
  ...replies.map((sequence) => [sequence, { type: "reply", sequence }]),
  ...["\x1b[201~", "\x1b[99x", "\x1b[99999999u", "\x1b[55296u", "\x1b[97;1:9u"].map((sequence) => [
    sequence,
    { type: "unknown", sequence },
  ]),
];

test.each(samples)("%j is %j, wherever it is cut", (sequence, expected) => {
  const bytes = Buffer.from(sequence);
  const whole = decoded(bytes);
  expect(whole).toMatchObject([expected]);
  for (let at = 1; at < bytes.length; at++) expect(decoded(bytes.subarray(0, at), bytes.subarray(at))).toEqual(whole);
});

test.each([
  ["\x1b\x1b[<0;1;1M", ["Esc", "mouse"]],
  ["\x1b\x1b[200~x\x1b[201~y", ["Esc", "paste", "y"]],
  ["\x1b\x1b[98;5u", ["Esc", "Ctrl-b"]],
  ["\x1b]ab", ["Alt-]", "a", "b"]],
  ["\x1bP1\r", ["Alt-P", "1", "Enter"]],
  ["\x1b[\x1b[A", ["Alt-[", "Up"]],
  [
    [0xe4, 0x61, 0xff],
    ["unknown", "a", "unknown"],
  ],
])("%j comes at once as %j", (bytes, expected) => {
  const { feed, names } = listening();
  feed(bytes);
  expect(names()).toEqual(expected);
  expect(vi.getTimerCount()).toBe(0);
});

test("emits once a feed, and keeps no hold on the bytes", () => {
  const emit = vi.fn();
  const decoder = new InputDecoder(emit);
  const bytes = Buffer.from("ab\x1b[1;");
  decoder.feed(bytes);
  bytes.fill(0);
  decoder.feed(Buffer.from("5A"));
  expect(emit.mock.calls.map(([inputs]) => inputs.map((key) => key.name))).toEqual([["a", "b"], ["Ctrl-Up"]]);
});

describe("waiting", () => {
  test.each([
    ["\x1b", 7, ["Esc"]],
    ["\x1b[", introducerWaitMs, ["Alt-["]],
    ["\x1b[1;", sequenceWaitMs, ["Alt-[", "1", ";"]],
    ["\x1b[200~cut\x1b[2", pasteWaitMs, ["paste"]],
  ])("%j is held for %i ms, and typing then goes on", (bytes, waitMs, expected) => {
    const { feed, names } = listening(7);
    feed(bytes);
    vi.advanceTimersByTime(waitMs - 1);
    expect(names()).toEqual([]);
    vi.advanceTimersByTime(1);
    feed("x");
    expect(names()).toEqual([...expected, "x"]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test("a trickle cannot hold a sequence open", () => {
    const { feed, names } = listening();
    feed("\x1b]1");
    for (const letter of "ab") {
      feed(letter);
      vi.advanceTimersByTime(sequenceWaitMs / 2);
    }
    expect(names()).toEqual(["Alt-]", "1", "a", "b"]);
  });

  test("a slow paste stays one paste", () => {
    const { feed, inputs } = listening();
    for (const part of ["\x1b[200~", "a", "\r", "b", "\x1b[201~"]) {
      feed(part);
      vi.advanceTimersByTime(pasteWaitMs - 1);
    }
    expect(inputs).toEqual([{ type: "paste", text: "a\rb" }]);
  });

  test("nothing comes after closing", () => {
    const { decoder, feed, inputs } = listening();
    feed("\x1b");
    decoder.close();
    vi.runAllTimers();
    expect(inputs).toEqual([]);
  });
});

describe("bounds", () => {
  const inChunks = (text) => {
    const bytes = Buffer.from(text);
    return Array.from({ length: Math.ceil(bytes.length / 65536) }, (_, i) =>
      bytes.subarray(i * 65536, (i + 1) * 65536),
    );
  };

  test("a huge paste comes in pieces of whole characters", () => {
    const text = "가".repeat(pasteBytesMax / 2);
    const pieces = decoded(...inChunks(`\x1b[200~${text}\x1b[201~`)).map((paste) => paste.text);
    expect(pieces.map((piece) => piece.length)).toEqual([1398101, 699051]);
    expect(pieces.join("") === text).toBe(true);
  });

  test.each([
    ["\x1b]52;", "\x1b\\"],
    ["\x1b[", "m"],
  ])("an overlong %j is not typed into the pane", (start, end) => {
    const inputs = decoded(...inChunks(start + "1".repeat(5_000_000)), ...end, "x");
    expect(inputs).toMatchObject([{ type: "unknown" }, { name: "x" }]);
    expect(inputs[0].sequence).toHaveLength(sequenceBytesMax);
  });
});

describe("fuzzing", () => {
  const options = { seed: 20, numRuns: 1500 };
  const fragment = fc.oneof(
    fc.constantFrom(...samples.map(([bytes]) => Buffer.from(bytes))),
    fc.constantFrom(..."\x1b\x1b[]OP_M<?;:019~u$\\\x07", "\x1b[200~", "\x1b[201~").map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 3 }),
  );

  test("any bytes decode the same one at a time as all at once", () => {
    const stream = fc.array(fragment, { maxLength: 12 }).map((parts) => Buffer.concat(parts));
    fc.assert(
      fc.property(stream, (bytes) => {
        expect(decoded(...Array.from(bytes, (byte) => [byte]))).toEqual(decoded(bytes));
      }),
      options,
    );
  });

  test("every key can be bound by the name it is given", () => {
    const code = fc.oneof(fc.nat(130), fc.nat(1200), fc.integer({ min: 57358, max: 57454 }));
    fc.assert(
      fc.property(code, fc.integer({ min: 1, max: 256 }), fc.boolean(), (number, modifiers, isKitty) => {
        const [key] = decoded(isKitty ? `\x1b[${number};${modifiers}u` : `\x1b[27;${modifiers};${number}~`);
        fc.pre(key.type === "key");
        expect(parseKeyName(key.name)).toBe(key.name);
      }),
      options,
    );
  });
});

test("only whole printable characters, outside any sequence or paste, count as plain text", () => {
  const decoder = new InputDecoder(() => {});
  const isPlain = (text, length?) => decoder.isPlainText(Buffer.from(text).subarray(0, length));
  expect(["a", "two words", "é한🙂"].map((text) => isPlain(text))).toEqual([true, true, true]);
  expect(["a\r", "\x7f", "\x1b", "\x1c", "\u009b"].filter((text) => isPlain(text))).toEqual([]);
  expect([isPlain("한", 2), isPlain("a🙂", 4)]).toEqual([false, false]);
  for (const opening of ["\x1b[", "\x1b[200~"]) {
    decoder.feed(Buffer.from(opening));
    expect(isPlain("A")).toBe(false);
    decoder.close();
  }
});
