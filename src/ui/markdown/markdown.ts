// A message as rows. Chat is no document: its lines, blank lines, indents and list marks stay as they were typed.
import { dim, framed, type Line, labelled, lineWidth, plain, type Span, wrap } from "../spans.js";
import { codeSpans } from "./code.js";
import { inlineSpans, type Prose } from "./inline.js";

type Block = (width: number) => Line[];

/** A fence may also open at the end of a line, as in "@claude ```sh". */
const fenceOpening = /^(?<before>[^`]*?)(?<ticks>`{3,}) ?(?<language>[\w+#.-]*)[ \t]*$/;
const heading = /^(?:#{2,6} +|# +(?!\p{Ll}))(?=\S)/u;
const itemMark = /^ *(?:(?:[-*+]|\d{1,9}[.)]) +(?:\[[ xX]\] )?|(?:> ?)+)/;
const tableRule = /^:?-+:?$/;
const columnGap = 2;
/** Text in a narrower column is hard to read. */
const columnWidthMin = 10;

function lineBlock(line: string, prose: Prose): Block {
  if (heading.test(line)) {
    const title = inlineSpans(line.replace(heading, ""), prose);
    const spans = title.map((span) => ({ ...span, isBold: true, isUnderlined: true }));
    return (width) => wrap(spans, width);
  }
  const mark = itemMark.exec(line)?.[0] ?? "";
  const spans = inlineSpans(line.slice(mark.length), prose);
  const label = mark.includes(">") ? dim(mark) : plain(mark);
  return (width) =>
    mark && width - mark.length >= columnWidthMin ? labelled(label, spans, width) : wrap([label, ...spans], width);
}

function codeBlock(lines: readonly string[], language: string, indent: number): Block {
  const margin = new RegExp(`^ {0,${indent}}`);
  const spans = codeSpans(lines.map((line) => line.replace(margin, "")).join("\n"), language);
  return (width) => wrap(spans, width - 2).map((line) => framed([dim("▏ ")], line));
}

function cellsOf(row: string): string[] {
  const cells = row.trim().replace(/^\||\|$/g, "");
  return cells.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}

/** The rows of the table that starts at a line, with the rule under its heading. None if there is no such table. */
function tableAt(lines: readonly string[], start: number): string[][] {
  const rule = lines[start + 1]?.includes("|") ? cellsOf(lines[start + 1]!) : [];
  if (rule.length === 0 || !rule.every((cell) => tableRule.test(cell))) return [];
  const rows: string[][] = [];
  for (let at = start; lines[at]?.includes("|") && cellsOf(lines[at]!).length === rule.length; at++)
    rows.push(cellsOf(lines[at]!));
  return rows;
}

/** Narrow columns keep their width, and the wide ones share what is left. */
function columnWidths(wanted: readonly number[], width: number): number[] {
  const widths = [...wanted];
  let left = width - columnGap * (wanted.length - 1);
  for (const [rank, [column, want]] of [...wanted.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    widths[column] = Math.min(want, Math.floor(left / (wanted.length - rank)));
    left -= widths[column];
  }
  return widths;
}

function tableBlock([head, rule, ...body]: readonly string[][], prose: Prose, asTyped: string): Block {
  const titles = head!.map((cell) => inlineSpans(cell, prose).map((span): Span => ({ ...span, isBold: true })));
  const rows = [titles, ...body.map((row) => row.map((cell) => inlineSpans(cell, prose)))];
  const wanted = titles.map((_, column) => Math.max(1, ...rows.map((row) => lineWidth(row[column]!))));
  return (width) => {
    const widths = columnWidths(wanted, width);
    if (widths.some((each, column) => each < Math.min(wanted[column]!, columnWidthMin)))
      return wrap(prose(asTyped), width);
    const padded = (cell: Line, column: number): Line => {
      const pad = plain(" ".repeat(Math.max(0, widths[column]! - lineWidth(cell))));
      const gap = plain(" ".repeat(column > 0 ? columnGap : 0));
      return rule![column]!.endsWith("-:") && !rule![column]!.startsWith(":")
        ? [gap, pad, ...cell]
        : [gap, ...cell, pad];
    };
    const linesOf = (row: readonly Line[]): Line[] => {
      const cells = row.map((cell, column) => wrap(cell, widths[column]!));
      const height = Math.max(...cells.map(({ length }) => length));
      return Array.from({ length: height }, (_, y) => cells.flatMap((cell, column) => padded(cell[y] ?? [], column)));
    };
    return rows
      .toSpliced(
        1,
        0,
        widths.map((each) => [dim("─".repeat(each))]),
      )
      .flatMap(linesOf);
  };
}

/** Reads the text once. The result gives its rows at any width. */
export function markdown(text: string, prose: Prose): Block {
  const lines = text.split("\n");
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    const { before = "", ticks, language = "" } = (line.includes("```") && fenceOpening.exec(line)?.groups) || {};
    const table = ticks ? [] : tableAt(lines, at);
    if (ticks && at + 1 < lines.length) {
      const start = at + 1;
      const closes = (each: string): boolean => each.trim().startsWith(ticks) && /^`+$/.test(each.trim());
      for (at = start; at < lines.length && !closes(lines[at]!); ) at++;
      if (before.trim()) blocks.push(lineBlock(before.trimEnd(), prose));
      blocks.push(codeBlock(lines.slice(start, at), language, before.trim() ? 0 : before.length));
    } else if (table.length >= 2) {
      blocks.push(tableBlock(table, prose, lines.slice(at, at + table.length).join("\n")));
      at += table.length - 1;
    } else blocks.push(lineBlock(line, prose));
  }
  return (width) => blocks.flatMap((block) => block(width));
}
