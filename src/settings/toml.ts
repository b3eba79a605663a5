// Reading a TOML file against a schema. Every error names the file, the line and the key.
import { readFileSync, statSync } from "node:fs";
import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import { settingsFileBytesMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine, quoted } from "../shared/text.js";
import { explained } from "./explain.js";
import { respelt } from "./shapes.js";
import { lineOf, type Path, type Statement, statementsOf } from "./toml-lines.js";

/** A file as it was at one moment. What is checked, shown and used is this text, and never a second reading. */
export interface TextFile {
  readonly path: string;
  /** With its byte order mark and line ends. */
  readonly text: string;
}

export interface Toml<Value> {
  readonly value: Value;
  /** The path as the file spells it, if the file has it. */
  written(path: Path): Path | undefined;
  /** The same for any path. The part that the file does not have stays as it is. */
  spelling(path: Path): Path;
  /** `FILE:LINE` */
  placeOf(path: Path): string;
  /** For a fault that the schema cannot see. */
  refusal(path: Path, problem: string): Refusal;
}

/** Undefined if there is no such file. */
export function readTextFile(path: string): TextFile | undefined {
  try {
    // A link in a cloned repository may lead to a device, which never ends.
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > settingsFileBytesMax)
      throw new Refusal(`Cannot read ${path}: it must be a plain file of at most ${settingsFileBytesMax >> 10} KB.`);
    return { path, text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path)) };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof TypeError) throw new Refusal(`${path} is not UTF-8, which TOML requires. Save it as UTF-8.`);
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new Refusal(`Cannot read ${path}: ${code}. Make it a file that you can read.`);
  }
}

export const withoutMark = (text: string): string => text.replace(/^\ufeff/, "");

/** Spells out the characters that a terminal would act on, hide or reorder, and those that pass for a space. */
export function withHiddenShown(line: string): string {
  return line.replace(
    /(?![\t ])[\p{Cc}\p{Cf}\p{Z}]/gu,
    (hidden) => `<U+${hidden.codePointAt(0)!.toString(16).toUpperCase()}>`,
  );
}

function parsed(text: string, file: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]!.replace(/^Invalid TOML document: /, "");
    const line = quoted(withHiddenShown(text.split("\n")[error.line - 1] ?? "").trim());
    throw new Refusal(oneLine(`${file}:${error.line}: ${cause}, in ${line}. Correct that line.`, 1000));
  }
}

/** Keys may have any letter case, and dashes for underscores. */
export function parseToml<Schema extends z.ZodType>(file: TextFile, schema: Schema): Toml<z.output<Schema>> {
  const text = withoutMark(file.text).replaceAll("\r\n", "\n");
  const spellings = new Map<string, Path>();
  let statements: Statement[] | undefined;
  const written = (path: Path): Path | undefined => spellings.get(JSON.stringify(path));
  const spelling = (path: Path): Path =>
    written(path) ?? (path.length > 0 ? [...spelling(path.slice(0, -1)), path.at(-1)!] : []);
  const placeOf = (path: Path): string => {
    statements ??= statementsOf(text);
    return `${file.path}:${lineOf(statements, spelling(path))}`;
  };
  const refusal = (path: Path, problem: string): Refusal =>
    new Refusal(oneLine([placeOf(path), spelling(path).join("."), problem].filter(Boolean).join(": "), 1000));

  const data = respelt(parsed(text, file.path), schema, (path, spelt) => {
    const earlier = written(path);
    spellings.set(JSON.stringify(path), spelt);
    if (earlier) throw refusal(path, `it is set already, as ${quoted(earlier.at(-1)!)}. Keep one of the two.`);
  });
  const checked = schema.safeParse(data, { reportInput: true });
  if (checked.success) return { value: checked.data, written, spelling, placeOf, refusal };
  const { path, problem } = explained(checked.error.issues, schema);
  throw refusal(path, problem);
}
