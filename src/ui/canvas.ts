// blessed lays out and draws the console and the overlays, off screen. This turns what it drew into our cells.
import { createRequire } from "node:module";
import { PassThrough, Writable } from "node:stream";
import type Blessed from "blessed";
import { Row } from "../../panes/cells.js";
import type { Size } from "../../panes/geometry.js";
import { type Grapheme, graphemesOf } from "../../panes/graphemes.js";
import { harmless, type Line, type Span, styleWords } from "./spans.js";

export type Box = Blessed.Widgets.BoxElement;

/** What blessed has at run time and its typings leave out. */
interface Offscreen {
  lines: [attribute: number, character: string][][];
  program: { cols: number; rows: number };
  tput: { colors: number };
  draw(): void;
  alloc(): void;
}

/** blessed has no dim or italic text, so its blink and its invisible stand for them. */
enum Attribute {
  Bold = 1 << 18,
  Underline = 2 << 18,
  Blink = 4 << 18,
  Inverse = 8 << 18,
  Invisible = 16 << 18,
  DefaultColour = 0x1ff,
}

/** blessed misjudges emoji and joined characters. It gets one private-use character for each of their cells. */
const firstStandIn = 0xe000;
const standInsMax = 6399;
const rightHalf = String.fromCharCode(firstStandIn + standInsMax);
const roundedCorners: Record<string, string> = { "┌": "╭", "┐": "╮", "└": "╰", "┘": "╯" };
const processEvents = ["uncaughtException", "SIGTERM", "SIGINT", "SIGQUIT", "exit"];

/** It takes 10 MB, which a room with no console never pays. */
const blessed = (): typeof Blessed => createRequire(import.meta.url)("blessed");

function offscreen(): Blessed.Widgets.Screen {
  const emitter: NodeJS.EventEmitter = process;
  const before = processEvents.map((event) => emitter.listeners(event));
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const screen = blessed().screen({
    input: new PassThrough(),
    output,
    terminal: "vt100",
    forceUnicode: true,
  } as object);
  // blessed takes itself for the whole program, and would exit it.
  for (const [index, event] of processEvents.entries()) {
    for (const listener of emitter.listeners(event)) {
      if (!before[index]!.includes(listener)) emitter.off(event, listener as () => void);
    }
  }
  return screen;
}

export class Canvas {
  private readonly screen = offscreen();
  private readonly internals = this.screen as unknown as Offscreen;
  private standIns: Grapheme[] = [];
  private standInCodes = new Map<string, string>();

  constructor() {
    this.internals.draw = () => {};
    this.internals.tput.colors = 16;
  }

  box(options: Blessed.Widgets.BoxOptions): Box {
    return blessed().box({ parent: this.screen, screen: this.screen, wrap: false, tags: false, ...options });
  }

  /** `fill` places the boxes and gives each its content, all of it anew, through `write`. */
  draw(size: Size, fill: () => void): Row[] {
    const { program } = this.internals;
    if (program.cols !== size.cols || program.rows !== size.rows) {
      Object.assign(program, { cols: size.cols, rows: size.rows });
      this.internals.alloc();
    }
    this.standIns = [];
    this.standInCodes.clear();
    fill();
    this.screen.clearRegion(0, size.cols, 0, size.rows);
    this.screen.render();
    return this.internals.lines.map((cells) => this.rowOf(cells));
  }

  write(box: Box, lines: readonly Line[]): void {
    box.setContent(lines.map((line) => line.map((span) => this.encode(span)).join("")).join("\n"));
  }

  private encode({ text, colour, isBold, isDim, isInverse, isItalic, isUnderlined }: Span): string {
    const cells = /^[ -~]*$/.test(text)
      ? text
      : graphemesOf(harmless(text))
          .map((each) => this.standIn(each))
          .join("");
    const styles = [isBold && 1, isUnderlined && 4, isDim && 5, isInverse && 7, isItalic && 8];
    const codes = [...styles, colour !== undefined && 30 + colour].filter(Boolean);
    return codes.length > 0 ? `\x1b[${codes.join(";")}m${cells}\x1b[0m` : cells;
  }

  private standIn(grapheme: Grapheme): string {
    if (/^[ -~]$/.test(grapheme.text)) return grapheme.text;
    let code = this.standInCodes.get(grapheme.text);
    if (code === undefined) {
      if (this.standIns.length === standInsMax) return "?".repeat(grapheme.width);
      code = String.fromCharCode(firstStandIn + this.standIns.push(grapheme) - 1);
      this.standInCodes.set(grapheme.text, code);
    }
    return grapheme.width === 2 ? code + rightHalf : code.repeat(grapheme.width);
  }

  private rowOf(cells: readonly [number, string][]): Row {
    const row = new Row(cells.length);
    for (const [x, [attribute, character]] of cells.entries()) {
      const isInverse = (attribute & Attribute.Inverse) !== 0;
      const isUnderlined = (attribute & Attribute.Underline) !== 0;
      if (character === rightHalf || (character === " " && !isInverse && !isUnderlined)) continue;
      const colour = (attribute >> 9) & Attribute.DefaultColour;
      const [fg, bg] = styleWords({
        colour: colour === Attribute.DefaultColour ? undefined : colour,
        isBold: (attribute & Attribute.Bold) !== 0,
        isDim: (attribute & Attribute.Blink) !== 0,
        isItalic: (attribute & Attribute.Invisible) !== 0,
        isInverse,
        isUnderlined,
      });
      const { text, width } = this.standIns[character.charCodeAt(0) - firstStandIn] ?? {
        text: roundedCorners[character] ?? character,
        width: 1,
      };
      if (x + width <= row.width) row.put(x, text, width, fg, bg);
    }
    return row;
  }
}
