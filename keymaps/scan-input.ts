// Finds where one input ends and the next begins. Input is scanned as Latin-1, one character a byte, because an X10
// mouse report is not UTF-8.
import { asciiKeys, characterKey, csiKey, ss3Key, withAlt } from "./decode-key.js";
import type { Key } from "./key.js";
import { decodeMouse, type Mouse } from "./mouse.js";

export type Input =
  | Key
  | Mouse
  | { readonly type: "paste"; readonly text: string }
  | { readonly type: "focus"; readonly isFocused: boolean }
  /** The outer terminal's answer to a query. */
  | { readonly type: "reply"; readonly sequence: string }
  | { readonly type: "unknown"; readonly sequence: string };

interface Scanned {
  readonly input: Input;
  readonly end: number;
}

/** Far above any key or any answer we ask for. A longer sequence is cut to this and reported as unknown. */
export const sequenceBytesMax = 4096;

const escapeCode = 0x1b;
const escapeKey = asciiKeys[escapeCode]!;

/** `whole` matches a finished sequence, and `begun` input that ends in the middle of one. */
interface Shape {
  readonly whole: RegExp;
  readonly begun: RegExp;
}

const utf8: Shape = {
  whole: /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/y,
  begun: /[\xc2-\xf4][\x80-\xbf]{0,2}$/y,
};

/** The first alternatives break the rules of CSI: the X10 mouse, the Linux console's F1 to F5, rxvt's Shift. */
const csi: Shape = {
  whole: /\x1b\[(?:M[^\x1b]{3}|\[[A-E]|\d+\$|(?![M[])[ -?]*[@-~])/y,
  begun: /\x1b\[(?:M[^\x1b]{0,2}|\[|[ -?]*)$/y,
};

const ss3: Shape = { whole: /\x1bO[\d;]{0,5}[A-Za-z]/y, begun: /\x1bO[\d;]{0,5}$/y };

/** Answers open with few characters, so that typing on after Alt-] or Alt-P is seldom taken for one. */
function controlString(introducer: string, opening: string): Shape {
  return {
    whole: new RegExp(`\x1b${introducer}${opening}[^\0-\x1f]*(?:\x07|\x1b\\\\)`, "y"),
    begun: new RegExp(`\x1b${introducer}(?:${opening}[^\0-\x1f]*\x1b?)?$`, "y"),
  };
}

const shapes: Record<string, Shape> = {
  "[": csi,
  O: ss3,
  "]": controlString("\\]", "[\\dLl]"),
  P: controlString("P", "[\\d>!]"),
  _: controlString("_", "G"),
};

function matchAt(pattern: RegExp, bytes: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(bytes)?.[0];
}

function fromUtf8(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

/** The input that starts at `at`, or nothing if more bytes could change it. With `isLast`, none will come. */
export function scanInput(bytes: string, at: number, isLast: boolean): Scanned | undefined {
  if (bytes.charCodeAt(at) !== escapeCode) return scanCharacter(bytes, at, isLast);
  if (at + 1 === bytes.length) return isLast ? { input: escapeKey, end: at + 1 } : undefined;

  const sequence = scanSequence(bytes, at, isLast);
  if (sequence !== "none") return sequence;
  const inner = scanSequence(bytes, at + 1, isLast);
  const next = inner === "none" ? scanCharacter(bytes, at + 1, isLast) : inner;
  if (!next || (next.input === escapeKey && next.end === bytes.length && !isLast)) return undefined;
  // rxvt and Terminal.app put Esc even before an arrow. A terminal that can report Alt in the sequence does not.
  if (next.input.type === "key" && (inner === "none" || !/[;u]/.test(next.input.sequence))) {
    return { input: withAlt(next.input), end: next.end };
  }
  return { input: escapeKey, end: at + 1 };
}

function scanCharacter(bytes: string, at: number, isLast: boolean): Scanned | undefined {
  const ascii = asciiKeys[bytes.charCodeAt(at)];
  if (ascii) return { input: ascii, end: at + 1 };
  const encoded = matchAt(utf8.whole, bytes, at);
  if (!encoded && !isLast && matchAt(utf8.begun, bytes, at)) return undefined;
  const character = encoded && fromUtf8(encoded);
  if (character && Buffer.from(character).toString("latin1") === encoded) {
    return { input: characterKey(character), end: at + encoded.length };
  }
  return { input: { type: "unknown", sequence: bytes[at]! }, end: at + 1 };
}

function scanSequence(bytes: string, at: number, isLast: boolean): Scanned | "none" | undefined {
  const shape = bytes.charCodeAt(at) === escapeCode && shapes[bytes[at + 1] ?? ""];
  if (!shape) return "none";
  const whole = matchAt(shape.whole, bytes, at);
  const sequence = whole ?? matchAt(shape.begun, bytes, at);
  if (!sequence) return "none";
  if (!whole && !isLast) return undefined;
  const end = at + sequence.length;
  if (sequence.length > sequenceBytesMax) {
    return { input: { type: "unknown", sequence: sequence.slice(0, sequenceBytesMax) }, end };
  }
  const input = whole && inputOf(shape, whole);
  return input ? { input, end } : "none";
}

function inputOf(shape: Shape, sequence: string): Input | undefined {
  if (shape === ss3) return ss3Key(sequence);
  if (shape !== csi) return { type: "reply", sequence: fromUtf8(sequence) };
  if (sequence === "\x1b[I" || sequence === "\x1b[O") return { type: "focus", isFocused: sequence === "\x1b[I" };
  // A report of the cursor in the first row is also F3 with modifiers. We never ask for one, so the key wins.
  const known = decodeMouse(sequence) ?? csiKey(sequence);
  if (known) return known;
  return { type: /^\x1b\[(?:[?>=]|[\d;]+(?:[tnR]|\$y)$)/.test(sequence) ? "reply" : "unknown", sequence };
}
