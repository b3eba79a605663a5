// The line above each tile: its number, name, state and stick.
import type { PaneState } from "../../providers/verdict.js";
import type { Seat } from "../agents/seat.js";
import { visible } from "../shared/texts/file-lists.js";
import { stickMark } from "./roster.js";
import { bold, colours, dim, inverse, type Line, plain, type Span, spread } from "./spans.js";
import type { Tile } from "./tile.js";
import type { Ui } from "./ui.js";
import { unguardedSeats } from "./unguarded.js";

const stateColours: Partial<Record<PaneState, number>> = {
  idle: colours.green,
  working: colours.cyan,
  draft: colours.yellow,
};

/** A narrower border has room for a name and two words. */
const narrowCols = 40;
/** Enough for a name, an exit code and both keys. */
const roomyCols = 56;

export function borderLine(ui: Ui, tile: Tile, width: number): Line {
  const { window } = ui.workspace;
  const { seat, name } = tile;
  const isFocused = tile === window.focused;
  const rule = isFocused ? plain("━", colours.green) : dim("─");
  const number = window.numberOf(tile);
  const colour = seat?.provider ? ui.roster.colourOf(name) : undefined;
  const label = isFocused
    ? { ...inverse(` ${number} ${name} `, colour), isBold: true }
    : bold(` ${number} ${name} `, colour);
  const parts = seat
    ? [
        stateOf(seat, width),
        pauseOf(ui, name),
        stickOf(ui, name),
        placeOf(seat),
        seat.isShared ? bold("shared", colours.yellow) : undefined,
        guardOf(ui, seat),
        aboutOf(seat, width),
      ].filter((part) => part !== undefined)
    : [];
  const copy = ui.copying.sessionOf(tile);
  const hidden = window.tiles.length - window.placement.tiles.size;
  const right = copy
    ? [inverse(` ${copy.label} `, colours.yellow)]
    : hidden > 0
      ? [dim(` ${window.isZoomed ? "zoomed, " : ""}${hidden} more `)]
      : [];
  const gap = isFocused && parts.length > 0 ? [plain(" ")] : [];
  const left = [rule, label, ...gap, ...parts.flatMap((part) => [part, plain(" ")])];
  return spread(copy ? [rule, label] : left, right.length > 0 ? [...right, rule] : [], width, rule);
}

function stateOf({ state, need, provider, pane, unstarted, agent, fallen }: Seat, width: number): Span | undefined {
  if (unstarted) return bold("not started", colours.yellow);
  if (pane.exitCode !== undefined)
    return bold(`exited ${pane.exitCode}`, pane.exitCode === 0 ? undefined : colours.red);
  if (fallen) return bold(`${fallen.occupant.name} exited ${fallen.code}`, colours.red);
  if (agent && need?.kind === "limit") return inverse(` ${agent.waker.limit.text} `, colours.yellow);
  if (need) return inverse(` ${width < narrowCols || !provider ? "" : `${state}: `}needs you `, colours.yellow);
  if (!provider) return undefined;
  return state in stateColours ? plain(state, stateColours[state]) : dim(state);
}

function pauseOf({ roster }: Ui, name: string): Span | undefined {
  return roster.agents.some((agent) => agent.name === name && agent.isPaused)
    ? plain("paused", colours.yellow)
    : undefined;
}

function stickOf({ roster }: Ui, name: string): Span | undefined {
  if (roster.sticks.some(({ holder }) => holder === name)) return bold(`${stickMark} stick`, colours.yellow);
  return roster.sticks.some(({ queue }) => queue.includes(name)) ? dim("◇ waits for the stick") : undefined;
}

function guardOf(ui: Ui, seat: Seat): Span | undefined {
  return unguardedSeats(ui.team).includes(seat) ? dim("not guarded") : undefined;
}

function placeOf({ place }: Seat): Span | undefined {
  return place ? plain(`on ${visible(place)}`, colours.magenta) : undefined;
}

function aboutOf(
  { name, provider, agent, pane, unstarted, conversation, fallen }: Seat,
  width: number,
): Span | undefined {
  const onEnter = unstarted ? "starts" : conversation ? "resumes" : "restarts";
  if (pane.exitCode !== undefined) return dim(`Enter ${onEnter}${width < roomyCols ? "" : ", Ctrl-d closes"}`);
  if (fallen) return dim("Enter resumes");
  const about = provider
    ? [name.startsWith(provider) ? "" : provider, agent?.role].filter(Boolean).join(", ")
    : pane.emulator.title;
  return about ? dim(about) : undefined;
}
