// The keys that are not characters, numbered as in https://sw.kovidgoyal.net/kitty/keyboard-protocol/.

/** A key is sent as `CSI number ; modifiers final`. */
export interface FunctionKey {
  readonly name: string;
  readonly number: number;
  readonly final: string;
}

interface KeypadKey {
  /** The main-keyboard key that does the same. */
  readonly twin: string;
  readonly number: number;
}

function numberedFrom(first: number, names: readonly string[]): FunctionKey[] {
  return names.map((name, index) => ({ name, number: first + index, final: "u" }));
}

function endingIn(final: string, numbers: Record<string, number>): FunctionKey[] {
  return Object.entries(numbers).map(([name, number]) => ({ name, number, final }));
}

const lettered = {
  Up: "A",
  Down: "B",
  Right: "C",
  Left: "D",
  Begin: "E",
  End: "F",
  Home: "H",
  F1: "P",
  F2: "Q",
  F4: "S",
};
const locks = numberedFrom(57358, ["CapsLock", "ScrollLock", "NumLock"]);
const held = ["Shift", "Ctrl", "Alt", "Super", "Hyper", "Meta"];
const modifiers = numberedFrom(57441, [
  ...held.map((name) => `Left${name}`),
  ...held.map((name) => `Right${name}`),
  "Level3Shift",
  "Level5Shift",
]);
const media = ["Play", "Pause", "PlayPause", "Reverse", "Stop", "FastForward", "Rewind", "Next", "Previous", "Record"];

export const functionKeys: readonly FunctionKey[] = [
  ...endingIn("u", { Tab: 9, Enter: 13, Esc: 27, Backspace: 127 }),
  ...Object.entries(lettered).map(([name, final]) => ({ name, number: 1, final })),
  ...endingIn("~", { Insert: 2, Delete: 3, PageUp: 5, PageDown: 6 }),
  ...endingIn("~", { F3: 13, F5: 15, F6: 17, F7: 18, F8: 19, F9: 20, F10: 21, F11: 23, F12: 24 }),
  ...locks,
  ...numberedFrom(57361, ["PrintScreen", "Pause", "Menu"]),
  ...numberedFrom(
    57376,
    Array.from({ length: 23 }, (_, index) => `F${13 + index}`),
  ),
  ...numberedFrom(57428, [...media.map((name) => `Media${name}`), "VolumeDown", "VolumeUp", "Mute"]),
  ...modifiers,
];

export const functionKeyNamed: ReadonlyMap<string, FunctionKey> = new Map(functionKeys.map((key) => [key.name, key]));

export const modifierKeyNames: ReadonlySet<string> = new Set([...locks, ...modifiers].map((key) => key.name));

const keypadMoves = ["Left", "Right", "Up", "Down", "PageUp", "PageDown", "Home", "End", "Insert", "Delete", "Begin"];

export const keypadKeys: readonly KeypadKey[] = [..."0123456789./*-+", "Enter", "=", ",", ...keypadMoves].map(
  (twin, index) => ({ twin, number: 57399 + index }),
);
