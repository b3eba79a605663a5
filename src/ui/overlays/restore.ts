// The offer to bring a room's panes back, and the report of how that went.
import { basename } from "node:path";
import type { SavedPane, SavedRoom } from "../../recovery/saved-room.js";
import type { Restored } from "../../shared/socket/status.js";
import { counted, oneLine } from "../../shared/text.js";
import { card } from "../console/shapes.js";
import { bold, colours, dim, type Line, labelled, plain, wrap } from "../spans.js";
import type { Ui } from "../ui.js";
import type { Overlay } from "./overlays.js";
import { nameOf } from "./widgets.js";

interface Answers {
  restore(isFresh: boolean): void;
  closed(): void;
}

export function restoreOverlay(saved: SavedRoom, { restore, closed }: Answers): Overlay {
  const width = Math.max(...saved.panes.map(({ name }) => name.length)) + 2;
  const ended = saved.isDown ? "When it went down, this room had" : "This room was cut off, and had";
  const had = `${ended} ${counted(saved.panes.length, "pane")} in ${counted(saved.windows.length, "window")}.`;
  return {
    title: "Restore this room?",
    hint: "Enter restores · f with new conversations · Esc starts anew",
    isLasting: true,
    closed,
    input(typing) {
      if (["Enter", "y", "f"].includes(nameOf(typing))) restore(nameOf(typing) === "f");
    },
    view({ cols, rows }) {
      const heading = wrap([plain(`${had}\n`)], cols);
      const lines = saved.panes.map((pane): Line => [bold(pane.name.padEnd(width)), dim(about(pane, saved.cwd))]);
      const spare = Math.max(1, rows - heading.length);
      const rest: Line = [dim(`and ${lines.length - spare + 1} more`)];
      return { lines: [...heading, ...(lines.length > spare ? [...lines.slice(0, spare - 1), rest] : lines)] };
    },
  };
}

function about(pane: SavedPane, home: string): string {
  const where = pane.cwd === home ? "" : ` in ${basename(pane.cwd)}`;
  if (pane.kind === "shell") return oneLine(`a shell${where}`);
  if (pane.kind === "command") return oneLine(`waits for Enter${where}: ${pane.command}`);
  const conversation = pane.conversation ? "with its conversation" : "no conversation to resume";
  return oneLine(`${[pane.provider, ...(pane.args ?? [])].join(" ")}${where}, ${conversation}`);
}

export function showProblem(ui: Ui, problem: string): void {
  if (!ui.hasConsole) return ui.tell(problem, true);
  ui.console.transcript.note((width) => [[], ...wrap([plain(oneLine(problem, 1000), colours.yellow)], width)]);
}

export function showRestored(ui: Ui, restored: readonly Restored[]): void {
  if (!ui.hasConsole) return;
  const labelWidth = Math.max(...restored.map(({ name }) => name.length)) + 1;
  ui.console.transcript.note((width) => {
    const body = restored.flatMap(({ name, outcome, text }) => {
      const words = plain(oneLine(text, 1000), outcome === "waiting" ? colours.yellow : undefined);
      return labelled(bold(name.padEnd(labelWidth)), [words], width - 4);
    });
    return card([[bold("Restored")]], body, width);
  });
}
