import type { Terminal } from "@xterm/headless";
import { type Cells, usedWidth } from "./cells.js";
import type { Size } from "./geometry.js";
import { PaneText } from "./pane-text.js";
import type { Scrollback } from "./scrollback.js";
import type { XtermInternals } from "./xterm-internals.js";

/**
 * Resizes a terminal and wraps its main screen anew. Rows that no longer fit go to the scrollback, and a full screen
 * that gains room takes rows back from it. xterm cannot do this itself, as it does not hold the scrollback.
 */
export function resizeAndReflow(
  terminal: Terminal,
  internals: XtermInternals,
  scrollback: Scrollback,
  size: Size,
): void {
  const cursor = internals.mainCursor;
  const cursorY = Math.min(cursor.y, terminal.rows - 1);
  let rowsUsed = terminal.rows;
  while (rowsUsed > cursorY + 1 && usedWidth(internals.mainRow(rowsUsed - 1)) === 0) rowsUsed--;
  const wasFull = rowsUsed === terminal.rows;

  const rowsToFill = size.rows * Math.ceil(size.cols / terminal.cols);
  const before = PaneText.of(scrollback.takeNewest(rowsToFill), mainRows(internals, rowsUsed), terminal.cols);
  const topBefore = Math.max(0, before.rowCount - rowsUsed);
  const after = before.atWidth(size.cols);
  const cursorAfter = after.pointOf(before.placeOf({ x: cursor.x, y: topBefore + cursorY }));
  const sameTop = wasFull ? 0 : after.pointOf(before.placeOf({ x: 0, y: topBefore })).y;
  const top = Math.min(Math.max(sameTop, after.rowCount - size.rows), cursorAfter.y);

  terminal.resize(size.cols, size.rows);
  for (let y = 0; y < top; y++) scrollback.push(after.row(y));
  internals.replaceMainScreen((y) => after.row(top + y), {
    x: Math.min(cursorAfter.x, size.cols),
    y: cursorAfter.y - top,
  });
}

function* mainRows(internals: XtermInternals, count: number): Iterable<Cells> {
  for (let y = 0; y < count; y++) yield internals.mainRow(y);
}
