import { type FunctionKey, functionKeyNamed } from "./function-keys.js";
import { type Key, Modifier, noKey, shortcutCharacter } from "./key.js";

interface KeyModes {
  readonly applicationCursor: boolean;
  readonly applicationKeypad: boolean;
  readonly newlineMode: boolean;
  readonly modifyOtherKeys: number;
  readonly kittyFlags: number;
}

/** The flags of the kitty keyboard protocol. */
export enum Kitty {
  Disambiguate = 1,
  Events = 2,
  Alternates = 4,
  AllKeys = 8,
  Text = 16,
}

const eventNumbers = { press: 1, repeat: 2, release: 3 };
/** What Ctrl makes of the characters outside `@` to `_` and the letters, after the VT220. */
const controlAliases: Record<string, string> = {
  " ": "@",
  2: "@",
  "`": "@",
  3: "[",
  "{": "[",
  4: "\\",
  "|": "\\",
  5: "]",
  "}": "]",
  6: "^",
  "~": "^",
  7: "_",
  "/": "_",
  "-": "_",
};

/** The bytes for a key in the modes that a pane asked for. Empty if it would get none. */
export function encodeKey(key: Key, modes: KeyModes): string {
  if (key.form === "legacy") {
    return key.keypad && !modes.applicationKeypad ? legacyKey(key, modes) : withNewline(key.sequence, modes);
  }
  if (key.action === "release" && !(modes.kittyFlags & Kitty.Events)) return "";
  if (key.isModifier && !(modes.kittyFlags & Kitty.AllKeys)) return "";
  if (needsKitty(key, modes.kittyFlags)) return kittyKey(key, modes.kittyFlags);
  if (key.action === "release") return "";
  return modifiedOtherKey(key, modes.kittyFlags ? 0 : modes.modifyOtherKeys) ?? legacyKey(key, modes);
}

function withNewline(sequence: string, modes: KeyModes): string {
  return modes.newlineMode && sequence.endsWith("\r") ? `${sequence}\n` : sequence;
}

function needsKitty(key: Key, flags: number): boolean {
  if (flags & Kitty.AllKeys) return key.base !== noKey || (flags & Kitty.Text) !== 0;
  if (key.text) return false;
  // These three stay as they were, so that `reset` can be typed after a program crashed with the mode on.
  if (!key.keypad && (key.name === "Enter" || key.name === "Tab" || key.name === "Backspace")) return false;
  return (flags & Kitty.Disambiguate) !== 0 || ((flags & Kitty.Events) !== 0 && key.action !== "press");
}

function kittyKey(key: Key, flags: number): string {
  const named = functionKeyNamed.get(key.base);
  const isKeypad = key.keypad !== 0 && key.base !== "Begin";
  const final = isKeypad || !named ? "u" : named.final;
  let codes = String(isKeypad ? key.keypad : (named?.number ?? codeOf(key.base)));
  if (flags & Kitty.Alternates && !named && !isKeypad) {
    const alternate = (character: string): string => (character === key.base ? "" : codeOf(character));
    codes = joined([codes, alternate(key.shifted), alternate(key.layoutBase)], ":");
  }
  const event = flags & Kitty.Events && key.action !== "press" ? `:${eventNumbers[key.action]}` : "";
  const modifiers = key.modifiers || event ? `${key.modifiers + 1}${event}` : "";
  const text = flags & Kitty.Text ? Array.from(key.text, codeOf).join(":") : "";
  const parameters = joined([codes, modifiers, text], ";");
  return `\x1b[${parameters === "1" ? "" : parameters}${final}`;
}

function codeOf(character: string): string {
  return String(character.codePointAt(0) ?? "");
}

/** Empty fields are left off the end. */
function joined(fields: string[], separator: string): string {
  return fields.slice(0, fields.findLastIndex(Boolean) + 1).join(separator);
}

/** xterm's `CSI 27 ; modifiers ; code ~`, where the level calls for it. */
function modifiedOtherKey(key: Key, level: number): string | undefined {
  if (level >= 2 && key.form === "modifyOtherKeys") return key.sequence;
  const named = functionKeyNamed.get(key.base);
  const modifiers = xtermModifiers(key);
  if (level === 0 || modifiers === 0 || (named && (named.final !== "u" || named.number > 127))) return undefined;
  if (key.name === "Shift-Tab" || (key.text && key.base !== " ")) return undefined;
  if (level === 1 && isWellKnown(key, modifiers)) return undefined;
  return `\x1b[27;${modifiers + 1};${named?.number ?? codeOf(shortcutCharacter(key))}~`;
}

/** Level 1 leaves alone the keys that already had a meaning of their own. */
function isWellKnown(key: Key, modifiers: number): boolean {
  if (modifiers & Modifier.Super) return false;
  if (modifiers === Modifier.Alt || key.base === "Backspace" || key.base === "Esc") return true;
  if (key.base === "Enter" || key.base === "Tab") return false;
  return !(modifiers & Modifier.Ctrl) || controlCode(shortcutCharacter(key)) !== undefined;
}

function xtermModifiers({ modifiers }: Key): number {
  return (
    (modifiers & (Modifier.Shift | Modifier.Alt | Modifier.Ctrl)) | (modifiers & Modifier.AnySuper && Modifier.Super)
  );
}

function legacyKey(key: Key, modes: KeyModes): string {
  if (key.text) return key.text;
  const named = functionKeyNamed.get(key.base);
  const modifiers = xtermModifiers(key);
  if (named && named.final !== "u") return legacyFunctionKey(named, modifiers, modes);
  // There is no way to say Super, and the bare letter would be a typing error.
  if (modifiers & Modifier.Super) return "";
  const plain = named ? legacyControlKey(named, modifiers) : legacyCharacter(key);
  return plain && withNewline(modifiers & Modifier.Alt ? `\x1b${plain}` : plain, modes);
}

function legacyFunctionKey(key: FunctionKey, modifiers: number, modes: KeyModes): string {
  const { number, final } = key.name === "F3" ? { number: 1, final: "R" } : key;
  if (modifiers) return `\x1b[${number};${modifiers + 1}${final}`;
  if (final === "~") return `\x1b[${number}~`;
  return modes.applicationCursor || final >= "P" ? `\x1bO${final}` : `\x1b[${final}`;
}

function legacyControlKey({ name, number }: FunctionKey, modifiers: number): string {
  if (name === "Tab" && modifiers & Modifier.Shift) return "\x1b[Z";
  if (name === "Backspace" && modifiers & Modifier.Ctrl) return "\b";
  return number <= 127 ? String.fromCharCode(number) : "";
}

function legacyCharacter(key: Key): string {
  const character = shortcutCharacter(key);
  return (key.modifiers & Modifier.Ctrl ? controlCode(character) : undefined) ?? character;
}

function controlCode(character: string): string | undefined {
  if (character === "?" || character === "8") return "\x7f";
  const alias = controlAliases[character] ?? character;
  return /^[@-_a-z]$/.test(alias) ? String.fromCharCode(alias.charCodeAt(0) & 31) : undefined;
}
