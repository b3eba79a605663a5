import type { Cells } from "./cells.js";
import { CopyLines, characterEnd, characterStart, comparePlaces, lengthOf, type Step } from "./copy-lines.js";
import { CopySearch } from "./copy-search.js";
import { CopySelection, type Flow, type SelectionUnit } from "./copy-selection.js";
import { clamp, type Point, type Size } from "./geometry.js";
import type { PaneText, Place } from "./pane-text.js";

/** Named as in tmux. */
export const copyMotions = [
  "cursor-left",
  "cursor-right",
  "cursor-up",
  "cursor-down",
  "next-word",
  "next-word-end",
  "previous-word",
  "next-space",
  "next-space-end",
  "previous-space",
  "start-of-line",
  "back-to-indentation",
  "end-of-line",
  "next-paragraph",
  "previous-paragraph",
  "top-line",
  "middle-line",
  "bottom-line",
  "history-top",
  "history-bottom",
  "page-up",
  "page-down",
  "halfpage-up",
  "halfpage-down",
  "scroll-up",
  "scroll-down",
  "begin-selection",
  "select-line",
  "select-word",
  "rectangle-toggle",
  "other-end",
  "clear-selection",
  "search-again",
  "search-reverse",
  "search-word-down",
  "search-word-up",
  "jump-again",
  "jump-reverse",
] as const;

type CopyMotion = (typeof copyMotions)[number];

/** A page turn keeps this many rows in sight, to read on from. */
const pageOverlapRows = 2;
const unitOfClicks = { 1: "character", 2: "word", 3: "line" } as const;

/** A view of frozen text with a cursor, a selection and a search. It reads no keys and writes to no terminal. */
export class CopyMode {
  private text: PaneText;
  private readonly lines: CopyLines;
  /** The row of the text that is first in view. */
  private top: number;
  private place: Place;
  /** The column that moves up and down return to, after passing shorter rows. */
  private column: number;
  private anchor: Place | undefined;
  private unit: SelectionUnit = "character";
  private selected: CopySelection | undefined;
  private lastSearch: CopySearch | undefined;
  private lastJump: { character: string; step: Step; stopsShort: boolean } | undefined;

  /** `cursor` is on the live screen, which is the last `size.rows` rows of the text. */
  constructor(
    text: PaneText,
    private size: Size,
    cursor: Point,
    private readonly flows: readonly Flow[] = [],
  ) {
    this.text = text.atWidth(size.cols);
    this.lines = new CopyLines(text);
    this.top = this.topMax;
    this.place = this.placeAt(cursor.x, this.top + cursor.y);
    this.column = cursor.x;
  }

  get cursor(): Point {
    const { x, y } = this.text.pointOf(this.place);
    // A place past the end of its line can lie beyond a view that has become narrower.
    return { x: x < this.size.cols ? x : characterStart(this.text.row(y), this.size.cols - 1), y: y - this.top };
  }

  /** How many rows the view is scrolled back, of how many it can be. */
  get position(): { above: number; total: number } {
    return { above: this.topMax - this.top, total: this.topMax };
  }

  get isAtBottom(): boolean {
    return this.top === this.topMax;
  }

  get hasSelection(): boolean {
    return this.anchor !== undefined;
  }

  row(viewY: number): Cells {
    const y = this.top + viewY;
    const row = this.text.row(y);
    if (y >= this.text.rowCount) return row;
    if (this.lastSearch) {
      const start = this.text.placeOf({ x: 0, y });
      const width = this.placeAt(row.width - 1, y).cell - start.cell;
      this.lastSearch.highlight(row, start, characterEnd(row, width), this.place);
    }
    this.selection?.highlight(row, y);
    return row;
  }

  selectedText(): string {
    return this.selection?.toString() ?? "";
  }

  resize(size: Size): void {
    const wasAtBottom = this.isAtBottom;
    const first = this.text.placeOf({ x: 0, y: this.top });
    this.text = this.text.atWidth(size.cols);
    this.size = size;
    this.top = wasAtBottom ? this.topMax : Math.min(this.text.pointOf(first).y, this.topMax);
    this.moveTo(this.place);
  }

