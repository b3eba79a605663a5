import { type Cells, textAt, usedWidth, widthAt } from "./cells.js";
import type { PaneText, Place } from "./pane-text.js";

export type Step = 1 | -1;
/** Which characters make one word: letters apart from punctuation, or everything between blanks. */
type WordKind = "word" | "space";

const wordCharacter = /^[\p{L}\p{N}_]/u;
const blank = 0;

export function comparePlaces(a: Place, b: Place): number {
  return a.line - b.line || a.cell - b.cell;
}

/** The cells up to the last one that is not blank. */
export function lengthOf(cells: Cells): number {
  let length = usedWidth(cells);
  while (length > 0 && textAt(cells, length - 1) === " ") length--;
  return length;
}

/** The left half, if `x` is the right half of a wide character. */
export function characterStart(cells: Cells, x: number): number {
  return x > 0 && x < cells.width && widthAt(cells, x) === 0 ? x - 1 : x;
}

export function characterEnd(cells: Cells, x: number): number {
  return x + (x < cells.width && widthAt(cells, x) === 2 ? 2 : 1);
}

/** Moves through text by characters, words and paragraphs. Lines are whole here, however they are wrapped. */
export class CopyLines {
  private last: { line: number; cells: Cells; length: number } | undefined;

  constructor(private readonly text: PaneText) {}

  get count(): number {
    return this.text.lineCount;
  }

  read(line: number): { cells: Cells; length: number } {
    if (this.last?.line !== line) {
      const cells = this.text.line(line);
      this.last = { line, cells, length: lengthOf(cells) };
    }
    return this.last;
  }

  /** Far cheaper than `read`, which builds the cells. */
  textOf(line: number): string {
    return this.text.lineText(line);
  }

  lineEnd(line: number): Place {
    const { cells, length } = this.read(line);
    return { line, cell: characterStart(cells, Math.max(0, length - 1)) };
  }

  indentation(line: number): Place {
    const { cells, length } = this.read(line);
    let cell = 0;
    while (cell < length && textAt(cells, cell) === " ") cell++;
    return { line, cell };
  }

  /** The character before or after, on the next line if need be. */
  beside(place: Place, step: Step): Place {
    let next = this.step(place, step);
    if (next && next.cell > 0 && next.cell === this.read(next.line).length) next = this.step(next, step);
    return next ?? place;
  }

  nextWord(from: Place, kind: WordKind): Place {
    return this.nonBlankAfter(this.wordEdge(from, 1, kind), 1) ?? from;
  }

  /** The end of the next word, or the start of the one before. */
  farEdge(from: Place, step: Step, kind: WordKind): Place {
    const inWord = this.nonBlankAfter(from, step);
    return inWord ? this.wordEdge(inWord, step, kind) : from;
  }

  /** The last character of the word, or of the blanks, that `from` is in. */
  wordEdge(from: Place, step: Step, kind: WordKind): Place {
    if (from.cell >= this.read(from.line).length) return from;
    const group = this.groupAt(from, kind);
    for (let place = from; ; ) {
      const next = this.step(place, step);
      if (next?.line !== from.line || this.groupAt(next, kind) !== group) return place;
      place = next;
    }
  }

  /** The empty line beyond this paragraph, or the end of the text. */
  paragraph(from: Place, step: Step): Place {
    let { line } = from;
    const last = step > 0 ? this.count - 1 : 0;
    while (line !== last && this.read(line).length === 0) line += step;
    while (line !== last && this.read(line).length > 0) line += step;
    return step > 0 ? this.lineEnd(line) : { line, cell: 0 };
  }

  /** The next such character in the line. One that stops short passes over a neighbour, or it could not be repeated. */
  find(from: Place, character: string, step: Step, stopsShort: boolean): Place {
    const { cells, length } = this.read(from.line);
    let before = from;
    for (let at = this.step(from, step); at?.line === from.line; before = at, at = this.step(at, step)) {
      if (at.cell >= length || textAt(cells, at.cell) !== character) continue;
      if (!stopsShort) return at;
      if (before !== from) return before;
    }
    return from;
  }

  /** The end of each line counts as one blank character. */
  private step({ line, cell }: Place, step: Step): Place | undefined {
    const { cells, length } = this.read(line);
    if (step > 0 && cell < length) return { line, cell: characterEnd(cells, cell) };
    if (step > 0) return line + 1 < this.count ? { line: line + 1, cell: 0 } : undefined;
    if (cell > 0) return { line, cell: characterStart(cells, Math.min(cell - 1, length)) };
    return line > 0 ? { line: line - 1, cell: this.read(line - 1).length } : undefined;
  }

  private nonBlankAfter(from: Place, step: Step): Place | undefined {
    let place = this.step(from, step);
    while (place && this.groupAt(place, "space") === blank) place = this.step(place, step);
    return place;
  }

  private groupAt({ line, cell }: Place, kind: WordKind): number {
    const { cells, length } = this.read(line);
    const character = cell < length ? textAt(cells, cell) : " ";
    if (/^\s/.test(character)) return blank;
    return kind === "space" || wordCharacter.test(character) ? 1 : 2;
  }
}
