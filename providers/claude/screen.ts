// Claude Code's screen. Answers can quote any of its words, but never from column 0, so the rules anchor there.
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
  paragraphAt,
  partingWords,
  readPrompt,
  runningTurn,
  shellMode,
  unknownScreen,
  unwrap,
} from "../screen-parts.js";

/** `✻ Baked for 5s` is a finished turn, also where a narrow pane ends it in `…`. */
const spinner = /^[·✢✳✶✻✽*] (?!\S+ for \d)(.*…|.*retrying in)/;

export function readScreen(screen: Screen): Reading {
  const { rows } = screen;
  const box = findInputBox(screen);
  if (!box) return withoutInputBox(screen);
  const above = rows.slice(0, box.top - 1);
  if (/Send or clear your message/.test(lastWords(above, 3))) return dialogIn(above);
  const isShell = rows[box.top]!.startsWith("!");
  const prompt = readPrompt(screen, box, (cell) => cell.isDim);
  const lastEntry = lastRow(above, /^\S/);
  const isWorking =
    /^[◐◑] /.test(screen.title) ||
    spinner.test(above[lastEntry] ?? "") ||
    /esc to interrupt/.test(unwrap(rows.slice(box.bottom)));
  if (isWorking) return runningTurn(isShell ? undefined : prompt);
  if (isShell) return shellMode;
  const hasFailed = above[lastEntry]?.startsWith("∷ API Error");
  // The prompt is drawn before our tools are loaded. The title gets its `✳` later, and keeps it only if reports are off.
  const expectsReport = /^[^✳]/.test(screen.title);
  return { ...atPrompt(prompt, hasFailed ? paragraphAt(above, lastEntry).slice(2) : undefined), expectsReport };
}

/** Between the last two rules. The real cursor is hidden, but it is in the box while keys go there. */
function findInputBox(screen: Screen): PromptArea | undefined {
  const bottom = lastRow(screen.rows, /^─{8,}$/);
  const top = lastRow(screen.rows, /^─.*─$/, bottom) + 1;
  const box = { top, bottom, left: 2 };
  return top > 0 && /^[❯!](\s|$)/.test(screen.rows[top]!) && hasCursor(screen, box) ? box : undefined;
}

function withoutInputBox({ rows, isAlternate }: Screen): Reading {
  if (lastRow(rows, /^▔{8}/) >= 0) return openMenu;
  if (/esc to (cancel|decline)|enter to confirm/i.test(lastWords(rows, 3))) return dialogIn(rows);
  if (!isAlternate && /Resume this session with: claude --resume [\w -]+$/.test(lastWords(rows, 4))) {
    return partingWords;
  }
  // Under eight rows the box is cut off after its first line, and a draft may hide below.
  const isCutOff = /^─{8,}$/.test(rows.at(-2) ?? "") && rows.at(-1)!.startsWith("❯");
  return isCutOff ? { state: "unknown", evidence: "only a part of its prompt in so short a pane" } : unknownScreen;
}
