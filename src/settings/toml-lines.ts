// Where things stand in a TOML text. The parser keeps no positions, so the text is parsed again, a statement at a time.
import { parse } from "smol-toml";

export type Path = readonly string[];

/** A `[table]` line, or a key with its value. */
export interface Statement {
  /** Indexes of its first line, and of the line after its last. */
  readonly start: number;
  readonly end: number;
  /** The table that it opens or is in. An entry of a `[[list]]` has its index here. */
  readonly table: Path;
  /** What it sets in that table. Undefined for a `[table]` line. */
  readonly values?: object;
  /** What follows it on its last line, with the spaces before that. */
  readonly comment: string;
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Strings, comments, brackets and line ends: all that decides where a statement ends. */
const marks = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(?<![ \t])[ \t]*#[^\n]*|[[\]{}\n]/gs;

/** `lengths` counts the entries of each `[[list]]` so far. */
function tableOpenedBy(header: unknown, lengths: Map<string, number>): Path {
  const path: string[] = [];
  for (let rest = header; isTable(rest) && Object.keys(rest).length > 0; ) {
    const [key, inner] = Object.entries(rest)[0]!;
    path.push(key);
    const id = JSON.stringify(path);
    if (Array.isArray(inner)) lengths.set(id, (lengths.get(id) ?? 0) + 1);
    if (lengths.has(id)) path.push(`${lengths.get(id)! - 1}`);
    rest = inner;
  }
  return path;
}

/** The text must be valid TOML, with plain line ends. */
export function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  const lengths = new Map<string, number>();
  let table: Path = [];
  let [from, start, depth, comment] = [0, 0, 0, ""];
  for (const { 0: mark, index } of `${text}\n`.matchAll(marks)) {
    if (mark === "[" || mark === "{") depth++;
    else if (mark === "]" || mark === "}") depth--;
    else if (depth === 0 && /^\s*#/.test(mark)) comment = mark;
    if (mark !== "\n" || depth > 0) continue;
    const source = text.slice(from, index);
    const values = parse(source);
    const end = start + source.split("\n").length;
    const isHeader = /^\s*\[/.test(source);
    if (isHeader) table = tableOpenedBy(values, lengths);
    if (Object.keys(values).length > 0) statements.push({ start, end, table, comment, ...(!isHeader && { values }) });
    [from, start, comment] = [index + 1, end, ""];
  }
  return statements;
}

/** How many leading parts of a path a statement spells out. */
export function depthIn({ table, values }: Statement, path: Path): number {
  let inner: unknown = table.reduceRight((inside: unknown, key) => ({ [key]: inside }), values);
  const missing = path.findIndex((key) => {
    if (typeof inner !== "object" || inner === null || !Object.hasOwn(inner, key)) return true;
    inner = (inner as Record<string, unknown>)[key];
    return false;
  });
  return missing < 0 ? path.length : missing;
}

/** The line, from 1, of a key. For one that is missing, that of its table. */
export function lineOf(statements: readonly Statement[], path: Path): number {
  const depths = statements.map((statement) => depthIn(statement, path));
  const deepest = depths.reduce((most, depth) => Math.max(most, depth), 0);
  return deepest > 0 ? statements[depths.indexOf(deepest)]!.start + 1 : 1;
}
