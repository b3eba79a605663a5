// Commands for the person at the terminal: copy mode, overlays and the list of keys.

import * as z from "zod";
import { Refusal } from "../shared/refusal.js";
import { runningRooms } from "../shared/socket/connection.js";
import { atTerminal, defineCommand, forOperator } from "./command.js";
import { flag, nothing, paneOrFocused, text } from "./fields.js";
import { keys } from "./keys.js";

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
