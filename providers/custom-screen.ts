// Screen rules from the user's settings: regular expressions over the last rows.
import type { Screen } from "../panes/screen.js";
import type { Reading } from "./provider.js";
import { atPrompt, lastRow, type Prompt, runningTurn, unknownScreen } from "./screen-parts.js";

export interface CustomRules {
  /** The empty prompt. Without this rule the CLI is never woken. */
  readonly idle?: string;
  /** The prompt with anything in it. Its first group is the text. */
  readonly prompt?: string;
  readonly working?: string;
  readonly blocked?: string;
  readonly limit?: string;
  /** How many rows the rules see, counted up from the last one that holds anything. */
  readonly rows?: number;
  /** `idle` and `prompt` must match at the cursor's row. Turn it off for a CLI that leaves its cursor elsewhere. */
  readonly cursor_in_prompt?: boolean;
}

const defaultRows = 12;

const endOf = (match: RegExpExecArray): number => match.index + match[0].length;

/** Without a `prompt` rule, the only text that can be told from the rest of the screen is a line of ours. */
const ownLine = /\s?(\[agentmux\].*)$/gmu;

export function customScreenReader(rules: CustomRules): (screen: Screen) => Reading {
  const [idle, prompt] = [rules.idle, rules.prompt].map(compile);
  const [working, blocked, limit] = [rules.working, rules.blocked, rules.limit].map(compile);
  const needsCursor = rules.cursor_in_prompt ?? true;

  function findPrompt(tail: Tail): Prompt | undefined {
    const [empty, filled] = [atCursor(tail, idle), atCursor(tail, prompt ?? ownLine)];
    // A match that ends before the last prompt does is a leftover, or only the start of a draft.
    if (empty && (!filled || endOf(filled) <= endOf(empty))) return { text: "", isEmpty: true };
    if (!filled) return undefined;
    const rest = { ...tail, text: tail.text.slice(0, filled.index) + tail.text.slice(endOf(filled)) };
    return prompt || atCursor(rest, idle) ? { text: filled[1] ?? filled[0], isEmpty: false } : undefined;
  }

  return (screen) => {
    const tail = tailOf(screen, rules.rows ?? defaultRows, needsCursor);
    const [dialog, detail] = [blocked, limit].map((rule) => lastMatch(tail, rule)?.[0].trim());
    if (dialog !== undefined && detail) return { state: "limit", evidence: "the limit and blocked rules", detail };
    if (dialog !== undefined) return { state: "blocked", evidence: "the blocked rule", detail: dialog };
    const found = findPrompt(tail);
    if (lastMatch(tail, working)) return runningTurn(found);
    if (found && (!detail || !found.isEmpty)) return atPrompt(found);
    return detail ? { state: "limit", evidence: "the limit rule", prompt: found?.text, detail } : unknownScreen;
  };
}

/** The rows that the rules see, and which of them a prompt must touch. */
interface Tail {
  readonly text: string;
  readonly cursorRow: number | undefined;
}

function tailOf({ rows, cursor }: Screen, count: number, needsCursor: boolean): Tail {
  const end = Math.max(lastRow(rows, /\S/), needsCursor ? cursor.y : 0) + 1;
  const start = Math.max(0, end - count);
  // Some CLIs pad their prompt with characters of no width, which the author of a rule cannot see.
  const lines = rows.slice(start, end).map((row) => row.replace(/\p{Cf}/gu, "").trimEnd());
  return { text: lines.join("\n"), cursorRow: needsCursor ? cursor.y - start : undefined };
}

function compile(source: string | undefined): RegExp | undefined {
  return source ? new RegExp(source, "gmu") : undefined;
}

function lastMatch({ text }: Tail, rule: RegExp | undefined): RegExpExecArray | undefined {
  return rule && [...text.matchAll(rule)].at(-1);
}

function atCursor(tail: Tail, rule: RegExp | undefined): RegExpExecArray | undefined {
  const match = lastMatch(tail, rule);
  if (!match || tail.cursorRow === undefined) return match;
  const rowAt = (index: number): number => tail.text.slice(0, index).split("\n").length - 1;
  return rowAt(match.index) <= tail.cursorRow && tail.cursorRow <= rowAt(endOf(match)) ? match : undefined;
}
