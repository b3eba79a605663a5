// Commands for the person at the terminal: copy mode, overlays and the list of keys.

import * as z from "zod";
import { Refusal } from "../shared/refusal.js";
import { runningRooms } from "../shared/socket/connection.js";
import { table } from "../shared/text.js";
import { atTerminal, defineCommand, forOperator } from "./command.js";
import { flag, nothing, paneOrFocused, text } from "./fields.js";

const copyMode = defineCommand({
  ...forOperator,
  name: "copy-mode",
  summary: "Freeze a pane to scroll, search and copy, with vi or emacs keys. `@` sends the selection to an agent.",
  positional: "[pane]",
  input: z.strictObject({ pane: paneOrFocused, page_up: flag("Scroll up a page at once.") }),
  run({ ui }, { pane, page_up }) {
    const session = ui.copying.enter(ui.workspace.tileFor(pane));
    if (page_up) session.mode.perform("page-up");
  },
});

const paste = defineCommand({
  ...forOperator,
  name: "paste",
  summary: "Paste what was copied last.",
  positional: "[pane]",
  input: z.strictObject({ pane: paneOrFocused }),
  run({ ui }, { pane }) {
    if (!ui.copying.copied)
      throw new Refusal("Nothing has been copied. Select text with the mouse or in copy-mode first.");
    ui.workspace.tileFor(pane).input({ type: "paste", text: ui.copying.copied });
  },
});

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

const keys = defineCommand({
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

const prompt = defineCommand({
  ...atTerminal,
  name: "prompt",
  summary: "Open the command prompt.",
  positional: "[text]",
  input: z.strictObject({
    text: z.string().default("").meta({ description: "What it starts with." }),
    for: text("LINE", "Ask only for the last word of this command line."),
  }),
  run: ({ ui }, { text, for: line }) => (line ? ui.dialogs.lastWordOf(line, text) : ui.dialogs.command(text)),
});

const confirm = defineCommand({
  ...atTerminal,
  name: "confirm",
  summary: "Ask a question, and run a command line on yes.",
  positional: "<question> <line>",
  input: z.strictObject({ question: z.string(), line: z.string() }),
  run: ({ ui }, { question, line }) => ui.dialogs.confirm(question, line),
});

const compose = defineCommand({
  ...atTerminal,
  name: "compose",
  summary: "Write a message to the focused agent.",
  input: nothing,
  run: ({ ui }) => ui.dialogs.message(),
});

const diffView = defineCommand({
  ...atTerminal,
  name: "diff-view",
  summary: "Read the turns of the focused pane's checkout, and send a hunk to an agent with a comment.",
  input: nothing,
  run: ({ ui }) => ui.dialogs.diff(),
});

const handOver = defineCommand({
  ...atTerminal,
  name: "hand-over",
  summary: "Choose who gets the stick, and say what they should do.",
  input: nothing,
  run: ({ ui }) => ui.dialogs.handOver(),
});

const choose = defineCommand({
  ...atTerminal,
  name: "choose",
  summary: "Pick a pane, a window or another of your rooms, from a list.",
  positional: "<what>",
  input: z.strictObject({ what: z.enum(["pane", "window", "room"]) }),
  async run({ ui }, { what }) {
    if (what === "pane") ui.dialogs.panes();
    else if (what === "window") ui.dialogs.windows();
    else ui.dialogs.rooms(await runningRooms());
  },
});

const switchRoom = defineCommand({
  ...atTerminal,
  name: "switch",
  summary: "Move this terminal to another running room.",
  positional: "[name]",
  input: z.strictObject({
    name: z.string().optional().meta({ description: "Default: the next one." }),
    previous: flag("The one before this room."),
  }),
  async run({ ui, viewer }, { name, previous }) {
    const rooms = (await runningRooms()).map(({ room }) => room);
    if (!name && rooms.length < 2) throw new Refusal("No other room is running.");
    const chosen = name ?? rooms.at((rooms.indexOf(ui.roomName) + (previous ? -1 : 1)) % rooms.length)!;
    if (!rooms.includes(chosen)) throw new Refusal("No room of that name is running. Pick one with: choose room");
    ui.detach(viewer, { next: ["attach", "-r", chosen] });
  },
});

const redraw = defineCommand({
  ...atTerminal,
  name: "redraw",
  summary: "Paint the whole screen again.",
  input: nothing,
  run({ ui, viewer }) {
    viewer.startOver();
    ui.painter.allChanged();
  },
});

export const screenCommands = [
  copyMode,
  diffView,
  paste,
  compose,
  handOver,
  prompt,
  confirm,
  choose,
  switchRoom,
  redraw,
  keys,
];
