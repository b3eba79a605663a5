// The shapes in the transcript besides messages: a remark, a warning and a card.
import { clockTime } from "../../shared/text.js";
import { colours, dim, firstToFit, framed, type Line, labelled, lineWidth, plain } from "../spans.js";

/** The rows of an entry at a width. None for what the transcript leaves out. */
export type View = (width: number) => Line[];

export function remark(at: number | string, text: string): View {
  return (width) => labelled(dim(`${clockTime(at)} · `), [dim(text)], width);
}

export function warning(at: number | string, text: Line): View {
  return (width) => labelled(plain(`${clockTime(at)} ! `, colours.yellow), text, width);
}

/** It takes the first of the titles that fits. The body's lines must be at most `width - 4` wide. */
export function card(titles: readonly Line[], body: readonly Line[], width: number): Line[] {
  const rule = (cells: number): string => "─".repeat(Math.max(0, cells));
  const heading = firstToFit(titles, width - 5);
  const top = framed([dim("╭─ ")], heading, [dim(` ${rule(width - 5 - lineWidth(heading))}╮`)]);
  const rows = body.map((line) =>
    framed([dim("│ ")], line, [plain(" ".repeat(Math.max(0, width - 3 - lineWidth(line)))), dim("│")]),
  );
  return [[], top, ...rows, framed([dim(`╰${rule(width - 2)}╯`)], [])];
}
