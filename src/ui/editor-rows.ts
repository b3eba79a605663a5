// Breaks an editor's text into rows. Unlike `wrap`, it keeps every character, so that offsets into the text hold.
import type { Point } from "../../panes/geometry.js";
import { type Grapheme, graphemesOf, widthOf } from "../../panes/graphemes.js";

export interface Rows {
  readonly rows: readonly { readonly start: number; readonly text: string }[];
  readonly cursor: Point;
}

/** As `graphemesOf`, but a newline or a tab is always one of its own, and nothing is dropped. */
export function stepsOf(text: string): Grapheme[] {
  return text.split(/([\n\t])/).flatMap((part): Grapheme[] => {
    if (part === "\n" || part === "\t") return [{ text: part, width: Number(part === "\t") }];
    const graphemes = graphemesOf(part);
    const droppedLength = graphemes.reduce((left, { text }) => left - text.length, part.length);
    return droppedLength > 0 ? [{ text: part.slice(0, droppedLength), width: 0 }, ...graphemes] : graphemes;
  });
}

/** Breaks after spaces, and within a word only if it is wider than a row. */
function rowsOfLine(line: string, width: number): string[] {
  const rows = [""];
  let used = 0;
  for (const word of line.match(/[^ ]+ ?| /g) ?? []) {
    const whole = { text: word, width: widthOf(word) };
    for (const piece of whole.width <= width ? [whole] : stepsOf(word)) {
      if (used > 0 && used + piece.width > width) {
        rows.push("");
        used = 0;
      }
      rows[rows.length - 1] += piece.text;
      used += piece.width;
    }
  }
  return rows;
}

export class EditorRows {
  width = Number.POSITIVE_INFINITY;
  /** The rows of each line of the last text: a key changes one line, and a paste may have brought thousands. */
  private known = new Map<string, string[]>();

  layOut(text: string, cursor: number, width: number): Rows {
    const known = width === this.width ? this.known : undefined;
    this.width = width;
    this.known = new Map();
    const rows: { start: number; text: string }[] = [];
    let start = 0;
    for (const line of text.replaceAll("\t", " ").split("\n")) {
      const parts = known?.get(line) ?? rowsOfLine(line, width);
      this.known.set(line, parts);
      for (const part of parts) {
        rows.push({ start, text: part });
        start += part.length;
      }
      start++;
    }
    const y = rows.findLastIndex((row) => row.start <= cursor);
    return { rows, cursor: { x: widthOf(rows[y]!.text.slice(0, cursor - rows[y]!.start)), y } };
  }
}
