import { type Cells, type Row, textAt, textOf } from "./cells.js";
import { type CopyLines, characterEnd, characterStart, comparePlaces } from "./copy-lines.js";
import type { PaneText, Place } from "./pane-text.js";

export type SelectionUnit = "character" | "word" | "line" | "rectangle";

/** Of a line in text that was wrapped and framed before it got here: the cells that are its own, and whether it only wrapped. */
export interface Flow {
  readonly from: number;
  readonly to: number;
  readonly continues: boolean;
}

/** The text between two places, both included, widened to whole units. */
export class CopySelection {
  private readonly first: Place;
  private readonly last: Place;
  /** Of a rectangle, which is the one selection made of rows and not of lines. */
  private readonly box: { left: number; right: number; top: number; bottom: number } | undefined;

  constructor(
    private readonly text: PaneText,
    private readonly lines: CopyLines,
    ends: readonly [Place, Place],
    unit: SelectionUnit,
    private readonly flows: readonly Flow[],
  ) {
    const [first, last] = comparePlaces(...ends) <= 0 ? ends : [ends[1], ends[0]];
    this.first = unit === "word" ? lines.wordEdge(first, -1, "word") : first;
    this.last = unit === "word" ? lines.wordEdge(last, 1, "word") : last;
    if (unit === "line") {
      let [top, bottom] = [first.line, last.line];
      while (top > 0 && flows[top]?.continues) top--;
      while (flows[bottom + 1]?.continues) bottom++;
      this.first = { line: top, cell: 0 };
      this.last = { line: bottom, cell: Number.POSITIVE_INFINITY };
    } else if (unit === "rectangle") {
      const [a, b] = [text.pointOf(first), text.pointOf(last)];
      const right = Math.max(characterEnd(text.row(a.y), a.x), characterEnd(text.row(b.y), b.x));
      this.box = { left: Math.min(a.x, b.x), right, top: a.y, bottom: b.y };
    }
  }

  /** Inverts what is selected of row `y` of the text. */
  highlight(row: Row, y: number): void {
    const { box } = this;
    if (box) {
      if (y >= box.top && y <= box.bottom) row.invert(...wholeCharacters(row, box.left, box.right));
      return;
    }
    const { line, cell } = this.text.placeOf({ x: 0, y });
    if (line < this.first.line || line > this.last.line) return;
    const [from, to] = this.cellsOf(line);
    row.invert(...wholeCharacters(row, from - cell, to - cell));
  }

  toString(): string {
    const { box } = this;
    const parts: string[] = [];
    if (box) {
      for (let y = box.top; y <= box.bottom; y++) parts.push(trimmedText(this.text.row(y), box.left, box.right));
    } else {
      for (let { line } = this.first; line <= this.last.line; line++) {
        const { cells } = this.lines.read(line);
        const goesOn = line < this.last.line && this.flows[line + 1]?.continues;
        const [from, to] = this.cellsOf(line);
        const part = goesOn ? textOf(cells, ...wholeCharacters(cells, from, to)) : trimmedText(cells, from, to);
        parts.push(this.flows[line]?.continues ? (parts.pop() ?? "") + part : part);
      }
    }
    return parts.slice(0, parts.findLastIndex(Boolean) + 1).join("\n");
  }

  private cellsOf(line: number): [number, number] {
    const { first, last } = this;
    const { from = 0, to = Number.POSITIVE_INFINITY } = this.flows[line] ?? {};
    return [
      line === first.line ? Math.max(from, first.cell) : from,
      line === last.line ? Math.min(to, last.cell + 1) : to,
    ];
  }
}

/** Cuts a range to the cells there are, and widens it so that it splits no wide character. */
function wholeCharacters(cells: Cells, from: number, to: number): [number, number] {
  const [start, end] = [Math.max(0, from), Math.min(to, cells.width)];
  if (start >= end) return [0, 0];
  return [characterStart(cells, start), Math.min(characterEnd(cells, end - 1), cells.width)];
}

function trimmedText(cells: Cells, from: number, to: number): string {
  let [start, end] = wholeCharacters(cells, from, to);
  while (end > start && textAt(cells, end - 1) === " ") end--;
  return textOf(cells, start, end);
}
