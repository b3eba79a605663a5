import xterm, { type Terminal } from "@xterm/headless";
import { Bg, type Cells, Colour, Fg, textAt, textOf } from "./cells.js";
import type { Cursor } from "./frame.js";
import { type Size, usableSize } from "./geometry.js";
import { useGraphemeWidths } from "./graphemes.js";
import { InputModes } from "./input-modes.js";
import type { OuterLooks } from "./outer-looks.js";
import { PaneText } from "./pane-text.js";
import { answerQueries, reportedWindowOptions } from "./queries.js";
import { resizeAndReflow } from "./reflow.js";
import type { Screen, ScreenCell } from "./screen.js";
import { Scrollback } from "./scrollback.js";
import { asLabel, listenForSignals, type Signal } from "./signals.js";
import { XtermInternals } from "./xterm-internals.js";

interface EmulatorOptions {
  readonly size: Size;
  readonly scrollbackLines: number;
  readonly looks: OuterLooks;
  /** Sends the answer to a query back to the program. */
  reply(text: string): void;
  signal(signal: Signal): void;
  /** Handling a sequence threw. The output after it is shown all the same. */
  fault?(error: unknown): void;
}

const columnMode = 3;
const reverseVideoMode = 5;

/** The terminal that a pane's program sees: bytes in, cells and modes out. */
export class Emulator {
  readonly modes: InputModes;
  title = "";
  isReverseVideo = false;
  /** The rows that changed since `markClean`. None did if the first lies after the last. */
  firstDirty = 0;
  lastDirty = 0;
  /** The rows as text, kept until they change: an agent's screen is read after each key. */
  private rowTexts: (string | undefined)[] = [];
  private cursorShape = 0;
  private cursorColour = "";
  private readonly terminal: Terminal;
  private readonly internals: XtermInternals;
  private readonly scrollback: Scrollback;

  constructor({ size, scrollbackLines, looks, reply, signal, fault }: EmulatorOptions) {
    this.terminal = new xterm.Terminal({
      ...usableSize(size),
      scrollback: 0,
      allowProposedApi: true,
      logLevel: "off",
      windowOptions: { ...reportedWindowOptions, pushTitle: true, popTitle: true },
    });
    useGraphemeWidths(this.terminal);
    this.scrollback = new Scrollback(scrollbackLines);
    this.internals = new XtermInternals(this.terminal, {
      rowsChanged: (first, last) => {
        if (first < this.firstDirty) this.firstDirty = first;
        if (last > this.lastDirty) this.lastDirty = last;
        if (this.rowTexts.length > 0) this.rowTexts.fill(undefined, first, last + 1);
      },
      rowLeaving: (row) => this.scrollback.push(row),
      failed: (error) => fault?.(error),
    });
    this.modes = new InputModes(this.terminal, this.internals, looks, reply);
    answerQueries(this.terminal, this.internals, looks, reply);
    listenForSignals(this.terminal, reply, signal);
    this.terminal.onData(reply);
    this.terminal.onTitleChange((title) => {
      this.title = asLabel(title);
      signal({ type: "title" });
    });
    this.terminal.buffer.onBufferChange(() => this.markDirty());
    this.followDisplaySequences();
    this.markDirty();
  }

  get size(): Size {
    return { cols: this.terminal.cols, rows: this.terminal.rows };
  }

  get isAlternate(): boolean {
    return this.internals.isAlternate;
  }

  /** The program is in the middle of a synchronized update (DEC 2026), so its screen is half drawn. */
  get isMidUpdate(): boolean {
    return this.internals.modes.synchronizedOutput;
  }

  get cursor(): Cursor {
    const { x, y } = this.internals.cursor;
    const { cursorShape: shape, cursorColour: colour } = this;
    return { x: Math.min(x, this.terminal.cols - 1), y, isVisible: this.internals.isCursorVisible, shape, colour };
  }

  write(bytes: Uint8Array): void {
    this.internals.parse(bytes);
  }

  resize(size: Size): void {
    resizeAndReflow(this.internals, this.scrollback, this.size, usableSize(size));
    this.markDirty();
  }

  /** Valid until the next call. */
  row(y: number): Cells {
    return this.internals.row(y);
  }

  markDirty(): void {
    this.rowTexts = [];
    this.firstDirty = 0;
    this.lastDirty = this.terminal.rows - 1;
  }

  markClean(): void {
    this.firstDirty = this.terminal.rows;
    this.lastDirty = -1;
  }

  /** The scrollback and then the screen, frozen. */
  text(): PaneText {
    return PaneText.of(this.scrollback.snapshot(), this.rowsAfterScrollback(), this.terminal.cols);
  }

  /** `cells` reads the live screen, so use the result before any more output is parsed. */
  screen(): Screen {
    return {
      cols: this.terminal.cols,
      rows: Array.from({ length: this.terminal.rows }, (_, y) => this.rowText(y)),
      cursor: this.cursor,
      title: this.title,
      isAlternate: this.isAlternate,
      cells: (y) => screenCells(this.row(y)),
    };
  }

  dispose(): void {
    this.terminal.dispose();
    this.scrollback.clear();
  }

  private rowText(y: number): string {
    this.rowTexts[y] ??= textOf(this.row(y)).trimEnd();
    return this.rowTexts[y];
  }

  /** What an alternate screen covers comes before it, so that the text has no hole. */
  private *rowsAfterScrollback(): Iterable<Cells> {
    if (this.isAlternate) for (let y = 0; y < this.internals.mainCursor.y; y++) yield this.internals.mainRow(y);
    yield* this.rows();
  }

  private *rows(): Iterable<Cells> {
    for (let y = 0; y < this.terminal.rows; y++) yield this.row(y);
  }

  /** Each handler returns false, so that xterm's own runs as well. */
  private followDisplaySequences(): void {
    const { parser } = this.terminal;
    parser.registerCsiHandler({ final: "J" }, ([part]) => {
      if (part === 3 && !this.isAlternate) this.scrollback.clear();
      return false;
    });
    parser.registerCsiHandler({ intermediates: " ", final: "q" }, ([shape]) => {
      this.cursorShape = Number(shape) <= 6 ? Number(shape) : 0;
      return false;
    });
    for (const code of [12, 112]) {
      parser.registerOscHandler(code, (colour) => {
        if (colour !== "?") this.cursorColour = /^[\w#:/]{1,32}$/.test(colour) ? colour : "";
        return false;
      });
    }
    for (const final of ["h", "l"]) {
      parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        if (modes.includes(columnMode)) this.internals.clearForColumnMode(this.size);
        if (modes.includes(reverseVideoMode)) {
          this.isReverseVideo = final === "h";
          this.markDirty();
        }
        return false;
      });
    }
    parser.registerEscHandler({ final: "c" }, () => {
      this.modes.reset();
      this.cursorShape = 0;
      this.cursorColour = "";
      this.isReverseVideo = false;
      this.internals.isCursorVisible = true;
      this.markDirty();
      return false;
    });
  }
}

function screenCells(row: Cells): ScreenCell[] {
  return Array.from({ length: row.width }, (_, x) => {
    const [fg, bg] = [row.words[x * 3 + 1]!, row.words[x * 3 + 2]!];
    return {
      text: textAt(row, x),
      isDim: (bg & Bg.Dim) !== 0,
      isItalic: (bg & Bg.Italic) !== 0,
      isInverse: (fg & Fg.Inverse) !== 0,
      rgb: (fg & Colour.Mode) === Colour.Rgb ? fg & 0xffffff : undefined,
    };
  });
}
