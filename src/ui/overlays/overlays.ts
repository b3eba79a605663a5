// A box over the panes that takes the keys until it closes. One is open at a time.
import type { Row } from "../../../panes/cells.js";
import { type Cursor, cursorAt, type Frame, hiddenCursor } from "../../../panes/frame.js";
import type { Point, Size } from "../../../panes/geometry.js";
import { type Box, Canvas } from "../canvas.js";
import { bold, colours, dim, fit, type Line, lineWidth, plain } from "../spans.js";
import type { Typing } from "../tile.js";

export interface Overlay {
  readonly title: string;
  /** The keys that work, for the bottom border, with ` · ` between them. */
  readonly hint: string;
  /** At the bottom it leaves the panes readable, as a search needs. */
  readonly isLow?: boolean;
  /** It takes all of the screen but the status line, and stays in sight behind one that is opened over it. */
  readonly isFull?: boolean;
  /** It comes back when an overlay that was opened over it closes. */
  readonly isLasting?: boolean;
  view(room: Size): { readonly lines: readonly Line[]; readonly cursor?: Point };
  input(typing: Typing): void;
  scroll?(rows: number): void;
  /** It has been closed, or another has taken its place. */
  closed?(): void;
}

const widthMax = 84;

export class Overlays {
  current: Overlay | undefined;
  private covered: Overlay | undefined;
  private parts: { canvas: Canvas; body: Box; title: Box; hint: Box } | undefined;
  private drawn: { frame: Frame; at: Point; rows: Row[]; cursor: Cursor; behind: Row[] } | undefined;

  constructor(private readonly repaint: () => void) {}

  open(overlay: Overlay): void {
    if (this.current?.isLasting) this.covered = this.current;
    else this.current?.closed?.();
    this.current = overlay;
    this.changed();
  }

  /** Does nothing if another overlay has taken its place. */
  close(overlay = this.current): void {
    if (overlay === this.covered) this.covered = undefined;
    if (overlay === this.current) {
      [this.current, this.covered] = [this.covered, undefined];
      overlay?.closed?.();
    }
    this.changed();
  }

  changed(): void {
    this.drawn = undefined;
    this.repaint();
  }

  input(typing: Typing): void {
    if (typing.type === "key" && (typing.name === "Esc" || typing.name === "Ctrl-c")) this.close();
    else this.current?.input(typing);
    this.changed();
  }

  wheel(rows: number): void {
    if (rows === 0) return;
    this.current?.scroll?.(rows);
    this.changed();
  }

  /** Returns the cursor, or undefined if no overlay is open. */
  paint(frame: Frame): Cursor | undefined {
    if (!this.current) return undefined;
    if (this.drawn?.frame !== frame) {
      const behind = this.covered?.isFull ? this.draw(this.covered, frame.size).rows : [];
      this.drawn = { frame, behind, ...this.draw(this.current, frame.size) };
    }
    const { at, rows, cursor, behind } = this.drawn;
    for (const [y, row] of behind.entries()) frame.draw(0, y, row.width, row);
    for (const [y, row] of rows.entries()) frame.draw(at.x, at.y + y, row.width, row);
    return cursor;
  }

  private draw(overlay: Overlay, screen: Size): { at: Point; rows: Row[]; cursor: Cursor } {
    this.parts ??= makeParts();
    const { canvas, body, title, hint } = this.parts;
    const cols = overlay.isFull ? screen.cols : Math.min(widthMax, screen.cols);
    const room = { cols: cols - 4, rows: screen.rows - 3 };
    const view = overlay.view(room);
    const lines = view.lines.slice(0, room.rows);
    const size = { cols, rows: (overlay.isFull ? room.rows : lines.length) + 2 };
    const spare = screen.rows - 1 - size.rows;
    const at = { x: (screen.cols - cols) >> 1, y: overlay.isLow ? spare : Math.min(spare, screen.rows >> 2) };
    const rows = canvas.draw(size, () => {
      canvas.write(
        body,
        lines.map((line) => fit(line, room.cols)),
      );
      for (const [box, span] of [
        [title, bold(overlay.title)],
        [hint, dim(hintFor(overlay, room.cols - 2))],
      ] as const) {
        const label = [plain(" "), ...fit([span], room.cols - 2), plain(" ")];
        box.width = lineWidth(label);
        canvas.write(box, [label]);
      }
    });
    const cursor = view.cursor ? cursorAt({ x: at.x + 2 + view.cursor.x, y: at.y + 1 + view.cursor.y }) : hiddenCursor;
    return { at, rows, cursor };
  }
}

/** A narrow box loses whole keys from the middle. The first says how to go on, and the last how to leave. */
function hintFor({ hint }: Overlay, width: number): string {
  const keys = hint.split(" · ");
  while (keys.length > 2 && keys.join(" · ").length > width) keys.splice(-2, 1);
  return keys.join(" · ");
}

function makeParts(): NonNullable<Overlays["parts"]> {
  const canvas = new Canvas();
  const style = { border: { fg: colours.green } };
  return {
    canvas,
    body: canvas.box({ top: 0, left: 0, right: 0, bottom: 0, border: "line", padding: { left: 1, right: 1 }, style }),
    title: canvas.box({ top: 0, left: 2, height: 1 }),
    hint: canvas.box({ bottom: 0, right: 2, height: 1 }),
  };
}
