import { type Abilities, AnsiWriter } from "./ansi-writer.js";
import { Bg, Content, noExtra, Row, sameExtra } from "./cells.js";
import { type Cursor, type Frame, hiddenCursor } from "./frame.js";
import type { Size } from "./geometry.js";
import { isPlainBeyondAscii } from "./graphemes.js";

const beginUpdate = "\x1b[?2026h";
const endUpdate = "\x1b[?2026l";
/** An update this short arrives in one piece, so it needs no bracket. */
const unbracketedBytesMax = 64;
/** A move, a full change of pen and a character. */
const cellBytesMax = 128;
/** From this many blanks on, erasing them is shorter than writing them. */
const erasedRunMin = 8;
/** Matches no real cell, so the cell is drawn again. */
const unknownContent = 0xffffffff;

/** Brings one terminal up to date with a frame, by sending the cells in which it differs from what was sent before. */
export class Compositor {
  private readonly out: AnsiWriter;
  private shown: Row[] = [];
  private shownVersions = new Uint32Array(0);
  private shownFrame: Frame | undefined;
  private shownCursor = hiddenCursor;
  /** A frame's row, cut or padded to this terminal's width. */
  private fitted = new Row(0);

  constructor(
    private size: Size,
    abilities: Abilities,
  ) {
    this.out = new AnsiWriter(abilities);
  }

  /** The next update starts from a cleared screen. */
  reset(size = this.size): void {
    this.size = size;
    this.shownFrame = undefined;
  }

  /** The bytes are valid until the next call. */
  update(frame: Frame): Buffer {
    const { out } = this;
    out.length = 0;
    out.ascii(beginUpdate);
    if (frame !== this.shownFrame) this.startOver(frame);
    for (let y = 0; y < this.shown.length; y++) {
      if (frame.versions[y] === this.shownVersions[y]) continue;
      this.shownVersions[y] = frame.versions[y]!;
      this.updateRow(this.fit(frame.rows[y]!), y);
    }
    out.reserve(4 * cellBytesMax);
    this.updateCursor(frame.cursor);
    if (out.length <= unbracketedBytesMax) return out.bytes.subarray(beginUpdate.length, out.length);
    out.ascii(endUpdate);
    return out.bytes.subarray(0, out.length);
  }

  private startOver(frame: Frame): void {
    const rows = Math.min(this.size.rows, frame.size.rows);
    this.shownFrame = frame;
    this.shownVersions = new Uint32Array(rows);
    this.fitted = new Row(this.size.cols);
    this.shown = Array.from({ length: rows }, () => new Row(this.size.cols));
    this.out.clearScreen();
    this.out.ascii("\x1b[?25l");
    this.shownCursor = { ...this.shownCursor, isVisible: false };
  }

  private fit(row: Row): Row {
    if (row.width === this.size.cols) return row;
    this.fitted.copy(0, this.size.cols, row);
    return this.fitted;
  }

  private updateRow(row: Row, y: number): void {
    const shown = this.shown[y]!;
    for (let x = nextToLookAt(row, shown, 0); x < row.width; x = nextToLookAt(row, shown, x)) {
      x += this.updateCell(row, shown, x, y);
    }
  }

  /** Returns how many cells are done. */
  private updateCell(row: Row, shown: Row, x: number, y: number): number {
    const { out } = this;
    const { words } = row;
    const i = x * 3;
    const given = words[i]!;
    const fg = words[i + 1]!;
    const bg = words[i + 2]!;
    // A border or an overlay can cut a wide character. Either half alone is drawn as a blank.
    const isHalf = given < Content.Empty || (given >>> Content.WidthShift === 2 && words[i + 3] !== 0);
    const content = isHalf || given === Content.Space ? Content.Empty : given;
    const isSame =
      content === shown.words[i] &&
      fg === shown.words[i + 1] &&
      bg === shown.words[i + 2] &&
      (!(content & Content.Cluster) || row.clusterAt(x) === shown.clusterAt(x)) &&
      (!(bg & Bg.Extra) || sameExtra(row.extraAt(x), shown.extraAt(x)));
    if (isSame) return content >>> Content.WidthShift;
    out.reserve(cellBytesMax);
    out.moveTo(x, y);
    out.pen(fg, bg, bg & Bg.Extra ? row.extraAt(x) : noExtra);
    const blanks = content === Content.Empty && fg === 0 && bg === 0 ? blankRun(row, x) : 0;
    if (blanks < erasedRunMin) {
      this.drawCell(row, shown, x, content);
      return content >>> Content.WidthShift;
    }
    out.csi(blanks, "X");
    shown.clear(x, x + blanks);
    return blanks;
  }

  private drawCell(row: Row, shown: Row, x: number, content: number): void {
    const { out } = this;
    const cells = content >>> Content.WidthShift;
    const code = content & Content.CodePoint;
    shown.copy(x, cells, row, x);
    shown.words[x * 3] = content;
    if (!(content & Content.Cluster) && cells === 1 && (code < 0x7f || isPlainBeyondAscii(code))) {
      out.codePoint(code || 0x20);
      if (++out.x >= row.width) out.y = -1;
      return;
    }
    // The terminal may draw this narrower than we count, or wider. So blank its cells first, draw again what it
    // may spill over, and do not trust the cursor afterwards.
    out.csi(cells, "X");
    let reach = 2;
    if (content & Content.Cluster) {
      out.text(row.clusterAt(x));
      reach = row.clusterAt(x).length + 1;
    } else out.codePoint(code);
    for (let next = x + cells; next < Math.min(x + reach, row.width); next++) shown.words[next * 3] = unknownContent;
    out.y = -1;
  }

  private updateCursor(wanted: Cursor): void {
    const { out, shownCursor } = this;
    const isOnScreen = wanted.x < this.size.cols && wanted.y < this.size.rows;
    const cursor = isOnScreen ? wanted : hiddenCursor;
    // A hidden cursor is placed too: an input method composes its text there.
    if (cursor !== hiddenCursor) out.moveTo(cursor.x, cursor.y);
    if (cursor.shape !== shownCursor.shape) out.ascii(`\x1b[${cursor.shape} q`);
    if (cursor.colour !== shownCursor.colour)
      out.ascii(cursor.colour ? `\x1b]12;${cursor.colour}\x07` : "\x1b]112\x07");
    if (cursor.isVisible !== shownCursor.isVisible) out.ascii(cursor.isVisible ? "\x1b[?25h" : "\x1b[?25l");
    this.shownCursor = cursor;
  }
}

/** Passes over narrow cells that are plainly as they were. It is small so that V8 optimises it after a few keys. */
function nextToLookAt({ words, width }: Row, { words: old }: Row, from: number): number {
  let x = from;
  for (let i = x * 3; x < width; x++, i += 3) {
    const content = words[i] === Content.Space ? Content.Empty : words[i]!;
    const isNarrow = (content & ~Content.CodePoint) === Content.Empty;
    if (!isNarrow || content !== old[i] || words[i + 1] !== old[i + 1] || words[i + 2] !== old[i + 2]) break;
    if (words[i + 2]! & Bg.Extra) break;
  }
  return x;
}

function blankRun({ words, width }: Row, from: number): number {
  let x = from;
  while (x < width && (words[x * 3]! | 0x20) === Content.Space && words[x * 3 + 1] === 0 && words[x * 3 + 2] === 0) x++;
  return x - from;
}
