// Grok Build's screen. Its own frames start at the margin, column 1 or 2. Answers, which can quote them, lie deeper.
import type { Screen } from "../../panes/screen.js";
import type { Reading } from "../provider.js";
import {
  atPrompt,
  dialogIn,
  hasCursor,
  lastRow,
  lastWords,
  openMenu,
  type PromptArea,
  partingWords,
  readPrompt,
  runningTurn,
  shellMode,
  unknownScreen,
  unwrap,
} from "../screen-parts.js";

const cardRow = /^ {1,2}┃/;
const scrollbar = / *█$/;

export function readScreen(screen: Screen): Reading {
  const rows = screen.rows.map((row) => row.replace(scrollbar, ""));
  if (!screen.isAlternate && /Resume this session with: grok --resume [\w -]+$/.test(lastWords(rows, 4)))
    return partingWords;
  const box = findInputBox(rows);
  if (!box) return withoutInputBox(rows);
  if (!screen.cursor.isVisible || !hasCursor(screen, box)) return openMenu;
  const above = rows.slice(0, box.top - 1);
  const isShell = rows[box.top]!.trimStart().startsWith("│ !");
  const prompt = readPrompt(screen, box, (cell) => cell.isItalic);
  if (showsTurn(above, rows.slice(box.bottom))) return runningTurn(isShell ? undefined : prompt);
  if (isShell) return shellMode;
  const card = lastCard(above);
  const hasTurnSince = lastRow(above, /^ +(Worked for|Turn cancelled|❯ )/) > lastRow(above, cardRow);
  return atPrompt(prompt, hasTurnSince ? undefined : card);
}

function findInputBox(rows: readonly string[]): PromptArea | undefined {
  const bottom = lastRow(rows, /^ {1,2}╰.*╯$/);
  const top = lastRow(rows, /^ {1,2}╭/, bottom) + 1;
  const opening = top > 0 ? /^ {1,2}│ [❯!] /.exec(rows[top]!) : null;
  if (!opening || lastRow(rows, cardRow) > bottom) return undefined;
  return { top, bottom, left: opening[0].length, right: rows[top - 1]!.length - 1 };
}

/** The words of the last run of rows with a bar: a dialog or an error. */
function lastCard(rows: readonly string[]): string {
  const end = lastRow(rows, cardRow) + 1;
  const start = rows.findLastIndex((row, y) => y < end && !cardRow.test(row)) + 1;
  return unwrap(rows.slice(start, end).map((row) => row.replace(cardRow, "")));
}

function withoutInputBox(rows: readonly string[]): Reading {
  const card = lastCard(rows);
  if (/You hit your|Buy more credits/.test(card)) {
    return { state: "limit", evidence: "a usage limit dialog", detail: card.replace(/ 1 \([○●]\).*/, "") };
  }
  // A short pane has no room for the dialog itself, only for its keys.
  const keys = lastWords(rows, 1);
  if (/\([○●]\)|Enter:submit/.test(card) || /^(1\/\d:select|Tab:next answer|Tab\/Space:)/.test(keys))
    return dialogIn(rows);
  if (/Do you trust the contents|Yes, proceed y No, quit/.test(unwrap(rows))) return dialogIn(rows);
  if (/Esc close/.test(lastWords(rows, 3))) return openMenu;
  return showsTurn(rows.slice(0, -2), rows.slice(-1)) ? runningTurn() : unknownScreen;
}

function showsTurn(above: readonly string[], below: readonly string[]): boolean {
  return /\[stop\]$/.test(lastWords(above, 1)) || /Ctrl\+c:cancel|Enter:queue/.test(unwrap(below));
}
