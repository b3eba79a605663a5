import { type Cells, partOfLine, usedWidth, wrapStarts } from "./cells.js";
import { type Size, sizeMax } from "./geometry.js";
import { PaneText } from "./pane-text.js";
import type { Scrollback } from "./scrollback.js";
import type { XtermInternals } from "./xterm-internals.js";

/**
 * Resizes a terminal and wraps its main screen anew. Rows that no longer fit go to the scrollback, and a full screen
 * that gains room takes rows back from it. xterm cannot do this itself, as it does not hold the scrollback.
 */
export function resizeAndReflow(internals: XtermInternals, scrollback: Scrollback, old: Size, size: Size): void {
  const cursor = internals.mainCursor;
  const cursorY = Math.min(cursor.y, old.rows - 1);
  let rowsUsed = old.rows;
  while (rowsUsed > cursorY + 1 && usedWidth(internals.mainRow(rowsUsed - 1)) === 0) rowsUsed--;
  const wasFull = rowsUsed === old.rows;

  const rowsToFill = size.rows * Math.ceil(size.cols / old.cols);
  const before = PaneText.of(scrollback.takeNewest(rowsToFill), mainRows(internals, rowsUsed), old.cols);
  const topBefore = Math.max(0, before.rowCount - rowsUsed);
  const after = before.atWidth(size.cols);
  const cursorAfter = after.pointOf(before.placeOf({ x: cursor.x, y: topBefore + cursorY }));
  const sameTop = wasFull ? 0 : after.pointOf(before.placeOf({ x: 0, y: topBefore })).y;
  const top = Math.min(Math.max(sameTop, after.rowCount - size.rows), cursorAfter.y);

  const topPlace = after.placeOf({ x: 0, y: top });
  for (let line = 0; line < topPlace.line; line++) pushLine(scrollback, before.line(line));
  if (topPlace.cell > 0) pushLine(scrollback, partOfLine(before.line(topPlace.line), 0, topPlace.cell, topPlace.cell));
  internals.resize(size, (y) => after.row(top + y), { x: Math.min(cursorAfter.x, size.cols), y: cursorAfter.y - top });
}

/** In as few rows as possible: wrapped to a narrow pane, the same text would push older lines out. */
function pushLine(scrollback: Scrollback, line: Cells): void {
  if (line.width <= sizeMax.cols) scrollback.push(line);
  else {
    const starts = wrapStarts(line, sizeMax.cols);
    for (const [index, start] of starts.entries())
      scrollback.push(partOfLine(line, start, starts[index + 1], sizeMax.cols));
  }
}

function* mainRows(internals: XtermInternals, count: number): Iterable<Cells> {
  for (let y = 0; y < count; y++) yield internals.mainRow(y);
}
