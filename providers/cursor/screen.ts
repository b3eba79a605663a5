// Cursor CLI's screen, as others describe it. Only its placeholder, in a hint's style, counts as an empty prompt.
import type { Screen } from "../../panes/screen.js";
import type { Reading } from "../provider.js";
import { atPrompt, dialogIn, lastRow, lastWords, runningTurn, unknownScreen, unwrap } from "../screen-parts.js";

const placeholder = /^(Plan, search, build anything|Add a follow-up)$/;
/** The model, the folder and a hint or two. More than that under the prompt is a menu. */
const footerRowsMax = 4;
const dialogRowsMax = 10;

export function readScreen(screen: Screen): Reading {
  const rows = screen.rows.map((row) => row.replace(/^( *)│(.*?) *│$/, "$1 $2").replace(/^ *[┌└▄▀][─▄▀]+[┐┘]?$/, ""));
  const top = lastRow(rows, /^ {0,3}→( |$)/);
  const fromPrompt = top < 0 ? lastWords(rows, dialogRowsMax) : unwrap(rows.slice(top));
  if (/\((y|esc or n|tab)\)|\[a\] Trust|Press any key to log in/.test(fromPrompt)) return dialogIn(rows);
  if (top < 0) return unknownScreen;
  if (/ctrl\+c to stop/.test(fromPrompt) || /^[\u2800-\u28ff⬡⬢]/.test(lastWords(rows.slice(0, top), 1)))
    return runningTurn();
  if (rows.slice(top + 1).filter(Boolean).length > footerRowsMax) return unknownScreen;
  const left = rows[top]!.indexOf("→") + 2;
  const indent = " ".repeat(left);
  const end = rows.findIndex((row, y) => y > top && !row.startsWith(indent));
  const text = rows
    .slice(top, end < 0 ? undefined : end)
    .map((row) => row.slice(left))
    .join("\n");
  const isEmpty = placeholder.test(text) && screen.cells(top)[left + 1]?.isDim === true;
  return atPrompt({ text: isEmpty ? "" : text, isEmpty });
}
