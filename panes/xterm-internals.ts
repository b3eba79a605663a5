// The only module that reaches into @xterm/headless's private state. Its version is pinned, and
// test/panes/xterm-internals.test.ts compares everything here with the public API of a stock terminal.
import type { Terminal } from "@xterm/headless";
import { Bg, type Cells, Colour, Content, type Extra, noExtra } from "./cells.js";
import type { Point, Size } from "./geometry.js";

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
}

interface XtermBuffer {
  lines: { get(y: number): XtermLine };
  x: number;
  y: number;
  savedX: number;
  savedY: number;
  scrollTop: number;
  scrollBottom: number;
}

interface XtermParams {
  params: Int32Array;
}

interface XtermCore {
  _inputHandler: {
    parse(data: Uint8Array | string): void;
    print(data: Uint32Array, start: number, end: number): void;
    eraseInDisplay(params: { params: number[] }): void;
    onRequestRefreshRows(listener: (rows: { start: number; end: number } | undefined) => void): void;
    _activeBuffer: XtermBuffer;
    _curAttrData: { fg: number; bg: number; extended: XtermExtra };
    _charsetService: { charset: unknown };
    _dirtyRowTracker: { markDirty(y: number): void };
    _parser: {
      currentState: number;
      precedingJoinState: number;
      setPrintHandler(handler: (data: Uint32Array, start: number, end: number) => void): void;
      registerCsiHandler(id: { final: string }, handler: (params: XtermParams) => boolean): void;
    };
  };
  _bufferService: {
    cols: number;
    rows: number;
    buffers: { normal: XtermBuffer; active: XtermBuffer };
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
      sendFocus: boolean;
      synchronizedOutput: boolean;
    };
  };
  unicodeService: { charProperties(codePoint: number, preceding: number): number };
}

/** More code units than any real grapheme has. Without a cap, one cell grows with every combining mark. */
const clusterLengthMax = 32;
/** Longer links are shown as plain text. Browsers and terminals stop at about this length too. */
const linkLengthMax = 2083;
/** An OSC or DCS string that is still open after this much is cancelled, and the text after it shows again. */
const openStringBytesMax = 1 << 20;
/** REP fills at most a row in real use. */
const repeatCountMax = 1000;
const oscStringState = 8;
const dcsStringState = 13;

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

export interface XtermListeners {
  rowsChanged(first: number, last: number): void;
  /** Called with the top row of the main screen just before it scrolls away. */
  rowLeaving(row: Cells): void;
}

/** The terminal must have no scrollback of its own, so that a line's index is its row on the screen. */
export class XtermInternals {
  private readonly core: XtermCore;
  private readonly view = new LineView();
  private openStringBytes = 0;

  constructor(terminal: Terminal, listeners: XtermListeners) {
    this.core = (terminal as unknown as { _core: XtermCore })._core;
    this.core._inputHandler.onRequestRefreshRows((rows) => rows && listeners.rowsChanged(rows.start, rows.end));
    this.reportLeavingRows(listeners);
    this.printAsciiDirectly();
    this.clampCounts();
    this.keepLinksInCells();
    capClusters(this.core._bufferService.buffers.normal.lines.get(0));
  }

  /** Parses at once. `Terminal.write` would wait for a timer, which costs more than a whole keystroke. */
  parse(bytes: Uint8Array): void {
    const input = this.core._inputHandler;
    input.parse(bytes);
    const state = input._parser.currentState;
    const isStillOpen = (state === oscStringState || state === dcsStringState) && !bytes.includes(0x1b);
    this.openStringBytes = isStillOpen ? this.openStringBytes + bytes.length : 0;
    if (this.openStringBytes > openStringBytesMax) input.parse("\x18");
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

  /** Where the main screen's cursor is, or will be when the program leaves the alternate screen. */
  get mainCursor(): Point {
    const { normal } = this.core._bufferService.buffers;
    return this.isAlternate ? { x: normal.savedX, y: normal.savedY } : { x: normal.x, y: normal.y };
  }

  row(y: number): Cells {
    return this.view.pointAt(this.core._inputHandler._activeBuffer.lines.get(y));
  }

  mainRow(y: number): Cells {
    return this.view.pointAt(this.core._bufferService.buffers.normal.lines.get(y));
  }

  replaceMainScreen(rowAt: (y: number) => Cells, cursor: Point): void {
    const { normal } = this.core._bufferService.buffers;
    for (let y = 0; y < this.core._bufferService.rows; y++) this.writeLine(normal.lines.get(y), rowAt(y));
    Object.assign(normal, this.isAlternate ? { savedX: cursor.x, savedY: cursor.y } : { x: cursor.x, y: cursor.y });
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

  private reportLeavingRows(listeners: XtermListeners): void {
    const service = this.core._bufferService;
    const reportTop = (count: number): void => {
      const { active, normal } = service.buffers;
      if (active !== normal || normal.scrollTop !== 0) return;
      for (let y = 0; y < count && y <= normal.scrollBottom; y++) listeners.rowLeaving(this.mainRow(y));
    };
    const scroll = service.scroll.bind(service);
    service.scroll = (eraseAttributes, isWrapped) => {
      reportTop(1);
      scroll(eraseAttributes, isWrapped);
    };
    this.core._inputHandler._parser.registerCsiHandler({ final: "S" }, ({ params }) => {
      reportTop(params[0] || 1);
      return false;
    });
  }

  /** Runs of narrow characters that join nothing go straight into the row; all else takes xterm's own path. */
  private printAsciiDirectly(): void {
    const { _inputHandler: input, _bufferService: service, coreService, unicodeService } = this.core;
    const parser = input._parser;
    const plainProperties = unicodeService.charProperties(0x61, 0);
    parser.setPrintHandler((data, start, end) => {
      const buffer = input._activeBuffer;
      const { fg, bg } = input._curAttrData;
      const { x } = buffer;
      const count = end - start;
      const isPlainState = !(bg & Bg.Extra) && !coreService.modes.insertMode && !input._charsetService.charset;
      if (x + count >= service.cols || !isPlainState || parser.precedingJoinState >> 3 !== 0) {
        return input.print(data, start, end);
      }
      for (let i = start; i < end; i++) {
        const code = data[i]!;
        const isBoxDrawing = code >= 0x2500 && code <= 0x259f;
        if (code > 126 && !isBoxDrawing) return input.print(data, start, end);
      }
      const words = buffer.lines.get(buffer.y)._data;
      const cutsWide =
        words[x * 3]! >>> Content.WidthShift === 0 || words[(x + count) * 3]! >>> Content.WidthShift === 0;
      if (cutsWide) return input.print(data, start, end);
      for (let i = start, o = x * 3; i < end; i++, o += 3) {
        words[o] = data[i]! | Content.Empty;
        words[o + 1] = fg;
        words[o + 2] = bg;
      }
      buffer.x = x + count;
      parser.precedingJoinState = plainProperties;
      input._dirtyRowTracker.markDirty(buffer.y);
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
    clamp("STLM", () => service.rows);
    clamp("IZ", () => service.cols);
    clamp("b", () => repeatCountMax);
  }

  /** xterm's table of links grows with each one. A link that lives in its cells goes when they do. */
  private keepLinksInCells(): void {
    const links = this.core._oscLinkService;
    links.registerLink = ({ id, uri }) => {
      const link = `${id ? `id=${id}` : ""};${uri}`;
      return link.length > linkLengthMax || /\p{Cc}/u.test(link) ? 0 : link;
    };
    links.addLineToLink = () => {};
  }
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
