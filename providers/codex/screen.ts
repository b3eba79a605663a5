// Codex's screen. Dialogs, menus and past prompts all use `›`; only the composer has a visible cursor.
import type { Screen, ScreenCell } from "../../panes/screen.js";
import type { Reading } from "../provider.js";
import {
  atPrompt,
  dialogIn,
  lastRow,
  lastWords,
  openMenu,
  type PromptArea,
  paragraphAt,
  partingWords,
  readPrompt,
  runningTurn,
  shellMode,
  unknownScreen,
  unwrap,
} from "../screen-parts.js";

/** A fresh composer is sprinkled with animated dots. */
const braille = /[\u2800-\u28ff]/g;
const isHint = (cell: ScreenCell): boolean => cell.isDim || cell.text.search(braille) === 0;

export function readScreen(screen: Screen): Reading {
  const rows = screen.rows.map((row) => row.replace(braille, " ").trimEnd());
  const composer = findComposer(rows, screen);
  if (!composer) return withoutComposer(rows, screen);
  const isShell = rows[composer.top]!.startsWith("!");
  const prompt = readPrompt(screen, composer, isHint);
  const above = rows.slice(0, composer.top);
  const lastEntry = paragraphAt(above, lastRow(above, /^[•◦■›✔✗▸⚠]/));
  const isWorking =
    /^[•◦] .*\(\d[\dhms ]* • /.test(lastEntry) || /esc to interrupt|tab to queue/.test(rows.findLast(Boolean)!);
  if (isWorking) return runningTurn(isShell ? undefined : prompt);
  if (isShell) return shellMode;
  return atPrompt(prompt, /^■ (?!Conversation interrupted)/.test(lastEntry) ? lastEntry.slice(2) : undefined);
}

function findComposer(rows: readonly string[], { cursor }: Screen): PromptArea | undefined {
  const top = lastRow(rows, /^\S/, cursor.y + 1);
  if (!cursor.isVisible || cursor.x < 2 || !/^[›!]( |$)/.test(rows[top] ?? "")) return undefined;
  // A draft may hold blank lines, so it runs to the gap above the footer and not to the first gap.
  // A Codex that has not learnt the terminal's colours in time draws a rule there in place of its shading.
  const footerGap = lastRow(rows, /^(─{8,})?$/, lastRow(rows, /\S/));
  if (footerGap <= cursor.y) return undefined;
  return { top, bottom: Math.max(cursor.y, lastRow(rows, /\S/, footerGap)) + 1, left: 2 };
}

function withoutComposer(rows: readonly string[], { isAlternate }: Screen): Reading {
  const hints = lastWords(rows, 2);
  if (/enter select|\? help|Browsing transcript/.test(hints)) return openMenu;
  if (/enter\b.{0,8}(confirm|continue|submit)/.test(hints)) return dialogIn(rows);
  if (!isAlternate && /To continue this session, run: codex resume/.test(unwrap(rows))) {
    return partingWords;
  }
  return unknownScreen;
}
