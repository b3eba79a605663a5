// OpenCode's screen. Sent prompts and tool output have a `┃` bar too; only the input box ends in `╹`.
import type { Screen } from "../../panes/screen.js";
import { soundsLikeLimit } from "../limits.js";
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
  readPlainPrompt,
  runningTurn,
  shellMode,
  unknownScreen,
  unwrap,
} from "../screen-parts.js";

const placeholder = /^Ask anything(…|\.\.\.)( "[^"]*"?)?$/;

export function readScreen(screen: Screen): Reading {
  const { rows, cursor } = screen;
  if (!screen.isAlternate && !screen.title && /^$|opencode -s \w+$/.test(lastWords(rows, 2))) return partingWords;
  const edge = lastRow(rows, /^ *╹/);
  const wholeBox = edge < 0 ? undefined : findInputBox(rows, edge);
  const box = wholeBox ?? findCutOffBox(screen);
  if (!box || !cursor.isVisible || !hasCursor(screen, box)) return withoutInputBox(rows, edge);
  const isShell = /^ *┃ +Shell\b/.test(rows[box.bottom + 1] ?? "");
  const prompt = readPlainPrompt(screen, box, placeholder);
  if (!wholeBox) return prompt.isEmpty && !rows[box.top]!.includes("Ask anything") ? unknownScreen : atPrompt(prompt);
  const footer = unwrap(rows.slice(edge + 1));
  if (/\[retrying/.test(footer) && soundsLikeLimit(footer)) {
    return { state: "limit", evidence: "a wait for a rate limit", detail: footer.replace(/^[⬝■ ]+|(?<=\]).*/g, "") };
  }
  if (/[⬝■]{3}|\[⋯\]|\[retrying|esc (again to )?interrupt/.test(footer))
    return runningTurn(isShell ? undefined : prompt);
  return isShell ? shellMode : atPrompt(prompt);
}

/** From the top: a blank row, the text, a blank row, the agent and model, the edge. A sidebar may lie to the right. */
function findInputBox(rows: readonly string[], edge: number): PromptArea | undefined {
  const bar = rows[edge]!.indexOf("╹");
  const right = /^ *╹▀+/.exec(rows[edge]!)?.[0].length;
  const inside = (y: number): string | undefined =>
    rows[y]?.[bar] === "┃" ? rows[y]!.slice(bar + 1, right) : undefined;
  let first = edge;
  // A completion list sits right on top, with a bar at both ends.
  while (inside(first - 1)?.endsWith("┃") === false) first--;
  let bottom = edge - 2;
  while (inside(bottom)?.trim()) bottom--;
  return first + 1 < bottom ? { top: first + 1, bottom, left: bar + 3, right } : undefined;
}

/** In a short pane the start screen overflows. The edge is cut off, and the footer, with the version, lies over the box. */
function findCutOffBox({ rows, cursor, title }: Screen): PromptArea | undefined {
  const bar = /^ *┃/.exec(rows[cursor.y]!)?.[0].length;
  if (!bar || title !== "OpenCode" || !/ \d+\.\d+\.\d+( |$)/.test(lastWords(rows, 3))) return undefined;
  const hasText = (y: number): boolean => /^ *┃ +\S/.test(rows[y] ?? "");
  let [top, bottom] = [cursor.y, cursor.y + 1];
  while (hasText(top - 1)) top--;
  while (hasText(bottom)) bottom++;
  return { top, bottom, left: bar + 2 };
}

function withoutInputBox(rows: readonly string[], edge: number): Reading {
  const heading = rows.find((row) => /\S {4,}esc( {2}|$)/.test(row) && !/[⬝■]/.test(row));
  if (heading?.includes("Connect a provider")) return { state: "blocked", evidence: "a sign-in dialog" };
  if (heading) return openMenu;
  if (edge >= 0) return unknownScreen;
  // A dialog takes the box's place. A short pane cuts off its keys, but not its heading or first option.
  const end = lastRow(rows, /^ *┃/) + 1;
  const block = rows.slice(lastRow(rows, /^(?! *┃)/, end) + 1, end);
  return /△ Permission required|┃ 1\. |enter (confirm|submit)|esc dismiss/.test(unwrap(block))
    ? dialogIn(block)
    : unknownScreen;
}