  /** Negative is up. The cursor stays on its text until the edge of the view pushes it. */
  scroll(rows: number): void {
    this.top = clamp(this.top + rows, 0, this.topMax);
    const y = clamp(this.y, this.top, this.top + this.size.rows - 1);
    if (y !== this.y) this.moveToRow(y);
  }

  perform(motion: CopyMotion, count = 1): void {
    const { lines, size, top } = this;
    const { line } = this.place;
    const page = Math.max(1, size.rows - pageOverlapRows) * count;
    const halfPage = Math.max(1, size.rows >> 1) * count;
    const repeat = (move: (from: Place) => Place): void => this.moveTo(repeated(this.place, count, move));
    const motions: Record<CopyMotion, () => void> = {
      "cursor-left": () => repeat((from) => this.beside(from, -1)),
      "cursor-right": () => repeat((from) => this.beside(from, 1)),
      "cursor-up": () => this.moveToRow(this.y - count),
      "cursor-down": () => this.moveToRow(this.y + count),
      "next-word": () => repeat((from) => lines.nextWord(from, "word")),
      "next-word-end": () => repeat((from) => lines.farEdge(from, 1, "word")),
      "previous-word": () => repeat((from) => lines.farEdge(from, -1, "word")),
      "next-space": () => repeat((from) => lines.nextWord(from, "space")),
      "next-space-end": () => repeat((from) => lines.farEdge(from, 1, "space")),
      "previous-space": () => repeat((from) => lines.farEdge(from, -1, "space")),
      "start-of-line": () => this.moveTo({ line, cell: 0 }),
      "back-to-indentation": () => this.moveTo(lines.indentation(line)),
      "end-of-line": () => this.moveTo(lines.lineEnd(line)),
      "next-paragraph": () => repeat((from) => lines.paragraph(from, 1)),
      "previous-paragraph": () => repeat((from) => lines.paragraph(from, -1)),
      "top-line": () => this.moveTo(this.placeAt(0, top)),
      "middle-line": () => this.moveTo(this.placeAt(0, top + ((size.rows - 1) >> 1))),
      "bottom-line": () => this.moveTo(this.placeAt(0, top + size.rows - 1)),
      "history-top": () => this.moveTo({ line: 0, cell: 0 }),
      "history-bottom": () => this.moveTo(lines.lineEnd(lines.count - 1)),
      "page-up": () => this.turnPage(-page),
      "page-down": () => this.turnPage(page),
      "halfpage-up": () => this.turnPage(-halfPage),
      "halfpage-down": () => this.turnPage(halfPage),
      "scroll-up": () => this.scroll(-count),
      "scroll-down": () => this.scroll(count),
      "begin-selection": () => this.select(this.place, this.unit === "rectangle" ? "rectangle" : "character"),
      "select-line": () => this.select(this.anchor ?? this.place, "line"),
      "select-word": () => this.select(this.place, "word"),
      "rectangle-toggle": () =>
        this.select(this.anchor ?? this.place, this.unit === "rectangle" ? "character" : "rectangle"),
      "other-end": () => this.swapEnds(),
      "clear-selection": () => this.select(undefined, "character"),
      "search-again": () => repeat((from) => this.matchFrom(from, 1) ?? from),
      "search-reverse": () => repeat((from) => this.matchFrom(from, -1) ?? from),
      "search-word-down": () => this.searchWord("down"),
      "search-word-up": () => this.searchWord("up"),
      "jump-again": () => repeat((from) => this.jumpFrom(from, 1)),
      "jump-reverse": () => repeat((from) => this.jumpFrom(from, -1)),
    };
    motions[motion]();
  }

  /** vi's f and F, or with `stopsShort` its t and T. */
  jump(character: string, direction: "forward" | "backward", stopsShort: boolean): void {
    this.lastJump = { character, step: direction === "forward" ? 1 : -1, stopsShort };
    this.perform("jump-again");
  }

  /** Moves to the nearest match and says whether there is one. An empty query ends the search. */
  search(query: string, direction: "up" | "down"): boolean {
    this.lastSearch = query ? new CopySearch(this.lines, query, direction === "down" ? 1 : -1) : undefined;
    const match = this.matchFrom(this.place, 1);
    if (match) this.moveTo(match);
    return match !== undefined;
  }

