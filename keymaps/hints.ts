// What the status line says about keys.
import { type Bindings, keymaps } from "./presets.js";

const { prefixed } = keymaps.default;

/** For tmux's keys that have no binding here: the command line that comes nearest. */
export const nearest: Bindings = {
  L: "choose room",
  f: "choose window",
  i: "choose pane",
  E: "layout set",
  "Alt-6": "layout set",
  "Alt-7": "layout set",
  "Ctrl-o": "swap",
  "Alt-o": "swap --previous",
  "Alt-n": "attend",
  "Alt-p": "attend",
  "=": "paste",
  "Ctrl-z": "detach",
  D: "detach --others",
};

/** What the hint line offers after the prefix, most wanted first: a word, and the command line that it stands for. */
export const hints: readonly (readonly [string, string])[] = [
  ["all keys", "keys"],
  ["detach", "detach"],
  ["message", "compose"],
  ["hand over", "hand-over"],
  ["take", prefixed.t!],
  ["needs you", "attend"],
  ["diff", "diff-view"],
  ["zoom", "zoom"],
  ["search", "search"],
  ["next pane", "focus --next"],
  ["split", "split --toward right"],
  ["close", prefixed.x!],
  ["window", "window new"],
  ["scroll", "copy-mode"],
  ["command", "prompt"],
];

export const copyHints = {
  vi: { q: "leave", v: "select", y: "copy", "?": "search up", n: "again", "@": "send to an agent" },
  emacs: {
    q: "leave",
    "Ctrl-Space": "select",
    "Alt-w": "copy",
    "Ctrl-r": "search up",
    n: "again",
    "@": "send to an agent",
  },
};
