import { modifierKeyNames } from "./function-keys.js";

/** The bits of the kitty protocol, whose first four are also xterm's. */
export enum Modifier {
  Shift = 1,
  Alt = 2,
  Ctrl = 4,
  Super = 8,
  /** Super, Hyper and Meta, which names do not tell apart. */
  AnySuper = 56,
  /** Those that make a key a command and not text. */
  Command = 62,
  /** All but the locks. */
  Held = 63,
  CapsLock = 64,
}

export type KeyAction = "press" | "repeat" | "release";

/** What a terminal says about a key. */
export interface Stroke {
  /** The unshifted character, or the name of a function key. */
  readonly base: string;
  readonly modifiers: number;
  readonly action: KeyAction;
  /** The character that Shift made of it, or empty. */
  readonly shifted: string;
  /** The character in the same place on a US keyboard, or empty. */
  readonly layoutBase: string;
  /** Its kitty number if it is on the keypad, else 0. */
  readonly keypad: number;
  /** What the key would insert in an editor, or empty. */
  readonly text: string;
  /** The form it came in. A `described` key has no bytes worth keeping, and is encoded afresh for each pane. */
  readonly form: "legacy" | "modifyOtherKeys" | "described";
  readonly sequence: string;
}

export interface Key extends Stroke {
  readonly type: "key";
  /** The same in every encoding: `a`, `A`, `Ctrl-b`, `Alt-%`, `Shift-Enter`, `Ctrl-Shift-a`. */
  readonly name: string;
  /** Shift, Ctrl or the like on its own. */
  readonly isModifier: boolean;
}

/** The base of text that no key made, such as an input method's. The kitty protocol numbers it 0. */
export const noKey = "\0";

/** Symbols that need Shift on most layouts, for terminals that do not say whether they applied it. */
const shiftedSymbols = '~!@#$%^&*()_+{}|:"<>?';
const nonLatinLetter = /(?!\p{Script=Latin})\p{L}/u;

export function isCharacter(text: string): boolean {
  return text.length === (text.codePointAt(0)! > 0xffff ? 2 : 1);
}

/** Some changes of case give two characters (ß, İ), which no key is. */
function inCase(character: string, changed: string): string {
  return isCharacter(character) && isCharacter(changed) ? changed : character;
}

const upper = (character: string): string => inCase(character, character.toUpperCase());
const lower = (character: string): string => inCase(character, character.toLowerCase());

/** Completes what a terminal left unsaid, and names the key. */
export function makeKey(said: Partial<Stroke> & { base: string }): Key {
  const { modifiers = 0, action = "press", layoutBase = "", keypad = 0, form = "described", sequence = "" } = said;
  const base = lower(said.base);
  const shifted = modifiers & Modifier.Shift ? said.shifted || guessShifted(base) : "";
  const text = action === "release" || modifiers & Modifier.Command ? "" : said.text || textOf(said, shifted);
  const name = nameOf({ base, modifiers, shifted, layoutBase, text });
  const isModifier = modifierKeyNames.has(base);
  return { type: "key", name, text, action, isModifier, base, modifiers, shifted, layoutBase, keypad, form, sequence };
}

function guessShifted(base: string): string {
  if (upper(base) !== base) return upper(base);
  return shiftedSymbols.includes(base) ? base : "";
}

function textOf({ base, modifiers = 0 }: Partial<Stroke> & { base: string }, shifted: string): string {
  if (!isCharacter(base)) return "";
  if (modifiers & Modifier.CapsLock) return shifted ? lower(shifted) : upper(base);
  return shifted || base;
}

/** The character that a shortcut means: Shift applied, and Latin even on a layout that is not. */
export function shortcutCharacter({
  base,
  shifted,
  layoutBase,
}: Pick<Stroke, "base" | "shifted" | "layoutBase">): string {
  if (layoutBase && nonLatinLetter.test(base)) return shifted ? upper(layoutBase) : layoutBase;
  return shifted || base;
}

function nameOf(stroke: Pick<Stroke, "base" | "modifiers" | "shifted" | "layoutBase" | "text">): string {
  const { modifiers, shifted, text } = stroke;
  let base = text ? String.fromCodePoint(text.codePointAt(0)!) : shortcutCharacter(stroke);
  let hasShift = (modifiers & Modifier.Shift) !== 0 && (base === " " || (!shifted && base === stroke.base));
  // People write Ctrl-B for Ctrl-b, so with Ctrl a capital cannot stand for Shift.
  if (modifiers & Modifier.Ctrl && lower(base) !== base) [base, hasShift] = [lower(base), true];
  return (
    (modifiers & Modifier.Ctrl ? "Ctrl-" : "") +
    (modifiers & Modifier.Alt ? "Alt-" : "") +
    (hasShift ? "Shift-" : "") +
    (modifiers & Modifier.AnySuper ? "Super-" : "") +
    (base === " " ? "Space" : base)
  );
}

/** The modifiers that a character implies: a capital was typed with Shift. */
export function shiftOf(character: string): number {
  return lower(character) === character ? 0 : Modifier.Shift;
}
