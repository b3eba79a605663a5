// From a name as people write it to its key.
import { functionKeys } from "./function-keys.js";
import { isCharacter, type Key, Modifier, makeKey, shiftOf } from "./key.js";

const modifierSpellings = new Map(
  Object.entries({
    "c ctrl control": Modifier.Ctrl,
    "m a alt meta opt option": Modifier.Alt,
    "s shift": Modifier.Shift,
    "super cmd command win": Modifier.Super,
  }).flatMap(([spellings, bit]) => spellings.split(" ").map((spelling) => [spelling, bit] as const)),
);

const baseSpellings = new Map([
  ...functionKeys.map(({ name }) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    "space spc": " ",
    escape: "Esc",
    "return ret cr": "Enter",
    btab: "Tab",
    "bspace bs": "Backspace",
    "del dc": "Delete",
    "ins ic": "Insert",
    "pgup ppage": "PageUp",
    "pgdn pgdown npage": "PageDown",
  }).flatMap(([spellings, base]) => spellings.split(" ").map((spelling) => [spelling, base] as const)),
]);

function parseKey(spelling: string): Key | undefined {
  let modifiers = 0;
  let rest = spelling;
  for (;;) {
    const prefix = /^(?:\^|([a-z]+)[-+])(?=.)/i.exec(rest);
    if (!prefix) break;
    const bit = modifierSpellings.get(prefix[1]?.toLowerCase() ?? "ctrl");
    if (!bit) return undefined;
    modifiers |= bit;
    rest = rest.slice(prefix[0].length);
  }
  const base = isCharacter(rest) ? rest : baseSpellings.get(rest.toLowerCase());
  if (base === undefined || /\p{Cc}/u.test(base)) return undefined;
  if (rest.toLowerCase() === "btab") modifiers |= Modifier.Shift;
  if (!(modifiers & Modifier.Ctrl)) modifiers |= shiftOf(base);
  return makeKey({ base, modifiers });
}

/** The canonical name of a key as people write it: `Ctrl-B`, `C-b`, `ctrl+b`, `^B`, `M-1`, `PgUp`. */
export function parseKeyName(spelling: string): string | undefined {
  return parseKey(spelling)?.name;
}

/** A press of a key, to send to a pane. Check what a user wrote with `parseKeyName` first. */
export function keyNamed(name: string): Key {
  const key = parseKey(name);
  if (!key) throw new Error(`No key is named ${JSON.stringify(name)}.`);
  return key;
}
