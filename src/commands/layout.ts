// Where panes are, and which one has the focus.
import * as z from "zod";
import { layoutPresets } from "../../panes/layout-presets.js";
import { defaultLayout } from "../settings/team.js";
import { checkedName } from "../shared/names.js";
import { defineCommand, forOperator } from "./command.js";
import { direction, flag, nothing, pane, paneOrFocused } from "./fields.js";

const focus = defineCommand({
  ...forOperator,
  name: "focus",
  summary: "Move the focus to a pane, or to `console`.",
  positional: "[pane]",
  input: z.strictObject({
    pane: pane.optional(),
    toward: direction.optional().meta({ description: "The pane on that side.", value: "SIDE" }),
    next: flag("The next pane in the window."),
    last: flag("The pane that had the focus before."),
  }),
  run({ ui }, { pane, toward, next, last }) {
    const { workspace } = ui;
    const { window } = workspace;
    const relative = toward
      ? window.neighbour(toward)
      : next
        ? window.after(window.focused, 1)
        : last
          ? window.lastFocused
          : undefined;
    workspace.focus(relative ?? workspace.tileFor(pane));
    return { pane: workspace.focused.name };
  },
});

const zoom = defineCommand({
  ...forOperator,
  name: "zoom",
  summary: "Let a pane fill its window, or bring the others back.",
  positional: "[pane]",
  input: z.strictObject({ pane: paneOrFocused }),
  run: ({ ui }, { pane }) => ({ isZoomed: ui.workspace.zoom(ui.workspace.tileFor(pane)) }),
});

const resize = defineCommand({
  ...forOperator,
  name: "resize",
  summary: "Move a pane's edge.",
  positional: "<toward> [cells]",
  input: z.strictObject({ toward: direction, cells: z.int().min(1).max(1000).default(1), pane: paneOrFocused }),
  run({ ui: { workspace } }, { pane, toward, cells }) {
    const tile = workspace.tileFor(pane);
    workspace.change(workspace.windowOf(tile), (window) => window.moveEdge(tile, toward, cells));
  },
});

const swap = defineCommand({
  ...forOperator,
  name: "swap",
  summary: "Let two panes change places.",
  positional: "[pane] [other]",
  input: z.strictObject({
    pane: paneOrFocused,
    other: pane.optional().meta({ description: "Default: the next one in its window." }),
    previous: flag("Swap with the one before it."),
  }),
  run({ ui: { workspace } }, { pane, other, previous }) {
    const tile = workspace.tileFor(pane);
    workspace.swap(tile, other ? workspace.tileFor(other) : workspace.windowOf(tile).after(tile, previous ? -1 : 1));
  },
});

const layoutSet = defineCommand({
  ...forOperator,
  name: "layout set",
  summary: "Arrange the window's panes by a preset. The console stays at the side.",
  positional: "[preset]",
  input: z.strictObject({ preset: z.enum(layoutPresets).optional().meta({ description: "Default: the next." }) }),
  run({ ui: { workspace } }, { preset }) {
    workspace.change(workspace.window, (window) => window.usePreset(preset));
    return { preset: workspace.window.preset };
  },
  show: ({ preset }) => `Layout: ${preset}`,
});

const layoutSave = defineCommand({
  ...forOperator,
  name: "layout save",
  summary: "Write the room's panes and windows into the project's agentmux.toml. The rest of the file stays as it is.",
  positional: "[name]",
  input: z.strictObject({
    name: z.string().optional().meta({ description: "For `up --layout NAME`. Default: the one that `up` starts." }),
  }),
  run: ({ server }, { name = defaultLayout }) => server.layouts.save(checkedName(name)),
  show: ({ file, layout, isTrusted, notes }) =>
    [
      `Saved the layout ${layout} in ${file}.`,
      ...notes,
      ...(isTrusted ? [] : ["The file was not trusted, and still is not. Read it, then run: agentmux trust"]),
    ].join("\n"),
});

const toggleConsole = defineCommand({
  ...forOperator,
  name: "console",
  summary: "Hide the console, or show it in this window.",
  input: nothing,
  run: ({ ui }) => ({ isShown: ui.workspace.toggleConsole() }),
});

export const layoutCommands = [focus, zoom, resize, swap, layoutSet, layoutSave, toggleConsole];
