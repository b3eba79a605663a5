// The only module that reaches into @xterm/headless's private state. Its version is pinned, and
// test/panes/xterm-internals.test.ts compares everything here with the public API of a stock terminal.
import type { Terminal } from "@xterm/headless";
import { Bg, type Cells, Colour, Content, type Extra, noExtra, Row, textAt, widthAt } from "./cells.js";
import { applyCommonSgr, type Pen } from "./common-sgr.js";
import { type Point, type Size, sizeMax } from "./geometry.js";
import { isPlainBeyondAscii, isZeroWidth, joinStateAfter } from "./graphemes.js";
import { Utf8Decoder } from "./utf8-decoder.js";

interface XtermExtra {
  _ext: number;
  /** A number in stock xterm. We keep the link itself there: see `keepLinksInCells`. */
  _urlId: string | number;
  clone(): XtermExtra;
}

interface XtermLine {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, XtermExtra | undefined>;
  length: number;
  isWrapped: boolean;
  addCodepointToCell(x: number, codePoint: number, width: number): void;
  resize(cols: number, fill: unknown): void;
}

interface XtermBuffer {
  lines: {
    length: number;
    maxLength: number;
    get(y: number): XtermLine;
    set(y: number, line: XtermLine): void;
    recycle(): void;
    shiftElements(first: number, count: number, by: number): void;
  };
  x: number;
  y: number;
  savedX: number;
  savedY: number;
  scrollTop: number;
  scrollBottom: number;
  fillViewportRows(): void;
  getNullCell(): unknown;
}

interface XtermParams {
  params: Int32Array;
}

interface XtermCore {
  _inputHandler: {
    print(data: Uint32Array, start: number, end: number): void;
    eraseInDisplay(params: { params: number[] }): void;
    lineFeed(): void;
    _setCursor(x: number, y: number): void;
    _moveCursor(across: number, down: number): void;
    _restrictCursor(): void;
    _activeBuffer: XtermBuffer;
    _curAttrData: Pen & { extended: XtermExtra };
    _charsetService: { charset: unknown };
    _dirtyRowTracker: {
      start: number;
      end: number;
      clearRange(): void;
      markDirty(y: number): void;
      markRangeDirty(first: number, last: number): void;
    };
    _parser: {
      currentState: number;
      precedingJoinState: number;
      parse(codes: Uint32Array, length: number): void;
      reset(): void;
      setPrintHandler(handler: (data: Uint32Array, start: number, end: number) => void): void;
      registerCsiHandler(id: { final: string }, handler: (params: XtermParams) => boolean): void;
    };
  };
  _bufferService: {
    cols: number;
    rows: number;
    buffers: { normal: XtermBuffer; alt: XtermBuffer; active: XtermBuffer };
    scroll(eraseAttributes: unknown, isWrapped?: boolean): void;
  };
  _oscLinkService: { registerLink(link: { id?: string; uri: string }): string | 0; addLineToLink(): void };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: {
      applicationCursorKeys: boolean;
      applicationKeypad: boolean;
      bracketedPasteMode: boolean;
      origin: boolean;
      sendFocus: boolean;
      synchronizedOutput: boolean;
    };
  };
}

/** More code units than any real grapheme has. Without a cap, one cell grows with every combining mark. */
const clusterLengthMax = 32;
/** Longer links are shown as plain text. Browsers and terminals stop at about this length too. */
const linkLengthMax = 2083;
/** An OSC or DCS string that is still open after this much is cancelled, and the text after it shows again. */
const openStringLengthMax = 1 << 20;
/** REP fills at most a row in real use. */
const repeatCountMax = 1000;
const decodedBytesMax = 1024;
let linkScopes = 0;
const groundState = 0;
const esc = 0x1b;
const plainJoinState = joinStateAfter("a");
const blankWords = new Row(sizeMax.cols).words;

