// The last row: the windows, who needs you and the stick. After the prefix it shows what can follow.
import { hints, nearest } from "../../keymaps/hints.js";
import { bold, colours, dim, fit, inverse, type Line, lineWidth, plain, type Span, spread } from "./spans.js";
import type { Ui } from "./ui.js";
import type { Window } from "./window.js";

interface Tab {
  readonly span: Span;
  readonly window?: Window;
}

/** The rest of the line is for who needs you and the stick. */
const tabsShareMax = 0.7;

export function statusLine(ui: Ui, width: number): Line {
  if (ui.latestViewer?.isAfterPrefix) return hintLine(ui, width);
  const alarm = ui.alarm ? [inverse(` ${ui.alarm} `, colours.red), plain("  ")] : [];
  const needs = [...alarm, ...needsPart(ui)];
  const left = leftPart(ui, width, lineWidth(needs));
  const room = width - lineWidth(left) - 1;
  const stickWidth = room - lineWidth(needs) - 2;
  const { focused } = ui.workspace;
  const stick = ui.roster.stickOf(focused)?.holder ? [...ui.roster.stickLine(stickWidth, focused), plain("  ")] : [];
  const help = dim(`${keyFor(ui, "keys")} help `);
  const detach = dim(` ${keyFor(ui, "detach")} detach `);
  const news = [...needs, ...stick, ...(ui.isShared ? [bold("shared  ", colours.yellow)] : [])];
  const showsTabs = !ui.notice && !ui.copying.sessionOf(focused);
  const choices = showsTabs ? [[...news, help, detach], [...news, help], news, needs] : [news, needs];
  const right = choices.find((choice) => lineWidth(choice) <= room);
  return right || ui.notice || needs.length === 0 ? spread(left, right ?? [], width) : fit(needs, width);
}

/** A notice, and else the keys of copy mode, take the place of the tabs. */
function leftPart(ui: Ui, width: number, needsWidth: number): Line {
  if (ui.notice) return [inverse(` ${ui.notice.text} `, ui.notice.isError ? colours.red : colours.yellow)];
  const copyHints = ui.copying.sessionOf(ui.workspace.focused)?.hints;
  return copyHints ? withHints([], copyHints, width - needsWidth - 1) : windowTabs(ui, width).map(({ span }) => span);
}

/** The room's name and then one tab a window, for drawing and for clicks. On a narrow line, tabs lose their names. */
export function windowTabs({ workspace, roomName }: Ui, width: number): Tab[] {
  const tabs = (isShort: boolean): Tab[] => [
    { span: inverse(isShort ? "" : ` ${roomName} `, colours.green) },
    ...workspace.windows.map((window) => {
      const isShown = window === workspace.window;
      const isNeedy = window.hasBell || window.tiles.some(({ seat }) => seat?.need);
      const marks = `${isShown ? "*" : ""}${window.isZoomed ? "Z" : ""}${isNeedy ? "!" : ""}`;
      const text = ` ${window.number}${isShort && !isShown ? "" : `:${window.name}`}${marks} `;
      return { window, span: isNeedy ? bold(text, colours.yellow) : isShown ? bold(text) : plain(text) };
    }),
  ];
  const fits = (some: Tab[]): boolean => lineWidth(some.map(({ span }) => span)) <= width * tabsShareMax;
  const full = tabs(false);
  if (fits(full)) return full;
  // Of too many windows, those farthest from the shown one are left out.
  const kept = tabs(true);
  while (!fits(kept) && kept.length > 1) {
    const shown = kept.findIndex(({ window }) => window === workspace.window);
    kept.splice(shown >= kept.length / 2 ? 0 : -1, 1);
  }
  return kept;
}

function needsPart(ui: Ui): Line {
  const names = ui.team.needy.map(({ name }) => name);
  if (names.length === 0) return [];
  const stuck = ui.team.needy.find(({ need }) => need!.holdsUp);
  const passing = stuck ? `, ${keyFor(ui, "stick next")} passes the stick` : "";
  const who = names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(", ");
  return [
    inverse(` ${who} ${names.length > 1 ? "need" : "needs"} you: ${keyFor(ui, "attend")}${passing} `, colours.yellow),
    plain("  "),
  ];
}

function boundKey({ keymap }: Ui, line: string): string | undefined {
  return Object.keys(keymap.prefixed).find((key) => keymap.prefixed[key] === line);
}

/** What to press for a command line, or how to type it if no key is bound to it. */
export function keyFor(ui: Ui, line: string): string {
  const key = boundKey(ui, line);
  return key ? `${ui.keymap.prefix} ${key}` : `/${line}`;
}

/** For a key that does nothing after the prefix. */
export function unboundText(ui: Ui, key: string): string {
  const line = nearest[key];
  const advice = line
    ? `The nearest is ${boundKey(ui, line) ? `${keyFor(ui, line)} (${line})` : `:${line}`}.`
    : `${keyFor(ui, "keys")} lists the keys.`;
  return `${ui.keymap.prefix} ${key} is not bound. ${advice}`;
}

function hintLine(ui: Ui, width: number): Line {
  const bound = hints.map(([word, command]) => [boundKey(ui, command), word] as const);
  return withHints([inverse(` ${ui.keymap.prefix} `, colours.green)], bound, width);
}

/** Adds each hint that has a key and fits whole. */
function withHints(
  start: Line,
  keys: readonly (readonly [key: string | undefined, word: string])[],
  width: number,
): Line {
  const line = [...start];
  for (const [key, word] of keys) {
    const hint = key ? [bold(`  ${key}`), dim(` ${word}`)] : [];
    if (lineWidth([...line, ...hint]) <= width) line.push(...hint);
  }
  return line;
}
