import { type Cells, Row } from "./cells.js";
import type { Point, Size } from "./geometry.js";

export interface Cursor extends Point {
  readonly isVisible: boolean;
  /** As in DECSCUSR; 0 is the terminal's own. */
  readonly shape: number;
  /** As in OSC 12; empty for the terminal's own. */
  readonly colour: string;
}

export const hiddenCursor: Cursor = { x: 0, y: 0, isVisible: false, shape: 0, colour: "" };

export function cursorAt({ x, y }: Point): Cursor {
  return { ...hiddenCursor, x, y, isVisible: true };
}

/** The whole picture, as every attached terminal should show it. */
export class Frame {
  readonly rows: readonly Row[];
  /** Rises with each write to a row, so that a terminal that skipped frames knows what to look at. */
  readonly versions: Uint32Array;
  cursor = hiddenCursor;

  constructor(readonly size: Size) {
    this.rows = Array.from({ length: size.rows }, () => new Row(size.cols));
    this.versions = new Uint32Array(size.rows).fill(1);
  }

  /** Copies `width` cells to a place. What falls outside the frame is left out. */
  draw(x: number, y: number, wantedWidth: number, source: Cells, isInverted = false): void {
    const row = this.rows[y];
    if (!row || x < 0) return;
    const width = Math.min(wantedWidth, row.width - x);
    // Programs draw much of their screen again as it was.
    if (!isInverted && row.holds(x, width, source)) return;
    row.copy(x, width, source);
    if (isInverted) row.invert(x, x + width);
    this.versions[y]!++;
  }
}
