// Antigravity CLI's screen, as others describe it. Idle takes a bare `>` between two rules and the idle hint below.
import type { Screen } from "../../panes/screen.js";
import type { Reading } from "../provider.js";
import {
  atPrompt,
  dialogIn,
  lastRow,
  lastWords,
  openMenu,
  runningTurn,
  unknownScreen,
  unwrap,
} from "../screen-parts.js";

const rule = /^─{8,}$/;

export function readScreen({ rows }: Screen): Reading {
  const bottom = lastRow(rows, rule);
  const top = lastRow(rows, rule, bottom) + 1;
  const footer = unwrap(rows.slice(bottom + 1));
  if (/↑\/↓ Navigate/.test(footer)) return /tab Amend|enter Confirm/.test(footer) ? dialogIn(rows) : openMenu;
  if (top === 0 || !/^>( |$)/.test(rows[top]!)) return unknownScreen;
  const text = rows
    .slice(top, bottom)
    .map((row) => row.slice(2))
    .join("\n");
  const prompt = { text, isEmpty: text === "" };
  if (/esc to cancel/.test(footer) || /^[\u2800-\u28ff]/.test(lastWords(rows.slice(0, top - 1), 1)))
    return runningTurn(prompt);
  return prompt.isEmpty && !footer.startsWith("? for shortcuts") ? unknownScreen : atPrompt(prompt);
}
