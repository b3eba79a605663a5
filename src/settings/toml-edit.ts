// Small changes to a TOML text that leave its other lines as they are, comments and line ends included.
import { stringify } from "smol-toml";
import { withoutMark } from "./toml.js";
import { depthIn, type Path, type Statement, statementsOf } from "./toml-lines.js";

export function keyText(path: Path): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : valueText(key))).join(".");
}

export function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (typeof value !== "object" || value === null) return stringify({ value }).slice("value = ".length).trimEnd();
  const pairs = Object.entries(value).map(([key, inner]) => `${keyText([key])} = ${valueText(inner)}`);
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

export class TomlEditor {
  private readonly mark: string;
  private readonly lineEnd: string;
  /** Each with its own line end. */
  private readonly lines: string[];

  constructor(text: string) {
    const body = withoutMark(text);
    this.mark = text.slice(0, text.length - body.length);
    this.lineEnd = /\r?\n/.exec(body)?.[0] ?? "\n";
    this.lines = body.match(/[^\n]*\n|[^\n]+/g) ?? [];
  }

  get text(): string {
    return this.mark + this.lines.join("");
  }

  private get statements(): Statement[] {
    return statementsOf(this.lines.join("").replaceAll("\r\n", "\n"));
  }

  /** Whether the table has a `[table]` line of its own. */
  has(table: Path): boolean {
    return this.statements.some((statement) => keyText(statement.table) === keyText(table));
  }

  /** Takes out every statement that sets this key or anything below it. Their comments stay. */
  remove(path: Path): void {
    for (const statement of this.statements.reverse()) {
      if (depthIn(statement, path) < path.length) continue;
      const comment = statement.comment.trim();
      this.replace(statement.start, statement.end, comment ? [comment] : []);
    }
  }

  /** Sets keys in a table, so that they come in the order given. Each keeps its comment. */
  set(table: Path, values: Readonly<Record<string, unknown>>): void {
    const inTable = this.statements.filter((statement) => keyText(statement.table) === keyText(table));
    const former = (key: string): Statement | undefined =>
      inTable.find((each) => Object.hasOwn(each.values ?? {}, key));
    const lines = Object.entries(values).map(
      ([key, value]) => `${keyText([key])} = ${valueText(value)}${former(key)?.comment ?? ""}`,
    );
    const { length } = this.lines;
    if (inTable.length === 0) {
      const gap = this.lines.at(-1)?.trim() ? [""] : [];
      this.replace(length, length, [...gap, `[${keyText(table)}]`, ...lines]);
      return;
    }
    // The keys that are there give their places to the first of the new lines, and the rest follow.
    const places = inTable.filter((statement) => Object.keys(values).some((key) => former(key) === statement));
    const { end } = inTable.at(-1)!;
    this.replace(end, end, lines.slice(places.length));
    for (const [at, { start, end }] of [...places.entries()].reverse()) this.replace(start, end, [lines[at]!]);
  }

  private replace(start: number, end: number, lines: readonly string[]): void {
    if (lines.length > 0 && this.lines[start - 1]?.endsWith("\n") === false) this.lines[start - 1] += this.lineEnd;
    this.lines.splice(start, end - start, ...lines.map((line) => line + this.lineEnd));
  }
}