/** One of xterm's lines seen as `Cells`. It is pointed at another line by each call that returns it. */
class LineView implements Cells {
  width = 0;
  words: Uint32Array = new Uint32Array(0);
  continues = false;
  private line!: XtermLine;

  pointAt(line: XtermLine): this {
    this.line = line;
    this.width = line.length;
    this.words = line._data;
    this.continues = line.isWrapped;
    return this;
  }

  clusterAt(x: number): string {
    return this.line._combined[x] ?? "";
  }

  extraAt(x: number): Extra {
    const extra = this.line._extendedAttrs[x];
    if (!extra) return noExtra;
    const colour = extra._ext & Colour.Mask;
    return {
      underlineStyle: (extra._ext >>> 26) & 7,
      // xterm stores "default colour" (SGR 59) as all ones.
      underlineColour: colour === Colour.Mask ? 0 : colour,
      link: extra._urlId ? String(extra._urlId) : "",
    };
  }
}

interface XtermListeners {
  rowsChanged(first: number, last: number): void;
  /** Called with the top row of the main screen just before it scrolls away. */
  rowLeaving(row: Cells): void;
  /** A sequence or one of its handlers threw. Parsing goes on after it. */
  failed(error: unknown): void;
}

/** The terminal must have no scrollback of its own, so that a line's index is its row on the screen. */
export class XtermInternals {
  private readonly core: XtermCore;
  private readonly view = new LineView();
  private readonly leavingView = new LineView();
  private readonly decoder = new Utf8Decoder();
  private readonly codes = new Uint32Array(decodedBytesMax + 1);
  private readonly piece = new Uint32Array(decodedBytesMax + 1);
  private blankRow = blankWords;
  private openStringLength = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly listeners: XtermListeners,
  ) {
    this.core = (terminal as unknown as { _core: XtermCore })._core;
    this.core._inputHandler._parser.setPrintHandler((codes, start, end) => this.print(codes, start, end));
    this.takeOverScrolling();
    this.eraseRowsDirectly();
    this.mendOriginMode();
    this.clampCounts();
    this.keepLinksInCells();
    capClusters(this.core._bufferService.buffers.normal.lines.get(0));
  }

  /** Parses at once. `Terminal.write` would wait for a timer, which costs more than a whole keystroke. */
  parse(bytes: Uint8Array): void {
    const dirty = this.core._inputHandler._dirtyRowTracker;
    dirty.clearRange();
    for (let at = 0; at < bytes.length; at += decodedBytesMax) {
      const part = bytes.length > decodedBytesMax ? bytes.subarray(at, at + decodedBytesMax) : bytes;
      this.parseCodes(this.decoder.decode(part, this.codes));
    }
    this.listeners.rowsChanged(dirty.start, Math.min(dirty.end, this.core._bufferService.rows - 1));
  }

  get modes(): XtermCore["coreService"]["decPrivateModes"] {
    return this.core.coreService.decPrivateModes;
  }

  get isAlternate(): boolean {
    const { buffers } = this.core._bufferService;
    return buffers.active !== buffers.normal;
  }

  get isCursorVisible(): boolean {
    return !this.core.coreService.isCursorHidden;
  }

  set isCursorVisible(isVisible: boolean) {
    this.core.coreService.isCursorHidden = !isVisible;
  }

  /** `x` equals the width while a wrap is pending. */
  get cursor(): Point {
    return this.core._inputHandler._activeBuffer;
  }

  /** As a program counts it: from the top margin in origin mode, and never beyond the last column. */
  get reportedCursor(): Point {
    const { x, y, scrollTop } = this.core._inputHandler._activeBuffer;
    return { x: Math.min(x, this.core._bufferService.cols - 1), y: this.modes.origin ? y - scrollTop : y };
  }

  /** Where the main screen's cursor is, or will be when the program leaves the alternate screen. */
  get mainCursor(): Point {
    const { x, y } = this.core._bufferService.buffers.normal;
    return { x, y };
  }

  row(y: number): Cells {
    return this.view.pointAt(this.core._inputHandler._activeBuffer.lines.get(y));
  }

  mainRow(y: number): Cells {
    return this.view.pointAt(this.core._bufferService.buffers.normal.lines.get(y));
  }

  /** Cuts or pads the alternate screen, and replaces the main one. */
  resize({ cols, rows }: Size, mainRowAt: (y: number) => Cells, mainCursor: Point): void {
    const { normal, alt } = this.core._bufferService.buffers;
    // With no lines, xterm skips its own reflow, which needs a scrollback to be right.
    normal.lines.length = 0;
    this.terminal.resize(cols, rows);
    // It leaves an empty buffer too tall, and the alternate screen's lines too wide.
    normal.lines.maxLength = alt.lines.maxLength = rows;
    for (let y = 0; y < alt.lines.length; y++) alt.lines.get(y).resize(cols, alt.getNullCell());
    normal.fillViewportRows();
    for (let y = 0; y < rows; y++) this.writeLine(normal.lines.get(y), mainRowAt(y));
    Object.assign(normal, { x: mainCursor.x, y: mainCursor.y, scrollTop: 0 });
    if (this.isAlternate) Object.assign(normal, { savedX: mainCursor.x, savedY: mainCursor.y });
  }

  /** What a VT100 does on a switch between 80 and 132 columns, apart from changing its width. */
  clearForColumnMode({ rows }: Size): void {
    this.core._inputHandler.eraseInDisplay({ params: [2] });
    Object.assign(this.core._inputHandler._activeBuffer, { x: 0, y: 0, scrollTop: 0, scrollBottom: rows - 1 });
  }

  private writeLine(line: XtermLine, row: Cells): void {
    line._data.set(row.words);
    line.isWrapped = row.continues;
    for (let x = 0; x < row.width; x++) {
      if (row.words[x * 3]! & Content.Cluster) line._combined[x] = row.clusterAt(x);
      if (!(row.words[x * 3 + 2]! & Bg.Extra)) continue;
      const { underlineStyle, underlineColour, link } = row.extraAt(x);
      line._extendedAttrs[x] = Object.assign(this.core._inputHandler._curAttrData.extended.clone(), {
        _ext: (underlineStyle << 26) | underlineColour,
        _urlId: link || 0,
      });
    }
  }

  /** Plain text, common styles and line ends are nearly all output, and skip xterm's state machine. */
  private parseCodes(length: number): void {
    const { codes } = this;
    const parser = this.core._inputHandler._parser;
    for (let at = 0, next = 0; at < length; at = next) {
      if (parser.currentState === groundState) {
        next = codes[at]! >= 0x20 ? this.printPlain(codes, at, length) : this.applyCommonControl(at, length);
      }
      if (next === at) next = this.parsePiece(at, pieceEnd(codes, at, length));
    }
  }

  /** Returns where the control ends, or `start` if it is left to xterm. */
  private applyCommonControl(start: number, length: number): number {
    const input = this.core._inputHandler;
    const pen = input._curAttrData;
    const code = this.codes[start];
    let end = start + 1;
    if (code === 0x0d) input._activeBuffer.x = 0;
    else if (code === 0x0a) input.lineFeed();
    else if (code !== esc || pen.extended._ext || pen.extended._urlId) return start;
    else end = applyCommonSgr(this.codes, start, length, pen);
    if (end > start) input._parser.precedingJoinState = 0;
    return end;
  }

  /** xterm gets one sequence at a time, so that one which throws takes nothing else with it. */
  private parsePiece(start: number, end: number): number {
    const { codes, piece } = this;
    const parser = this.core._inputHandler._parser;
    for (let at = start; at < end; at++) piece[at - start] = codes[at]!;
    try {
      parser.parse(piece, end - start);
    } catch (error) {
      parser.reset();
      this.listeners.failed(error);
    }
    const isStillOpen = parser.currentState !== groundState && codes[start] !== esc;
    this.openStringLength = isStillOpen ? this.openStringLength + end - start : 0;
    if (this.openStringLength > openStringLengthMax) parser.reset();
    return end;
  }

  /** Writes narrow characters that join nothing straight into the row, and returns where it had to stop. */
  private printPlain(codes: Uint32Array, start: number, end: number): number {
    const { _inputHandler: input, _bufferService: service, coreService } = this.core;
    const { _activeBuffer: buffer, _parser: parser } = input;
    const { fg, bg } = input._curAttrData;
    const mayJoin = parser.precedingJoinState >> 3 !== 0;
    if (bg & Bg.Extra || mayJoin || coreService.modes.insertMode || input._charsetService.charset) return start;
    const words = buffer.lines.get(buffer.y)._data;
    // Writing over half of a wide character has to clear the other half.
    if (buffer.x > 0 && words[buffer.x * 3 - 3]! >>> Content.WidthShift === 2) return start;
    const stop = Math.min(end, start + service.cols - buffer.x);
    let at = start;
    for (let word = buffer.x * 3; at < stop; at++, word += 3) {
      const code = codes[at]!;
      const isPlain = code < 0x7f ? code >= 0x20 : isPlainBeyondAscii(code);
      if (!isPlain || words[word]! >>> Content.WidthShift !== 1) break;
      words[word] = code | Content.Empty;
      words[word + 1] = fg;
      words[word + 2] = bg;
    }
    if (at === start) return start;
    buffer.x += at - start;
    parser.precedingJoinState = plainJoinState;
    input._dirtyRowTracker.markDirty(buffer.y);
    return at;
  }

  /** After any escape sequence xterm gives a combining mark a cell. Terminals add it to the one before, or drop it. */
  private print(codes: Uint32Array, start: number, end: number): void {
    const input = this.core._inputHandler;
    let first = start;
    if (input._parser.precedingJoinState === 0 && isZeroWidth(codes[first]!)) {
      const { x, y } = input._activeBuffer;
      const row = this.row(y);
      const before = x > 0 && widthAt(row, x - 1) === 0 ? x - 2 : x - 1;
      const hasBase = before >= 0 && row.words[before * 3]! & Content.Text && before + widthAt(row, before) === x;
      if (hasBase) input._parser.precedingJoinState = joinStateAfter(textAt(row, before));
      else while (first < end && isZeroWidth(codes[first]!)) first++;
    }
    if (first < end) input.print(codes, first, end);
  }

  /** Ours reports the row that leaves, and uses its memory again for the row that enters. */
  private takeOverScrolling(): void {
    this.core._bufferService.scroll = (_, isWrapped = false) => this.scrollUp(isWrapped);
    this.core._inputHandler._parser.registerCsiHandler({ final: "S" }, ({ params }) => {
      const { scrollTop, scrollBottom } = this.core._inputHandler._activeBuffer;
      for (let left = Math.min(params[0] || 1, scrollBottom - scrollTop + 1); left > 0; left--) this.scrollUp(false);
      return true;
    });
  }

  private scrollUp(isWrapped: boolean): void {
    const input = this.core._inputHandler;
    const { lines, scrollTop, scrollBottom } = input._activeBuffer;
    const line = lines.get(scrollTop);
    if (scrollTop === 0 && !this.isAlternate) this.listeners.rowLeaving(this.leavingView.pointAt(line));
    if (scrollBottom - scrollTop + 1 === lines.maxLength) lines.recycle();
    else {
      lines.shiftElements(scrollTop + 1, scrollBottom - scrollTop, -1);
      lines.set(scrollBottom, line);
    }
    const words = line._data;
    if (this.blankRow.length !== words.length) this.blankRow = blankWords.subarray(0, words.length);
    words.set(this.blankRow);
    const background = input._curAttrData.bg & Colour.Mask;
    if (background) for (let word = 2; word < words.length; word += 3) words[word] = background;
    line.isWrapped = isWrapped;
    input._dirtyRowTracker.markRangeDirty(scrollTop, scrollBottom);
  }

  /** In origin mode xterm adds the top margin to the cursor's row again with every move that is not absolute. */
  private mendOriginMode(): void {
    const input = this.core._inputHandler;
    input._moveCursor = (across, down) => {
      input._restrictCursor();
      const { x, y } = this.reportedCursor;
      input._setCursor(x + across, y + down);
    };
    for (const final of "G`") {
      input._parser.registerCsiHandler({ final }, ({ params }) => {
        input._setCursor((params[0] || 1) - 1, this.reportedCursor.y);
        return true;
      });
    }
  }

  /** TUIs erase most rows before each frame, and xterm does it cell by cell. */
  private eraseRowsDirectly(): void {
    const { _inputHandler: input, _bufferService: service } = this.core;
    input._parser.registerCsiHandler({ final: "K" }, ({ params }) => {
      const { x, y, lines } = input._activeBuffer;
      const from = params[0] === 2 ? 0 : x;
      const line = lines.get(y);
      const isCommon =
        (params[0] === 0 || params[0] === 2) && !(input._curAttrData.bg & Colour.Mask) && !this.modes.origin;
      if (!isCommon || (from > 0 && line._data[from * 3 - 3]! >>> Content.WidthShift === 2)) return false;
      line._data.set(blankWords.subarray(0, (service.cols - from) * 3), from * 3);
      if (from === 0) line.isWrapped = false;
      input._dirtyRowTracker.markDirty(y);
      return true;
    });
  }

  /** xterm loops as often as these sequences say. Ours run first and lower the count in place. */
  private clampCounts(): void {
    const service = this.core._bufferService;
    const clamp = (finals: string, countMax: () => number): void => {
      for (const final of finals) {
        this.core._inputHandler._parser.registerCsiHandler({ final }, ({ params }) => {
          params[0] = Math.min(params[0]!, countMax());
          return false;
        });
      }
    };
    clamp("TLM", () => service.rows);
    clamp("IZ", () => service.cols);
    clamp("b", () => repeatCountMax);
  }

  /** xterm's table of links grows with each one. A link that lives in its cells goes when they do. */
  private keepLinksInCells(): void {
    const links = this.core._oscLinkService;
    // So that the same link in two panes is two links to the outer terminal.
    const scope = ++linkScopes;
    links.registerLink = ({ id, uri }) => {
      // Frames draw a link in pieces, which a terminal joins only if they have the same id and address.
      const link = `id=${scope}-${id ?? ""};${uri}`;
      return link.length > linkLengthMax || /\p{Cc}/u.test(link) ? 0 : link;
    };
    links.addLineToLink = () => {};
  }
}

/** The end of one control character, one escape sequence or one run of text. */
function pieceEnd(codes: Uint32Array, start: number, length: number): number {
  let at = start + 1;
  if (codes[start] !== esc) {
    if (codes[start]! >= 0x20) while (at < length && codes[at]! >= 0x20) at++;
    return at;
  }
  const isCsi = codes[at] === 0x5b;
  if (isCsi) at++;
  while (at < length && codes[at]! < (isCsi ? 0x40 : 0x30)) at++;
  return Math.min(at + 1, length);
}

let areClustersCapped = false;

function capClusters(sample: XtermLine): void {
  if (areClustersCapped) return;
  areClustersCapped = true;
  const prototype = Object.getPrototypeOf(sample) as XtermLine;
  const add = prototype.addCodepointToCell;
  prototype.addCodepointToCell = function (this: XtermLine, x, codePoint, width) {
    const isFull = this._data[x * 3]! & Content.Cluster && this._combined[x]!.length >= clusterLengthMax;
    if (!isFull) add.call(this, x, codePoint, width);
  };
}
