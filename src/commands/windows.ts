import * as z from "zod";
import { oneLine, table } from "../shared/text.js";
import { defineCommand, forOperator } from "./command.js";
import { background, direction, nothing, paneOrFocused, text } from "./fields.js";

const windowNameMax = 32;
const window = z.string().meta({ description: "A window's number or name.", value: "WINDOW" });
const name = z.string().min(1).max(windowNameMax);

const windowNew = defineCommand({
  ...forOperator,
  name: "window new",
  summary: "Open a window with a shell, or a command, in it.",
  positional: "[name]",
  input: z.strictObject({ name: name.optional(), cmd: text("COMMAND", "Run this and not a shell."), background }),
  async run({ ui }, { name, cmd, background }) {
    const seat = await ui.opener.inWindow(name && oneLine(name), cmd, background);
    return { window: ui.workspace.windowOf(ui.workspace.tileFor(seat.name)).number, pane: seat.name };
  },
});

const windowSelect = defineCommand({
  ...forOperator,
  name: "window select",
  summary: "Go to a window.",
  positional: "<window>",
  input: z.strictObject({ window }),
  run: ({ ui: { workspace } }, { window }) => workspace.select(workspace.windowFor(window)),
});

const stepping = (word: string, step: 1 | -1) =>
  defineCommand({
    ...forOperator,
    name: `window ${word}`,
    summary: `Go to the ${word} window.`,
    input: nothing,
    run: ({ ui: { workspace } }) => workspace.select(workspace.windowAfter(step)),
  });
const windowNext = stepping("next", 1);
const windowPrevious = stepping("previous", -1);

const windowLast = defineCommand({
  ...forOperator,
  name: "window last",
  summary: "Go back to the window shown before.",
  input: nothing,
  run: ({ ui: { workspace } }) => workspace.select(workspace.lastWindow),
});

const windowRename = defineCommand({
  ...forOperator,
  name: "window rename",
  summary: "Name a window.",
  positional: "<name...>",
  input: z.strictObject({ name, window: window.optional() }),
  run({ ui: { workspace } }, { name, window }) {
    workspace.change(workspace.windowFor(window), (named) => named.rename(oneLine(name)));
  },
});

const windowSwap = defineCommand({
  ...forOperator,
  name: "window swap",
  summary: "Let two windows change numbers, or give one a number that is free.",
  positional: "<target>",
  input: z.strictObject({ target: window, window: window.optional() }),
  run({ ui: { workspace } }, { target, window }) {
    const number = /^\d{1,3}$/.test(target) ? Number(target) : workspace.windowFor(target).number;
    workspace.renumber(workspace.windowFor(window), number);
  },
});

const windowMove = defineCommand({
  ...forOperator,
  name: "window move",
  summary: "Move a pane to another window.",
  positional: "[window]",
  input: z.strictObject({
    window: window.optional().meta({ description: "Default: a new one." }),
    pane: paneOrFocused,
    toward: direction.optional().meta({ description: "Put it on this side of the focused pane there.", value: "SIDE" }),
  }),
  run({ ui: { workspace } }, { pane, window, toward }) {
    workspace.move(workspace.tileFor(pane), window === undefined ? undefined : workspace.windowFor(window), toward);
  },
});

const windowClose = defineCommand({
  ...forOperator,
  name: "window close",
  summary: "Close a window and end the programs in its panes.",
  positional: "[window]",
  input: z.strictObject({ window: window.optional() }),
  async run({ ui }, { window }) {
    const { tiles } = ui.workspace.windowFor(window);
    const isLast = ui.workspace.windows.length === 1;
    await Promise.all(tiles.filter((tile) => tile.seat || !isLast).map((tile) => ui.opener.close(tile)));
  },
});

const windowList = defineCommand({
  ...forOperator,
  name: "window list",
  summary: "List the windows, with each pane's place and size.",
  input: nothing,
  run: ({ ui: { workspace } }) => ({
    windows: workspace.windows.map((each) => ({
      number: each.number,
      name: each.name,
      isCurrent: each === workspace.window,
      isZoomed: each.isZoomed,
      panes: each.tiles.map((tile) => ({ name: tile.name, isFocused: tile === each.focused, ...each.contentOf(tile) })),
    })),
  }),
  show: ({ windows }) =>
    table(
      windows.map(({ number, name, isCurrent, panes }) => [
        `${number}${isCurrent ? "*" : ""}`,
        name,
        panes.map((pane) => pane.name).join(" "),
      ]),
    ),
});

export const windowCommands = [
  windowNew,
  windowSelect,
  windowNext,
  windowPrevious,
  windowLast,
  windowRename,
  windowSwap,
  windowMove,
  windowClose,
  windowList,
];
