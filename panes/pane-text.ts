import { type Cells, partOfLine, Row, wrapStarts } from "./cells.js";
import type { Point } from "./geometry.js";
import { header, packed, packRow, unpackLine, unpackText } from "./packed-rows.js";

/** A line that never ends is read as several, so that showing one row never unpacks the whole scrollback. */
const lineCellsMax = 100_000;
const linesCachedMax = 600;

/** A row that was wrapped onto and then erased stays a row of its own, as the cursor may be on it. */
function goesOn(bytes: Buffer, at: number): boolean {
  return header.continues(bytes, at) && header.used(bytes, at) > 0;
}

/** A place in the text that does not depend on the width it is wrapped to. */
export interface Place {
  readonly line: number;
  readonly cell: number;
}

/** A frozen copy of packed rows, wrapped to one width. Lines are unpacked only when they are looked at. */
export class PaneText {
  readonly rowCount: number;
  private readonly lineOffsets: number[] = [];
  private readonly firstRows: number[] = [];
  private readonly cache = new Map<number, { cells: Row; starts: number[] }>();

  static of(older: Buffer, rows: Iterable<Cells>, width: number): PaneText {
    const parts = [older];
    for (const row of rows) parts.push(Buffer.from(packed.subarray(0, packRow(row))));
    return new PaneText(Buffer.concat(parts), width);
  }

  private constructor(
    private readonly bytes: Buffer,
    readonly width: number,
  ) {
    let rowCount = 0;
    for (let at = 0; at < bytes.length; ) {
      const start = at;
      let cells = 0;
      let hasWide = false;
      let isFull = false;
      do {
        isFull = header.isFull(bytes, at);
        cells += header.used(bytes, at);
        hasWide ||= header.hasWide(bytes, at);
        at = header.next(bytes, at);
      } while (at < bytes.length && isFull && goesOn(bytes, at) && cells < lineCellsMax);
      this.lineOffsets.push(start);
      this.firstRows.push(rowCount);
      rowCount +=
        hasWide && cells > width
          ? wrapStarts(unpackLine(bytes, start, at, width), width).length
          : Math.max(1, Math.ceil(cells / width));
    }
    this.rowCount = rowCount;
  }

  get lineCount(): number {
    return this.lineOffsets.length;
  }

  atWidth(width: number): PaneText {
    return width === this.width ? this : new PaneText(this.bytes, width);
  }

  line(index: number): Row {
    return unpackLine(
      this.bytes,
      this.lineOffsets[index]!,
      this.lineOffsets[index + 1] ?? this.bytes.length,
      this.width,
    );
  }

  lineText(index: number): string {
    return unpackText(this.bytes, this.lineOffsets[index]!, this.lineOffsets[index + 1] ?? this.bytes.length);
  }

  row(y: number): Row {
    if (y < 0 || y >= this.rowCount) return new Row(this.width);
    const line = this.lineAt(y);
    const { cells, starts } = this.wrapped(line);
    const index = y - this.firstRows[line]!;
    const row = partOfLine(cells, starts[index] ?? cells.width, starts[index + 1], this.width);
    row.continues = index > 0;
    return row;
  }

  placeOf({ x, y }: Point): Place {
    const line = this.lineAt(y);
    return { line, cell: (this.wrapped(line).starts[y - this.firstRows[line]!] ?? 0) + x };
  }

  pointOf({ line, cell }: Place): Point {
    const { starts } = this.wrapped(line);
    const row = starts.findLastIndex((start) => start <= cell);
    return { x: cell - starts[row]!, y: this.firstRows[line]! + row };
  }

  /** One string a line: rows that only wrapped are joined again. */
  lines(): string[] {
    return this.lineOffsets.map((_, index) => this.lineText(index).trimEnd());
  }

  private wrapped(line: number): { cells: Row; starts: number[] } {
    let wrapped = this.cache.get(line);
    if (!wrapped) {
      if (this.cache.size >= linesCachedMax) this.cache.clear();
      const cells = this.line(line);
      wrapped = { cells, starts: wrapStarts(cells, this.width) };
      this.cache.set(line, wrapped);
    }
    return wrapped;
  }

  private lineAt(y: number): number {
    let low = 0;
    let high = this.firstRows.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.firstRows[middle]! <= y) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
