import { table } from "../shared/text.js";
import { defineCommand, forOperator } from "./command.js";
import { nothing } from "./fields.js";

/** For the commands whose names do not say enough to someone new. */
const keyNotes: Partial<Record<string, string>> = {
  compose: "message the focused agent",
  "hand-over": "pass the stick",
  attend: "go to whoever needs you, and back",
  "diff-view": "read what the last turn changed",
  wake: "send a held wake now",
  console: "hide or show it",
  "window move": "the pane, to a new window",
  "layout set": "the next preset",
  "copy-mode": "scroll, search and copy",
  prompt: "type a command",
  switch: "to the next room",
};

function readable(line: string): string {
  const [, asked] = /^confirm '[^']*' '?(.*?)'?$/.exec(line) ?? [];
  const plain = asked ?? line.replace(/^prompt --for '?(.*?)'?$/, "$1 …");
  const notes = [keyNotes[plain], asked && "asks first"].filter(Boolean);
  return notes.length > 0 ? `${plain} (${notes.join("; ")})` : plain;
}

/** Keys that differ only in a digit, which they pass on, make one row. */
function withRunsFolded(rows: readonly (readonly [key: string, line: string])[]): string[][] {
  const runs = new Map<string, (readonly [string, string])[]>();
  for (const row of rows) {
    const [key, line] = row;
    const passesDigit = /\d$/.test(key) && line.endsWith(` ${key.at(-1)}`);
    const id = passesDigit ? `${key.slice(0, -1)}\n${line.slice(0, -1)}` : key;
    runs.set(id, [...(runs.get(id) ?? []), row]);
  }
  return [...runs.values()].map((run) => {
    const [key, line] = run[0]!;
    return run.length === 1 ? [key, line] : [`${key}…${run.at(-1)![0].at(-1)}`, `${line.slice(0, -1)}N`];
  });
}

export const keys = defineCommand({
  ...forOperator,
  name: "keys",
  summary: "List the key bindings in force.",
  input: nothing,
  run({ ui: { keymap } }) {
    const prefixed = Object.entries(keymap.prefixed).map(([key, line]) => ({ key: `${keymap.prefix} ${key}`, line }));
    const digitsLast = prefixed.sort((a, b) => Number(/ \d$/.test(a.key)) - Number(/ \d$/.test(b.key)));
    return {
      prefix: keymap.prefix,
      bindings: [...digitsLast, ...Object.entries(keymap.root).map(([key, line]) => ({ key, line }))],
    };
  },
  show({ prefix, bindings }) {
    const rows = bindings.map(({ key, line }) => [key, readable(line)] as const);
    return table([...withRunsFolded(rows), [`${prefix} ${prefix}`, `(sends ${prefix} to the pane)`]]);
  },
});
