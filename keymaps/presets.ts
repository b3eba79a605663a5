// Key bindings as data: a key's name, and the command line that it runs.

export type Bindings = Readonly<Record<string, string>>;

export interface Keymap {
  readonly prefix: string;
  /** After the prefix. */
  readonly prefixed: Bindings;
  /** Without it. */
  readonly root: Bindings;
}

const digits = (from: number, binding: (digit: number) => [string, string]): Bindings =>
  Object.fromEntries(Array.from({ length: 10 - from }, (_, index) => binding(from + index)));

const arrows = (modifier: string, line: (direction: string) => string): Bindings =>
  Object.fromEntries(["Left", "Right", "Up", "Down"].map((arrow) => [modifier + arrow, line(arrow.toLowerCase())]));

const room: Bindings = {
  m: "compose",
  h: "hand-over",
  H: "stick next",
  t: "confirm 'Take the stick?' 'stick take'",
  a: "attend",
  g: "diff-view",
  "/": "search",
  b: "board",
  M: "members",
  "#": "channels",
  W: "wake",
  C: "console",
  R: "confirm 'Restart this pane?' respawn",
};

const tmux: Bindings = {
  d: "detach",
  ...room,
  z: "zoom",
  o: "focus --next",
  ";": "focus --last",
  q: "choose pane",
  ...arrows("", (direction) => `focus --toward ${direction}`),
  "%": "split --toward right",
  '"': "split --toward down",
  x: "confirm 'Close this pane?' close",
  ...arrows("Ctrl-", (direction) => `resize ${direction} 1`),
  ...arrows("Alt-", (direction) => `resize ${direction} 5`),
  "{": "swap --previous",
  "}": "swap",
  "!": "window move",
  Space: "layout set",
  "Alt-1": "layout set even-horizontal",
  "Alt-2": "layout set even-vertical",
  "Alt-3": "layout set main-horizontal",
  "Alt-4": "layout set main-vertical",
  "Alt-5": "layout set tiled",
  c: "window new",
  n: "window next",
  p: "window previous",
  l: "window last",
  ...digits(0, (digit) => [`${digit}`, `window select ${digit}`]),
  "'": "prompt --for 'window select'",
  w: "choose window",
  s: "choose room",
  "(": "switch --previous",
  ")": "switch",
  ",": "prompt --for 'window rename'",
  ".": "prompt --for rename",
  "&": "confirm 'Close this window and its panes?' 'window close'",
  "[": "copy-mode",
  PageUp: "copy-mode --page-up",
  "]": "paste",
  r: "redraw",
  ":": "prompt",
  "?": "keys",
};

const screen: Bindings = {
  ...tmux,
  "Ctrl-d": "detach",
  "Ctrl-c": "window new",
  "Ctrl-n": "window next",
  Space: "window next",
  "Ctrl-p": "window previous",
  Backspace: "window previous",
  '"': "choose window",
  A: tmux[","]!,
  k: tmux["&"]!,
  S: "split --toward down",
  "|": "split --toward right",
  Tab: "focus --next",
  X: tmux.x!,
  Esc: "copy-mode",
};

const root: Bindings = { "Alt-0": "focus console", ...digits(1, (digit) => [`Alt-${digit}`, `focus ${digit}`]) };

export const keymaps = {
  default: { prefix: "Ctrl-\\", prefixed: tmux, root },
  tmux: { prefix: "Ctrl-b", prefixed: tmux, root },
  screen: { prefix: "Ctrl-a", prefixed: screen, root },
} satisfies Record<string, Keymap>;

/** Whether a binding works again without the prefix. Of those that move the focus only arrows do: a letter may be typing. */
export function repeats(key: string, line = ""): boolean {
  return line.startsWith("resize") || (/^(Left|Right|Up|Down)$/.test(key) && line.startsWith("focus "));
}
