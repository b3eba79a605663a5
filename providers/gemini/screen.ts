// Gemini CLI's screen. Its live part is the last rows that hold anything. Sent prompts are drawn in the same box as
// the live one, which is the box with the (hidden) cursor in it.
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
  readPlainPrompt,
  runningTurn,
  shellMode,
  unknownScreen,
  unwrap,
} from "../screen-parts.js";

const placeholder = /^Type your message or @path\/to\/file$/;
/** The status line and the mode line take up to this many rows above the box, when they wrap. */
const statusRowsMax = 6;

export function readScreen(screen: Screen): Reading {
  const { rows, title } = screen;
  // In a pane that has just become narrower, the frame's last line is wrapped.
  if (/^ ?╰?─*╯$/.test(rows.findLast(Boolean) ?? "")) return readFrame(screen);
  const box = findInputBox(screen);
  const above = rows.slice(0, box ? box.top - 1 : undefined);
  const status = statusLine(above);
  if (/Retrying in \d/.test(status)) return { state: "limit", evidence: "a wait for a rate limit", detail: status };
  if (title.startsWith("✋")) return dialogIn(rows);
  const isShell = box !== undefined && rows[box.top]!.startsWith(" !");
  const prompt = box && !isShell ? readPlainPrompt(screen, box, placeholder) : undefined;
  if (/^[✦⏲]/.test(title) || /\(esc to cancel/.test(status)) return runningTurn(prompt);
  if (isShell) return shellMode;
  // In a short pane a completion list, which ends in its count, pushes the box off the top.
  if (!prompt) return /▼ \(\d+\/\d+\)/.test(lastWords(rows, 5)) ? openMenu : unknownScreen;
  return atPrompt(prompt, lastError(above));
}

function lastError(above: readonly string[]): string | undefined {
  const lastEntry = lastRow(above, /^[✕✦▀]/);
  if (above[lastEntry]?.startsWith("✕ [API Error")) return paragraphAt(above, lastEntry).slice(2);
  // A quota's error is long, and in a pane of 23 rows only its end is in sight.
  const hint = lastRow(above, /^ℹ This request failed/);
  return lastEntry < 0 && hint > 0 ? unwrap(above.slice(0, hint)) : undefined;
}

function findInputBox(screen: Screen): PromptArea | undefined {
  const bottom = lastRow(screen.rows, /^[▀─]{8,}$/);
  const top = lastRow(screen.rows, /^[▄─]{8,}$/, bottom) + 1;
  const box = { top, bottom, left: 3 };
  return top > 0 && /^ [>*!]( |$)/.test(screen.rows[top]!) && hasCursor(screen, box) ? box : undefined;
}

/** The paragraph on top of the rule, unless it is part of an answer, whose rows start with `✦` or two spaces. */
function statusLine(above: readonly string[]): string {
  const rule = lastRow(above, /^─{8,}$/);
  if (rule < 0 || rule < above.length - statusRowsMax) return "";
  const rows = above.slice(lastRow(above, /^$/, rule - 1) + 1, rule);
  return /^(✦| {2})/.test(rows[0] ?? "") ? "" : unwrap(rows);
}

/** A frame at the very end has taken the prompt's place. */
function readFrame({ rows, cursor, title }: Screen): Reading {
  const frame = rows.slice(lastRow(rows, /^ ?╭/) + 1, lastRow(rows, /\S/)).map((row) => row.replaceAll("│", " "));
  const words = unwrap(frame);
  if (cursor.isVisible && /To resume this session/.test(lastWords(frame, 4))) return partingWords;
  if (/^Usage limit reached|1\. Keep trying/.test(words)) {
    return { state: "limit", evidence: "a usage limit dialog", detail: words.replace(/ (● )?1\. .*/, "") };
  }
  if (title.startsWith("◇") && /Esc to close/.test(words)) return openMenu;
  // A tool's result is framed too, and comes last for a moment while the prompt is redrawn.
  return title.startsWith("✋") || /● |\b(Enter|Esc) to /i.test(words) ? dialogIn(frame) : unknownScreen;
}
