// What the screen rules of several CLIs have in common.
import type { Screen, ScreenCell } from "../panes/screen.js";
import { soundsLikeLimit } from "./limits.js";
import type { Reading } from "./provider.js";

export const unknownScreen: Reading = { state: "unknown", evidence: "an unknown screen" };

/** The cells in which a prompt's text can be. `bottom` and `right` lie just outside. */
export interface PromptArea {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right?: number;
}

export interface Prompt {
  readonly text: string;
  /** Spaces and blank lines leave no text, but they are a draft too. */
  readonly isEmpty: boolean;
}

export function hasCursor({ cursor }: Screen, { top, bottom, left }: PromptArea): boolean {
  return cursor.y >= top && cursor.y < bottom && cursor.x >= left;
}

/** `isHint` tells placeholders and suggestions from what was typed. */
export function readPrompt(screen: Screen, area: PromptArea, isHint: (cell: ScreenCell) => boolean): Prompt {
  const rows: ScreenCell[][] = [];
  for (let y = area.top; y < area.bottom; y++) rows.push(screen.cells(y).slice(area.left, area.right));
  const isInk = (cell: ScreenCell): boolean => cell.text.trim() !== "";
  const isAtStart = screen.cursor.y === area.top && screen.cursor.x === area.left;
  // A CLI that draws its own cursor takes the hint's style off the character under it.
  const ink = rows.flat().slice(rows[0]?.[0]?.isInverse ? 1 : 0);
  const isAllHint = ink.some(isInk) && ink.filter(isInk).every(isHint);
  if (isAtStart && isAllHint) return { text: "", isEmpty: rows.slice(1).every((row) => row.some(isInk)) };
  const lines = rows.map((row) => row.map((cell) => (isHint(cell) ? " " : cell.text)).join(""));
  const text = lines.map((line) => line.trimEnd()).join("\n");
  return { text, isEmpty: isAtStart && text === "" };
}

/** For a CLI whose placeholder has no style of its own: it is known by its words, with the cursor before them. */
export function readPlainPrompt(screen: Screen, area: PromptArea, placeholder: RegExp): Prompt {
  const prompt = readPrompt(screen, area, () => false);
  const isAtStart = screen.cursor.y === area.top && screen.cursor.x === area.left;
  return isAtStart && placeholder.test(unwrap([prompt.text])) ? { text: "", isEmpty: true } : prompt;
}

/** The reading for a usable prompt with no turn running. `error` is what the last turn ended in, if anything. */
export function atPrompt({ text, isEmpty }: Prompt, error?: string): Reading {
  if (/^\/\S*$|(^|\s)@\S*$/.test(text)) return { state: "picker", evidence: "a completion list", prompt: text };
  if (!isEmpty) return { state: "draft", evidence: "text in the prompt", prompt: text };
  if (!error) return { state: "idle", evidence: "an empty prompt", prompt: "" };
  return soundsLikeLimit(error)
    ? { state: "limit", evidence: "a usage limit above the prompt", prompt: "", detail: error }
    : { state: "error", evidence: "an error above an empty prompt", prompt: "", detail: error };
}

export function runningTurn(prompt?: Prompt): Reading {
  return { state: "working", evidence: "a running turn", prompt: prompt?.text };
}

export function dialogIn(rows: readonly string[]): Reading {
  const questions = rows.map((row) => /\p{L}[^│┃]*\?(?=\s|$)/u.exec(row)?.[0]);
  const y = questions.findLastIndex(Boolean);
  // A narrow pane has wrapped a question that starts in lower case.
  const start = /^\p{Ll}/u.test(questions[y] ?? "")
    ? /^[\s│┃]*(\p{Lu}[^│┃]*[\p{L},])[\s│┃]*$/u.exec(rows[y - 1] ?? "")?.[1]
    : "";
  const question = start ? `${start} ${questions[y]}` : questions[y];
  return { state: "blocked", evidence: "a dialog", detail: question };
}

export const openMenu: Reading = { state: "picker", evidence: "a menu" };
export const partingWords: Reading = { state: "exited", evidence: "its parting screen" };
export const shellMode: Reading = { state: "draft", evidence: "the prompt in shell mode" };

/** The last row before `end` that matches, or -1. */
export function lastRow(rows: readonly string[], pattern: RegExp, end = rows.length): number {
  return rows.findLastIndex((row, y) => y < end && pattern.test(row));
}

/** Rows as one line, so that a phrase is found wherever a narrow pane has wrapped it. */
export function unwrap(rows: readonly string[]): string {
  return rows.join(" ").replace(/\s+/g, " ").trim();
}

/** The last rows that hold anything, as one line. */
export function lastWords(rows: readonly string[], count: number): string {
  return unwrap(rows.filter(Boolean).slice(-count));
}

/** From row `top` to the next blank row, as one line. */
export function paragraphAt(rows: readonly string[], top: number): string {
  const end = rows.indexOf("", top);
  return unwrap(rows.slice(top, end < 0 ? undefined : end));
}
