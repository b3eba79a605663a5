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
  const box = edge < 0 ? undefined : findInputBox(rows, edge);
  if (!box || !cursor.isVisible || !hasCursor(screen, box)) return withoutInputBox(rows, edge);
  const isShell = /^ *┃ +Shell\b/.test(rows[box.bottom + 1]!);
  const prompt = readPlainPrompt(screen, box, placeholder);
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

function withoutInputBox(rows: readonly string[], edge: number): Reading {
  const heading = rows.find((row) => /\S {4,}esc( {2}|$)/.test(row) && !/[⬝■]/.test(row));
  if (heading?.includes("Connect a provider")) return { state: "blocked", evidence: "a sign-in dialog" };
  if (heading) return openMenu;
  const hints = lastWords(
    rows.filter((row) => /^ *┃ +\S/.test(row)),
    3,
  );
  return edge < 0 && /enter (confirm|submit|toggle)|esc dismiss|Allow once/.test(hints)
    ? dialogIn(rows)
    : unknownScreen;
}
