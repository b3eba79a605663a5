import { Bg, Colour, Fg, type Row, textAt, textOf } from "./cells.js";
import { type CopyLines, characterEnd, type Step } from "./copy-lines.js";
import type { Place } from "./pane-text.js";

interface Match {
  readonly from: number;
  readonly to: number;
}

// Black on cyan and on magenta, as in tmux. The styles tell them apart where there is no colour.
const matchStyle = { fg: Colour.Basic | Fg.Underline, bg: Colour.Basic | 6 | Bg.Chrome };
const currentStyle = { fg: Colour.Basic | Fg.Underline | Fg.Bold, bg: Colour.Basic | 5 | Bg.Chrome };

/** A search for plain text. Case matters only if the query has a capital. */
export class CopySearch {
  private readonly pattern: RegExp;
  private last: { line: number; matches: Match[] } | undefined;

  constructor(
    private readonly lines: CopyLines,
    query: string,
    readonly step: Step,
  ) {
    const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    this.pattern = new RegExp(literal, query === query.toLowerCase() ? "giu" : "gu");
  }

  /** The start of the nearest match beyond `from`, going round the end of the text. */
  next(from: Place, step: Step): Place | undefined {
    const { count } = this.lines;
    for (let distance = 0; distance <= count; distance++) {
      const line = (from.line + distance * step + count) % count;
      if (this.lines.textOf(line).search(this.pattern) < 0) continue;
      const isBeyond = (match: Match): boolean => distance > 0 || (match.from - from.cell) * step > 0;
      const match = step > 0 ? this.matchesIn(line).find(isBeyond) : this.matchesIn(line).findLast(isBeyond);
      if (match) return { line, cell: match.from };
    }
    return undefined;
  }

  /** Colours the matches in a row that shows `width` cells from `start` on. */
  highlight(row: Row, start: Place, width: number, cursor: Place): void {
    for (const { from, to } of this.matchesIn(start.line)) {
      const { fg, bg } = cursor.line === start.line && cursor.cell === from ? currentStyle : matchStyle;
      const end = Math.min(to - start.cell, width);
      for (let x = Math.max(0, from - start.cell); x < end; x++) row.set(x, row.words[x * 3]!, fg, bg);
    }
  }

  private matchesIn(line: number): Match[] {
    if (this.last?.line === line) return this.last.matches;
    const { cells } = this.lines.read(line);
    let cell = 0;
    let offset = 0;
    const cellHolding = (index: number): number => {
      while (offset + textAt(cells, cell).length <= index) offset += textAt(cells, cell++).length;
      return cell;
    };
    const matches = Array.from(textOf(cells).matchAll(this.pattern), ({ index, 0: found }) => ({
      from: cellHolding(index),
      to: characterEnd(cells, cellHolding(index + found.length - 1)),
    }));
    this.last = { line, matches };
    return matches;
  }
}
