// Styled text for our own chrome. It uses only the terminal's basic colours, so it reads on light and dark alike.
import { Bg, Colour, Fg, Row } from "../../panes/cells.js";
import type { Flow } from "../../panes/copy-selection.js";
import { graphemesOf, widthOf } from "../../panes/graphemes.js";

export const colours = { red: 1, green: 2, yellow: 3, blue: 4, magenta: 5, cyan: 6 } as const;

export interface Style {
  readonly colour?: number | undefined;
  readonly isBold?: boolean;
  readonly isDim?: boolean;
  readonly isInverse?: boolean;
  readonly isItalic?: boolean;
  readonly isUnderlined?: boolean;
}

export interface Span extends Style {
  readonly text: string;
}

export type Line = readonly Span[] & {
  /** It goes on from the line above, so a copy joins the two. */
  readonly continues?: boolean;
  /** The cells that a copy takes, if not all of them. */
  readonly content?: { readonly from: number; readonly to: number };
};

export const plain = (text: string, colour?: number): Span => ({ text, colour });
export const dim = (text: string): Span => ({ text, isDim: true });
export const bold = (text: string, colour?: number): Span => ({ text, colour, isBold: true });
export const inverse = (text: string, colour?: number): Span => ({ text, colour, isInverse: true });

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0);
}

export function flowOf(line: Line): Flow {
  return { continues: line.continues === true, ...(line.content ?? { from: 0, to: lineWidth(line) }) };
}

/** A line between an indent or borders, which a copy leaves out. */
export function framed(left: Line, line: Line, right: Line = []): Line {
  const { continues, from, to } = flowOf(line);
  const indent = lineWidth(left);
  return Object.assign([...left, ...line, ...right], { continues, content: { from: from + indent, to: to + indent } });
}

/** Prose in a narrower column is hard to read. */
const columnWidthMin = 28;
/** A bullet or a tick keeps its column at any width. */
const markWidthMax = 4;

/** Wraps a text in a column of its own, with a label before its first row. If that is too narrow, it runs on under the label. */
export function labelled(label: Span, text: Line, width: number): Line[] {
  const labelWidth = widthOf(label.text);
  const indent = labelWidth <= markWidthMax || width - labelWidth >= columnWidthMin ? labelWidth : 2;
  return wrap(text, width - indent, labelWidth - indent).map((line, row) =>
    row === 0 ? [label, ...line] : framed([plain(" ".repeat(indent))], line),
  );
}

/** Cuts a line that is too wide, and marks the cut. */
export function fit(line: Line, width: number): Line {
  if (lineWidth(line) <= width) return line;
  const kept: Span[] = [];
  let room = width - 1;
  for (const span of line) {
    let text = "";
    for (const grapheme of graphemesOf(span.text)) {
      room -= grapheme.width;
      if (room < 0) return width > 0 ? [...kept, { ...span, text: `${text}…` }] : [];
      text += grapheme.text;
    }
    kept.push({ ...span, text });
  }
  return kept;
}

/** Of ever shorter wordings. If none fits, the last is cut. */
export function firstToFit(wordings: readonly Line[], width: number): Line {
  return wordings.find((line) => lineWidth(line) <= width) ?? fit(wordings.at(-1)!, width);
}

/** One line of exactly `width`: the left part, filler, and the right part if there is room for it. */
export function spread(left: Line, right: Line, width: number, filler = plain(" ")): Line {
  const kept = fit(left, width);
  const room = width - lineWidth(kept);
  const end = lineWidth(right) <= room ? right : [];
  return [...kept, { ...filler, text: filler.text.repeat(room - lineWidth(end)) }, ...end];
}

/** Each word with the space after it, and each newline. A word may change its style on the way. */
function wordsOf(spans: Line): Span[][] {
  const words: Span[][] = [];
  let isOpen = false;
  for (const span of spans) {
    for (const text of span.text.replaceAll("\t", "    ").match(/\n|[^ \n]+ ?| /g) ?? []) {
      if (isOpen && text !== "\n") words.at(-1)!.push({ ...span, text });
      else words.push([{ ...span, text }]);
      isOpen = !/[ \n]$/.test(text);
    }
  }
  return words;
}

/** Breaks text at its newlines, and at spaces where it is too wide. A space at a break stays at the end of its row. */
export function wrap(spans: Line, width: number, usedOfFirstRow = 0): Line[] {
  const lines: Line[] = [];
  let line: Span[] = [];
  let used = usedOfFirstRow;
  const breakLine = (continues: boolean): void => {
    lines.push(line);
    line = Object.assign([], { continues });
    used = 0;
  };
  const append = (span: Span, text: string, textWidth: number): void => {
    line.push({ ...span, text });
    used += textWidth;
  };
  for (const word of wordsOf(spans)) {
    if (word[0]!.text === "\n") {
      breakLine(false);
      continue;
    }
    const wordWidth = lineWidth(word);
    if (used + wordWidth > width && wordWidth <= width) breakLine(true);
    for (const part of word) {
      if (wordWidth <= width) append(part, part.text, widthOf(part.text));
      else {
        for (const grapheme of graphemesOf(part.text)) {
          if (used + grapheme.width > width && used > 0) breakLine(true);
          append(part, grapheme.text, grapheme.width);
        }
      }
    }
  }
  return [...lines, line];
}

/** A command's output. A row of a table that is too wide goes on under its second column, or on the next line in a narrow console. */
export function outputLines(output: string, width: number): Line[] {
  return output.split("\n").flatMap((row): Line[] => {
    const [, head, rest] = /^(\s*\S+(?: \S+)? {2,})(\S.*)$/.exec(row) ?? [];
    if (row.length <= width) return wrap([plain(row)], width);
    const [indent] = /^ {0,4}/.exec(row)!;
    if (!head || !rest) return labelled(plain(indent), [plain(row.slice(indent.length))], width);
    if (width - head.length < columnWidthMin)
      return [...wrap([plain(head.trimEnd())], width), ...labelled(plain("    "), [dim(rest)], width)];
    return labelled(plain(head), [plain(rest)], width);
  });
}

export function styleWords({
  colour,
  isBold,
  isDim,
  isInverse,
  isItalic,
  isUnderlined,
}: Style): [fg: number, bg: number] {
  const fg = (colour === undefined ? 0 : Colour.Basic | colour) | (isBold ? Fg.Bold : 0) | (isInverse ? Fg.Inverse : 0);
  const bg = isDim ? Bg.Chrome | Bg.Dim : colour === undefined ? 0 : Bg.Chrome;
  return [fg | (isUnderlined ? Fg.Underline : 0), bg | (isItalic ? Bg.Italic : 0)];
}

export function rowOf(line: Line, width: number): Row {
  const row = new Row(width);
  let x = 0;
  for (const span of line) {
    const [fg, bg] = styleWords(span);
    for (const grapheme of graphemesOf(harmless(span.text))) {
      if (x + grapheme.width > width) return row;
      row.put(x, grapheme.text, grapheme.width, fg, bg);
      x += grapheme.width;
    }
  }
  return row;
}

/** Whatever a span holds, no control character gets into a cell and from there to a terminal. */
export function harmless(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
