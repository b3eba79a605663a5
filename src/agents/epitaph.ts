// What a pane says when its program has failed: its name does not say what it ran, and a program may fail without a word.
import type { Pane } from "../../panes/pane.js";
import { oneLine } from "../shared/text.js";
import type { Seat } from "./seat.js";

const faint = (text: string): string => `\x1b[0;2m${text}\x1b[0m`;

/** Moves the cursor there: a full-screen program dies with it in their middle. */
export function belowLastWords(pane: Pane): string {
  const { rows, cursor } = pane.emulator.screen();
  return `\r${"\n".repeat(Math.max(0, rows.findLastIndex(Boolean) - cursor.y) + 1)}`;
}

export function epitaph({ name, occupant, pane }: Seat, code: number, wasResuming: boolean): string {
  const ran =
    occupant.kind === "agent" ? occupant.program : occupant.kind === "command" ? occupant.command : "The shell";
  const hint = `\r\n${faint(`If it cannot resume its conversation, start a new one: respawn ${name} --fresh`)}`;
  return `${belowLastWords(pane)}${faint(`${oneLine(ran)} exited with code ${code}`)}${wasResuming ? hint : ""}`;
}
