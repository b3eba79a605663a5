import { closest, distance } from "fastest-levenshtein";
import stripAnsi from "strip-ansi";
import { minuteMs } from "./durations.js";

/** Text from a user or an agent, with nothing left in it that a terminal would act on. */
export function plainText(text: string): string {
  return stripAnsi(text)
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
}

/** Plain text on one line of at most `lengthMax` characters. */
export function oneLine(text: string, lengthMax = 200): string {
  const line = plainText(text).replace(/\s+/g, " ").trim();
  return line.length > lengthMax ? `${line.slice(0, lengthMax - 1)}…` : line;
}

/** JSON that is safe to print. `JSON.stringify` leaves DEL and the C1 controls as they are. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value ?? {}).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

/** Someone's word, made safe to repeat in an error. */
export function quoted(word: string): string {
  return `"${word.slice(0, 80).replace(/\p{Cc}/gu, "?")}"`;
}

export function firstSentence(text: string): string {
  return text.replace(/\. .*/, ".");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The sentence that follows "unknown X": the near spelling if there is one, else the choices. */
export function suggestion(word: string, choices: readonly string[], mark = ""): string {
  if (choices.length === 0) return "There are none.";
  const near = nearSpelling(word, choices);
  if (near !== undefined) return `Did you mean ${mark}${near}?`;
  const listed = choices.slice(0, 12).map((choice) => mark + choice);
  return `Choose from ${listed.join(", ")}${choices.length > listed.length ? ", …" : "."}`;
}

/** The choice that a word may be a slip for. There must be at least one. */
export function nearSpelling(word: string, choices: readonly string[]): string | undefined {
  const typed = word.slice(0, 80).toLowerCase();
  // Swapped letters are the commonest slip, and edit distance counts them as two.
  const letters = (text: string): string => [...text].sort().join("");
  const evident = choices.find((choice) => (typed && choice.startsWith(typed)) || letters(choice) === letters(typed));
  const nearest = evident ?? closest(typed, [...choices]);
  return evident !== undefined || distance(typed, nearest) <= Math.round(typed.length / 3) ? nearest : undefined;
}

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number): number => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
  const pad = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Local time, as `14:05`. */
export function clockTime(time: string | number | Date): string {
  return new Date(time).toTimeString().slice(0, 5);
}

/** Local time, as `14:05` on the same day as `now` and as `Mon 3 Aug 14:05` on another. */
export function dayAndTime(time: string | number, now = Date.now()): string {
  const [[weekday, month, day, year], today] = [new Date(time).toDateString().split(" "), new Date(now).toDateString()];
  if (new Date(time).toDateString() === today) return clockTime(time);
  return `${weekday} ${Number(day)} ${month}${today.endsWith(year!) ? "" : ` ${year}`} ${clockTime(time)}`;
}

/** As `2026-03-01`. */
export function localDate(time: string | number | Date): string {
  const date = new Date(time);
  return new Date(+date - date.getTimezoneOffset() * minuteMs).toISOString().slice(0, 10);
}