  /** A single click selects nothing until it is dragged. */
  pointerDown({ x, y }: Point, clicks: 1 | 2 | 3): void {
    this.moveTo(this.placeAt(x, this.top + clamp(y, 0, this.size.rows - 1)));
    this.select(clicks === 1 ? undefined : this.place, unitOfClicks[clicks]);
  }

  /** A point above or below the view scrolls it by as many rows. */
  pointerDrag({ x, y }: Point): void {
    this.anchor ??= this.place;
    this.moveTo(this.placeAt(x, this.top + y));
  }

  private get topMax(): number {
    return Math.max(0, this.text.rowCount - this.size.rows);
  }

  /** The cursor's row in the text. */
  private get y(): number {
    return this.text.pointOf(this.place).y;
  }

  private get selection(): CopySelection | undefined {
    this.selected ??=
      this.anchor && new CopySelection(this.text, this.lines, [this.anchor, this.place], this.unit, this.flows);
    return this.selected;
  }

  private select(anchor: Place | undefined, unit: SelectionUnit): void {
    this.anchor = anchor;
    this.unit = unit;
    this.selected = undefined;
  }

  private searchWord(direction: "up" | "down"): void {
    const { text, lines, place } = this;
    const word = new CopySelection(text, lines, [place, place], "word", []).toString().trim();
    if (!word) return;
    // From its start, or a search upward would find this very word.
    this.moveTo(lines.wordEdge(place, -1, "word"));
    this.search(word, direction);
  }

  private swapEnds(): void {
    const { anchor } = this;
    if (!anchor) return;
    this.anchor = this.place;
    this.moveTo(anchor);
  }

  /** The character nearest to a point of the text. */
  private placeAt(column: number, row: number): Place {
    const y = clamp(row, 0, this.text.rowCount - 1);
    const { line, cell } = this.text.placeOf({ x: clamp(column, 0, this.size.cols - 1), y });
    // A wide character that did not fit leaves a gap at the end of the row, which belongs to no place.
    const inRow = this.text.pointOf({ line, cell }).y === y ? cell : cell - 1;
    return { line, cell: characterStart(this.lines.read(line).cells, inRow) };
  }

  private moveTo(place: Place): void {
    const { x, y } = this.text.pointOf(place);
    this.place = place;
    this.column = x;
    this.top = clamp(this.top, y - this.size.rows + 1, y);
    this.selected = undefined;
  }

  private moveToRow(row: number): void {
    const { column } = this;
    const y = clamp(row, 0, this.text.rowCount - 1);
    const x = this.unit === "rectangle" ? column : Math.min(column, lengthOf(this.text.row(y)) - 1);
    this.moveTo(this.placeAt(x, y));
    this.column = column;
  }

  private turnPage(rows: number): void {
    this.top = clamp(this.top + rows, 0, this.topMax);
    this.moveToRow(this.y + rows);
  }

  /** The corner of a rectangle keeps to its row, and may go past the end of the text there. */
  private beside(from: Place, step: Step): Place {
    if (this.unit !== "rectangle") return this.lines.beside(from, step);
    const { x, y } = this.text.pointOf(from);
    return this.placeAt(step > 0 ? characterEnd(this.text.row(y), x) : x - 1, y);
  }

  private matchFrom(from: Place, sense: Step): Place | undefined {
    return this.lastSearch?.next(from, this.lastSearch.step === sense ? 1 : -1);
  }

  private jumpFrom(from: Place, sense: Step): Place {
    const jump = this.lastJump;
    return jump ? this.lines.find(from, jump.character, jump.step === sense ? 1 : -1, jump.stopsShort) : from;
  }
}

/** Makes a move `count` times, in no more than two passes over the text however large the count. */
function repeated(from: Place, count: number, move: (from: Place) => Place): Place {
  const first = move(from);
  let place = first;
  for (let done = 1, left = count - 1; left > 0; done++) {
    const next = move(place);
    if (comparePlaces(next, place) === 0) break;
    place = next;
    left = comparePlaces(next, first) === 0 ? (left - 1) % done : left - 1;
  }
  return place;
}
