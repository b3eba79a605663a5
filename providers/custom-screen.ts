// Screen rules from the user's settings: regular expressions over the last rows.
import type { Screen } from "../panes/screen.js";
import type { Reading } from "./provider.js";
import { atPrompt, lastRow, runningTurn, unknownScreen } from "./screen-parts.js";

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

export function customScreenReader(rules: CustomRules): (screen: Screen) => Reading {
  const compile = (source: string | undefined): RegExp | undefined => (source ? new RegExp(source, "gmu") : undefined);
  const [idle, prompt, working, blocked, limit] = [
    rules.idle,
    rules.prompt,
    rules.working,
    rules.blocked,
    rules.limit,
  ].map(compile);
  const needsCursor = rules.cursor_in_prompt ?? true;

  return ({ rows, cursor }) => {
    const end = Math.max(lastRow(rows, /\S/), needsCursor ? cursor.y : 0) + 1;
    const start = Math.max(0, end - (rules.rows ?? defaultRows));
    const text = rows.slice(start, end).join("\n");
    const rowAt = (index: number): number => start + text.slice(0, index).split("\n").length - 1;
    const last = (rule: RegExp | undefined): RegExpExecArray | undefined => rule && [...text.matchAll(rule)].at(-1);
    const live = (rule: RegExp | undefined): RegExpExecArray | undefined => {
      const match = last(rule);
      if (!match || !needsCursor) return match;
      return rowAt(match.index) <= cursor.y && cursor.y <= rowAt(match.index + match[0].length) ? match : undefined;
    };

    const [dialog, limitWords] = [last(blocked), last(limit)?.[0].trim()];
    if (dialog && !limitWords) return { state: "blocked", evidence: "the blocked rule", detail: dialog[0].trim() };
    if (dialog) return { state: "limit", evidence: "the limit and blocked rules", detail: limitWords };
    const [empty, filled] = [live(idle), live(prompt)];
    // An empty prompt further up than the last prompt is a leftover.
    const isEmpty = empty !== undefined && (!filled || rowAt(filled.index) <= rowAt(empty.index + empty[0].length));
    const typed = isEmpty ? "" : (filled?.[1] ?? filled?.[0]);
    const found = typed === undefined ? undefined : { text: typed, isEmpty };
    if (last(working)) return runningTurn(found);
    if (limitWords && (isEmpty || !found))
      return { state: "limit", evidence: "the limit rule", prompt: typed, detail: limitWords };
    return found ? atPrompt(found) : unknownScreen;
  };
}
