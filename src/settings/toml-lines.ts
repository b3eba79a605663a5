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
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

function wholeStatement(lines: readonly string[]): object | undefined {
  // Only a closing mark can end a value of several lines.
  if (lines.length > 1 && !/[\]}]|"""|'''/.test(lines.at(-1)!)) return undefined;
  try {
    return parse(`${lines.join("\n")}\n`);
  } catch {
    return undefined;
  }
}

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

/** The text must be valid TOML. */
export function statementsOf(text: string): Statement[] {
  const lines = text.split("\n");
  const statements: Statement[] = [];
  const lengths = new Map<string, number>();
  let table: Path = [];
  for (let start = 0, end = 1; end <= lines.length; end++) {
    const values = wholeStatement(lines.slice(start, end));
    if (!values) continue;
    const isHeader = /^\s*\[/.test(lines[start]!);
    if (isHeader) table = tableOpenedBy(values, lengths);
    if (Object.keys(values).length > 0) statements.push({ start, end, table, ...(!isHeader && { values }) });
    start = end;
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
