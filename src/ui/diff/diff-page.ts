// One patch on the screen: its rows, the place that is shown, and the chosen hunk.
import { clamp, type Size } from "../../../panes/geometry.js";
import { graphemesOf } from "../../../panes/graphemes.js";
import { diffLineCharsMax } from "../../shared/limits.js";
import { visible } from "../../shared/texts/file-lists.js";
import { type FilePatch, type Hunk, parsePatch } from "../../shared/texts/patch.js";
import { bold, colours, dim, type Line, plain, type Span, spread } from "../spans.js";

/** A place that the keys step to: a hunk, or a file that has none. */
export interface Stop {
  readonly file: FilePatch;
  readonly hunk: Hunk | undefined;
  /** Its first row, which is the file's heading for the first of a file. */
  readonly row: number;
}

interface DiffRow {
  readonly stop: number;
  readonly number?: number | undefined;
  readonly span: Span;
  readonly isHeading?: boolean;
}

const lineColours: Partial<Record<string, number>> = { "+": colours.green, "-": colours.red };

export class DiffPage {
  readonly files: readonly FilePatch[];
  private readonly stops: Stop[] = [];
  private readonly rows: DiffRow[] = [];
  private numberCols = 3;
  private chosen = 0;
  private top = 0;
  /** How many rows the last view showed. */
  shownRows = 1;

  constructor(patch: string) {
    this.files = parsePatch(patch);
    for (const file of this.files) {
      for (const hunk of file.hunks.length > 0 ? file.hunks : [undefined]) this.addStop(file, hunk);
    }
  }

  get stop(): Stop | undefined {
    return this.stops[this.chosen];
  }

  get place(): string {
    return this.stop ? `hunk ${this.chosen + 1}/${this.stops.length}` : "";
  }

  /** The choice follows the top of the screen, and goes on by hunks once the screen can move no further. */
  scroll(rows: number): void {
    const top = clamp(this.top + rows, 0, this.rows.length - this.shownRows);
    const first = this.rows[Number.isFinite(rows) || rows < 0 ? top : this.rows.length - 1]?.stop ?? 0;
    if (top === this.top && Number.isFinite(rows)) this.choose(this.chosen + Math.sign(rows));
    else this.chosen = rows > 0 ? Math.max(this.chosen, first) : first;
    this.top = top;
  }

  stepHunk(step: number): void {
    this.choose(this.chosen + step);
    this.top = this.stop?.row ?? 0;
  }

  stepFile(step: number): void {
    const file = this.stop && this.files[this.files.indexOf(this.stop.file) + step];
    if (file) this.stepHunk(this.stops.findIndex((stop) => stop.file === file) - this.chosen);
  }

  /** Only the rows on the screen are laid out, so a long patch scrolls as fast as a short one. */
  view({ cols, rows }: Size): Line[] {
    this.top = Math.min(this.top, this.lastTop({ cols, rows }));
    const lines: Line[] = [];
    this.shownRows = 0;
    for (let at = this.top; at < this.rows.length && lines.length < rows; at++) {
      lines.push(...this.linesOf(this.rows[at]!, cols));
      if (lines.length <= rows || at === this.top) this.shownRows++;
    }
    return lines.slice(0, rows);
  }

  private choose(stop: number): void {
    this.chosen = clamp(stop, 0, Math.max(0, this.stops.length - 1));
  }

  private lastTop({ cols, rows }: Size): number {
    let top = this.rows.length;
    for (let used = 0; top > 0; top--) {
      used += this.linesOf(this.rows[top - 1]!, cols).length;
      if (used > rows && top < this.rows.length) break;
    }
    return top;
  }

  private addStop(file: FilePatch, hunk: Hunk | undefined): void {
    const stop = this.stops.push({ file, hunk, row: this.rows.length }) - 1;
    if (hunk === file.hunks[0]) {
      this.rows.push({ stop, span: bold(file.path), isHeading: true });
      const notes = file.notes.length > 0 || hunk ? file.notes : ["empty file"];
      for (const note of notes) this.rows.push({ stop, span: dim(note) });
    }
    if (!hunk) return;
    this.rows.push({ stop, span: plain(hunk.header, colours.cyan) });
    let { oldStart: oldNumber, newStart: newNumber } = hunk;
    for (const line of hunk.lines) {
      const mark = line[0]!;
      // Git's remark on a last line, or ours on a patch that was cut.
      if (!" +-".includes(mark)) this.rows.push({ stop, span: dim(line) });
      else {
        this.rows.push({ stop, number: mark === "-" ? oldNumber : newNumber, span: plain(line, lineColours[mark]) });
        if (mark !== "+") oldNumber++;
        if (mark !== "-") newNumber++;
      }
    }
    this.numberCols = Math.max(this.numberCols, `${Math.max(oldNumber, newNumber)}`.length);
  }

  private linesOf({ stop, number, span, isHeading }: DiffRow, cols: number): Line[] {
    const bar = stop === this.chosen ? plain("▌", colours.yellow) : plain(" ");
    const text = shown(span.text);
    if (isHeading) return [spread([bar, dim("── "), { ...span, text }, plain(" ")], [], cols, dim("─"))];
    return piecesOf(text, cols - this.numberCols - 2).map((piece, row) => [
      bar,
      dim(`${(row === 0 && number) || ""} `.padStart(this.numberCols + 1)),
      { ...span, text: piece },
    ]);
  }
}

function shown(text: string): string {
  const kept = text.length > diffLineCharsMax ? `${text.slice(0, diffLineCharsMax)}…` : text;
  return visible(kept.replaceAll("\t", "    ").replace(/\r$/, "␍"));
}

/** Code is broken at the edge and not at a space. A piece that goes on starts clear of the + and -. */
function piecesOf(text: string, cols: number): string[] {
  const pieces = [""];
  let used = 0;
  for (const grapheme of graphemesOf(text)) {
    if (used + grapheme.width > cols) {
      pieces.push(" ");
      used = 1;
    }
    pieces[pieces.length - 1] += grapheme.text;
    used += grapheme.width;
  }
  return pieces;
}
