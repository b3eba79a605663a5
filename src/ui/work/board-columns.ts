// How a board is drawn: a column for each state, a card for each task, and the chosen task below.
import type { Size } from "../../../panes/geometry.js";
import type { BoardCounts } from "../../room/work/tasks.js";
import type { Task } from "../../room/work/types.js";
import { isClosed, stateWords, tally, taskRef, taskRefs } from "../../shared/texts/task-text.js";
import type { Roster } from "../roster.js";
import { bold, colours, dim, fit, type Line, labelled, plain, spread, wrap } from "../spans.js";

export interface Column {
  readonly name: string;
  readonly colour: number | undefined;
  readonly tasks: readonly Task[];
  /** More than `tasks` holds where old ones are left out. */
  readonly count: number;
}

const columnColsMin = 16;
const titleRowsMax = 2;
const divider = dim(" │ ");

/** Proposals, blocked tasks and reviews have a column only while there are some. */
export function columnsOf(tasks: readonly Task[], counts: BoardCounts["counts"]): Column[] {
  const column = (name: string, colour: number | undefined, belongs: (task: Task) => boolean): Column => {
    const own = tasks.filter(belongs);
    return { name, colour, tasks: own, count: own.length };
  };
  const occasional = [
    column("Proposed", colours.magenta, ({ state }) => state === "proposed"),
    column("Blocked", colours.red, ({ state, blockedBy }) => state === "todo" && blockedBy.length > 0),
    column("Review", colours.cyan, ({ state }) => state === "review"),
  ].map((each) => (each.count > 0 ? [each] : []));
  return [
    ...occasional[0]!,
    ...occasional[1]!,
    column("To do", undefined, ({ state, blockedBy }) => state === "todo" && blockedBy.length === 0),
    column("Doing", colours.yellow, ({ state }) => state === "doing"),
    ...occasional[2]!,
    { ...column("Done", colours.green, isClosed), count: (counts.done ?? 0) + (counts.cancelled ?? 0) },
  ];
}

function badge(task: Task): Line {
  if (task.state === "proposed") return [plain(tally(task), colours.magenta)];
  if (task.state === "cancelled") return [dim("cancelled")];
  return task.blockedBy.length > 0 && !isClosed(task) ? [plain(`← ${taskRefs(task.blockedBy)}`, colours.red)] : [];
}

function cardLines(task: Task, isChosen: boolean, width: number, roster: Roster): Line[] {
  const { owner } = task;
  const named = owner && (roster.names.includes(owner) ? [roster.named(owner)] : [dim(`${owner} (left)`)]);
  const heading = [
    bold(`${isChosen ? "›" : ""}${taskRef(task.id)} `),
    ...(named ? [...named, plain(" ")] : []),
    ...badge(task),
  ];
  const title = wrap([isClosed(task) ? dim(task.title) : plain(task.title)], width);
  const cut = title.length > titleRowsMax ? [title[0]!, title.slice(1).flat()] : title;
  const lines = [heading, ...cut].map((line) => spread(line, [], width));
  return isChosen ? lines.map((line) => line.map(({ text, isBold }) => ({ text, isBold, isInverse: true }))) : lines;
}

function columnLines(
  { name, colour, tasks, count }: Column,
  chosen: Task | undefined,
  { cols, rows }: Size,
  roster: Roster,
): Line[] {
  const heading = [bold(name, colour), dim(` ${count}`)];
  const room = rows - 2;
  // Each card has a blank row after it. Only those near the chosen one are laid out, as a column may hold hundreds.
  const cardOf = (task: Task): Line[] => [...cardLines(task, task === chosen, cols, roster), []];
  let first = Math.max(0, tasks.indexOf(chosen!));
  let lines = tasks[first] ? cardOf(tasks[first]!) : [];
  let next = first + 1;
  while (first > 0 && lines.length + cardOf(tasks[first - 1]!).length <= room + 1)
    lines = [...cardOf(tasks[--first]!), ...lines];
  while (next < tasks.length && lines.length + cardOf(tasks[next]!).length <= room + 1)
    lines.push(...cardOf(tasks[next++]!));
  const hidden = [first > 0 && `↑${first}`, next < tasks.length && `↓${tasks.length - next}`].filter(Boolean).join(" ");
  return [spread(heading, [dim(hidden)], cols), [dim("─".repeat(cols))], ...lines];
}

/** Where the columns do not all fit, those round the chosen task are shown. */
export function boardLines(
  columns: readonly Column[],
  chosen: Task | undefined,
  { cols, rows }: Size,
  roster: Roster,
): Line[] {
  const fitting = Math.max(1, Math.min(columns.length, Math.floor((cols + 3) / (columnColsMin + 3))));
  const at = columns.findIndex(({ tasks }) => tasks.includes(chosen!));
  const first = Math.max(0, Math.min(at - (fitting >> 1), columns.length - fitting));
  const width = Math.floor((cols + 3) / fitting) - 3;
  const drawn = columns
    .slice(first, first + fitting)
    .map((column) => columnLines(column, chosen, { cols: width, rows }, roster));
  const lines = Array.from(
    { length: rows },
    (_, y): Line => drawn.flatMap((column, x) => [...(x > 0 ? [divider] : []), ...spread(column[y] ?? [], [], width)]),
  );
  const outOfSight = (some: readonly Column[]): string => some.map(({ name, count }) => `${name} ${count}`).join(" · ");
  const [left, right] = [outOfSight(columns.slice(0, first)), outOfSight(columns.slice(first + fitting))];
  const rule = spread([dim(left && `← ${left} `)], [dim(right && ` ${right} →`)], cols, dim("─"));
  return [...lines.slice(0, -1), rule];
}

export function detailLines(task: Task, width: number, roster: Roster): Line[] {
  const { votes, owner } = task;
  const facts = [
    dim(`${stateWords(task)} · `),
    owner ? roster.named(owner) : dim("no owner"),
    dim(` · added by ${task.creator}${task.needs.length > 0 ? ` · needs ${taskRefs(task.needs)}` : ""}`),
  ];
  const field = (label: string, text: string | null | undefined): Line[] =>
    text ? labelled(dim(label.padEnd(10)), [plain(text)], width) : [];
  return [
    fit([bold(`${taskRef(task.id)} ${task.title}`)], width),
    facts,
    ...field("Result", task.result),
    ...field("For", votes?.up.join(", ")),
    ...field("Against", votes?.down.join(", ")),
    ...task.criteria.flatMap((each, at) => field(at === 0 ? "Done when" : "", `• ${each}`)),
    ...field("Details", task.details),
  ];
}
