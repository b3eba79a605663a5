// From one whole sequence to the key it stands for.
import { functionKeys, keypadKeys } from "./function-keys.js";
import { type Key, type KeyAction, Modifier, makeKey, noKey, type Stroke, shiftOf } from "./key.js";

type Said = Partial<Stroke> & { base: string };

const actions: readonly KeyAction[] = ["press", "repeat", "release"];

const baseBySequence = new Map([
  ...functionKeys.map(({ name, number, final }) => [`${number}${final}`, name] as const),
  // The spellings of the VT220, rxvt and the Linux console, and xterm's F3.
  ...Object.entries({ "1~": "Home", "4~": "End", "7~": "Home", "8~": "End", "1G": "Begin", "1R": "F3" }),
  ...Object.entries({ "11~": "F1", "12~": "F2", "14~": "F4", "8u": "Backspace" }),
]);
const vt220Extras: Record<number, string> = {
  25: "F13",
  26: "F14",
  28: "F15",
  29: "Menu",
  31: "F17",
  32: "F18",
  33: "F19",
  34: "F20",
};
const rxvtArrows: Record<string, string> = { a: "Up", b: "Down", c: "Right", d: "Left" };
const rxvtModifiers: Record<string, number> = {
  $: Modifier.Shift,
  "^": Modifier.Ctrl,
  "@": Modifier.Ctrl | Modifier.Shift,
};
const keypadByNumber = new Map(keypadKeys.map((key) => [key.number, key]));
/** In application mode a keypad key is SS3 and its character plus 64, but for this one. */
const keypadEquals = "X";

function saidBy(character: string): Said {
  const code = character.codePointAt(0)!;
  if (code === 0) return { base: " ", modifiers: Modifier.Ctrl };
  if (code === 9 || code === 13 || code === 27 || code === 127) return { base: baseBySequence.get(`${code}u`)! };
  if (code < 32) return { base: String.fromCharCode(code + 64), modifiers: Modifier.Ctrl };
  const modifiers = shiftOf(character);
  return { base: character, modifiers, shifted: modifiers ? character : "" };
}

/** Ready made, since nearly every key typed is one of these. */
export const asciiKeys: readonly Key[] = Array.from({ length: 128 }, (_, code) =>
  characterKey(String.fromCharCode(code)),
);

export function characterKey(character: string): Key {
  return makeKey({ ...saidBy(character), form: "legacy", sequence: character });
}

/** Legacy terminals send Alt as an Esc before the key. */
export function withAlt(key: Key): Key {
  return makeKey({ ...key, modifiers: key.modifiers | Modifier.Alt, form: "legacy", sequence: `\x1b${key.sequence}` });
}

export function ss3Key(sequence: string): Key | undefined {
  const final = sequence.at(-1)!;
  const parameter = sequence.slice(2, -1).split(";").at(-1);
  const modifiers = modifiersOf(Number(parameter));
  const arrow = rxvtArrows[final];
  if (arrow) return makeKey({ base: arrow, modifiers: Modifier.Ctrl, sequence });
  const base = baseBySequence.get(`1${final}`);
  // How a cursor key is spelled depends on the pane's mode; F1 to F4 are the same in all.
  if (base) return makeKey({ base, modifiers, form: parameter || final < "P" ? "described" : "legacy", sequence });
  const twin = final === keypadEquals ? "=" : saidBy(String.fromCharCode(final.charCodeAt(0) - 64)).base;
  const keypad = keypadKeys.find((key) => key.twin === twin)?.number;
  return keypad ? makeKey({ base: twin, keypad, modifiers, form: "legacy", sequence }) : undefined;
}

export function csiKey(sequence: string): Key | undefined {
  const said = saidByCsi(sequence.slice(2, -1), sequence.at(-1)!);
  return said && makeKey({ ...said, sequence });
}

function saidByCsi(parameters: string, final: string): Said | undefined {
  if (parameters === "[") return /[A-E]/.test(final) ? { base: `F${final.charCodeAt(0) - 64}` } : undefined;
  if (!/^[\d:;]*$/.test(parameters)) return undefined;
  const arrow = rxvtArrows[final];
  if (arrow) return parameters ? undefined : { base: arrow, modifiers: Modifier.Shift };

  const [codes = [], [modifierField, event] = [], rest = []] = parameters
    .split(";")
    .map((field) => field.split(":").map(Number));
  const [number = 0] = codes;
  const modifiers = modifiersOf(modifierField) | (rxvtModifiers[final] ?? 0);
  const action = actions[(event || 1) - 1];
  if (!action) return undefined;
  if (final === "Z") return { base: "Tab", modifiers: modifiers | Modifier.Shift, form: "legacy" };
  if (final === "~" && number === 27) return saidByXterm(rest[0], modifiers);
  if (final === "u" || keypadByNumber.has(number)) return saidByKitty(codes, rest, { modifiers, action });
  const extra = final === "~" && vt220Extras[number];
  if (extra) return { base: extra, modifiers, action, form: modifierField ? "described" : "legacy" };
  // Function keys are described, so that a pane gets them as its own TERM spells them, whatever the outer one is.
  const base = baseBySequence.get(`${number || 1}${final in rxvtModifiers ? "~" : final}`);
  return base ? { base, modifiers, action } : undefined;
}

/** modifyOtherKeys reports the character with Shift already applied. */
function saidByXterm(code: number | undefined, modifiers: number): Said | undefined {
  const character = characterOf(code);
  const base = baseBySequence.get(`${code}u`) ?? character;
  return base ? { base, modifiers, shifted: code === 32 ? "" : character, form: "modifyOtherKeys" } : undefined;
}

function saidByKitty(codes: number[], textCodes: number[], event: Partial<Stroke>): Said | undefined {
  const [number = 0, shifted, layoutBase] = codes;
  const keypad = keypadByNumber.get(number);
  const text = textCodes.map(characterOf).join("");
  if (number === 0) return text ? { base: noKey, text } : undefined;
  const base = keypad?.twin ?? baseBySequence.get(`${number}u`) ?? characterOf(number);
  if (!base) return undefined;
  return {
    ...event,
    base,
    keypad: keypad?.number ?? 0,
    shifted: characterOf(shifted),
    layoutBase: characterOf(layoutBase),
    text,
  };
}

function modifiersOf(field: number | undefined): number {
  return field ? (field - 1) & 255 : 0;
}

/** Empty unless the code is that of a printable character. */
function characterOf(code = 0): string {
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : "";
  return /[\p{Cc}\p{Cs}]/u.test(character) ? "" : character;
}
