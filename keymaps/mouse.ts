import { Modifier } from "./key.js";

/** The numbers of xterm's mouse reports, without the bits for modifiers and motion. */
export const buttonCodes = {
  left: 0,
  middle: 1,
  right: 2,
  none: 3,
  up: 64,
  down: 65,
  "wheel-left": 66,
  "wheel-right": 67,
  back: 128,
  forward: 129,
} as const;

type MouseButton = keyof typeof buttonCodes;

export interface Mouse {
  readonly type: "mouse";
  readonly action: "press" | "release" | "drag" | "move" | "wheel";
  /** `none` for a move, and for a release from a terminal that does not say of which button. */
  readonly button: MouseButton;
  /** Counted from 0. */
  readonly x: number;
  readonly y: number;
  /** The `Modifier` bits for Shift, Alt and Ctrl. */
  readonly modifiers: number;
}

export const motionBit = 32;
export const mouseModifiers = Modifier.Shift | Modifier.Alt | Modifier.Ctrl;
export const mouseModifierShift = 2;
/** The older encodings add this to each number to make it printable. */
export const printableOffset = 32;

const wheelBit = 64;
const buttonBits = 0b11000011;
const buttonByCode = new Map<number, MouseButton>(
  Object.entries(buttonCodes).map(([button, code]) => [code, button as MouseButton]),
);

/** Reads an SGR or an X10 report, given one character a byte. */
export function decodeMouse(sequence: string): Mouse | undefined {
  const sgr = /^\x1b\[<(\d{1,3});(-?\d{1,5});(-?\d{1,5})[Mm]$/.exec(sequence);
  if (sgr) return reported(Number(sgr[1]), Number(sgr[2]), Number(sgr[3]), sequence.endsWith("m"));
  if (!sequence.startsWith("\x1b[M")) return undefined;
  // xterm sends a zero byte for a place too far out to encode.
  const number = (at: number): number => (sequence.charCodeAt(at) || 256) - printableOffset;
  return reported(number(3), number(4), number(5), false);
}

function reported(code: number, column: number, row: number, isRelease: boolean): Mouse | undefined {
  const button = buttonByCode.get(code & buttonBits);
  if (!button || (code & wheelBit && isRelease)) return undefined;
  let action: Mouse["action"] = isRelease || button === "none" ? "release" : "press";
  if (code & wheelBit) action = "wheel";
  else if (code & motionBit && !isRelease) action = button === "none" ? "move" : "drag";
  const modifiers = (code >> mouseModifierShift) & mouseModifiers;
  return { type: "mouse", action, button, x: Math.max(0, column - 1), y: Math.max(0, row - 1), modifiers };
}
