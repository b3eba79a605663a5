// Reading the task boards. A board is a name that tasks share, so it lasts as long as it has one.
import { Refusal } from "../../shared/refusal.js";
import { quoted, suggestion } from "../../shared/text.js";
import { defaultBoard, taskRef } from "../../shared/texts/task-text.js";
import { memberEverNamed } from "../members/members.js";
import { cursorId } from "../storage/cursor.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Task, TaskState } from "./types.js";

export const isOpen = "state NOT IN ('done', 'cancelled')";
export const isBlocked = `EXISTS (SELECT 1 FROM task_needs JOIN tasks needed ON needed.id = needs
  WHERE task = tasks.id AND needed.${isOpen})`;

interface TaskRow
  extends Pick<Task, "id" | "board" | "title" | "details" | "state" | "owner" | "creator" | "thread" | "result"> {
  readonly criteria: string;
  readonly createdAt: number;
  readonly changedAt: number;
  readonly isProposal: number;
}

/** `rest` is the SQL after WHERE. */
export function tasksWhere(store: Store, rest: string, ...values: (string | number | null)[]): Task[] {
  const sql = `SELECT id, board, title, details, criteria, state, (SELECT name FROM members WHERE id = owner) AS owner,
      (SELECT name FROM members WHERE id = creator) AS creator, thread, result, created_at AS createdAt,
      changed_at AS changedAt, is_proposal AS isProposal
    FROM tasks WHERE ${rest}`;
  return store.all<TaskRow>(sql, ...values).map((row) => taskOf(store, row));
}

function taskOf(store: Store, { isProposal, ...row }: TaskRow): Task {
  const needs = store.all<{ id: number; isOpen: number }>(
    `SELECT id, ${isOpen} AS isOpen FROM task_needs JOIN tasks ON id = needs WHERE task = ? ORDER BY id`,
    row.id,
  );
  const votes = store.all<{ name: string; vote: string }>(
    "SELECT name, vote FROM votes JOIN members ON id = member WHERE task = ? ORDER BY id",
    row.id,
  );
  const voters = (way: string): string[] => votes.filter(({ vote }) => vote === way).map(({ name }) => name);
  return {
    ...row,
    criteria: JSON.parse(row.criteria),
    needs: needs.map(({ id }) => id),
    blockedBy: needs.filter(({ isOpen }) => isOpen).map(({ id }) => id),
    votes: isProposal ? { up: voters("up"), down: voters("down") } : null,
    createdAt: isoTime(row.createdAt),
    changedAt: isoTime(row.changedAt),
  };
}

export function taskWithId(store: Store, id: number): Task {
  return tasksWhere(store, "id = ?", id)[0]!;
}

/** By its id as people write it: T3, t3, #3 or 3. */
export function taskNamed(store: Store, spelling: string): Task {
  const id = /^\s*(?:t-?|#)?(\d{1,15})\s*$/i.exec(spelling)?.[1];
  const task = id === undefined ? undefined : taskWithId(store, Number(id));
  if (task) return task;
  const [nearest] =
    id === undefined
      ? tasksWhere(store, "instr(lower(title), lower(?)) ORDER BY id DESC LIMIT 1", spelling)
      : tasksWhere(store, "true ORDER BY abs(id - ?) LIMIT 1", Number(id));
  const advice = nearest ? `Did you mean ${taskRef(nearest.id)}, ${quoted(nearest.title)}?` : "tasks lists them.";
  throw new Refusal(`There is no task ${quoted(spelling)}. ${advice}`);
}

export function openTasksOf(store: Store, member: number): Task[] {
  return tasksWhere(store, `tasks.owner = ? AND ${isOpen} ORDER BY state != 'doing', id`, member);
}

export interface BoardCounts {
  readonly name: string;
  readonly counts: Partial<Record<TaskState, number>>;
}

export function boards(store: Store): BoardCounts[] {
  const sql = `SELECT board AS name, json_group_object(state, count) AS counts
    FROM (SELECT board, state, count(*) AS count FROM tasks GROUP BY board, state) GROUP BY board ORDER BY board != ?, board`;
  const rows = store.all<{ name: string; counts: string }>(sql, defaultBoard);
  return rows.map(({ name, counts }) => ({ name, counts: JSON.parse(counts) }));
}

export function boardNamed(store: Store, spelling: string): string {
  const name = spelling.normalize().toLowerCase();
  if (name === defaultBoard || store.get("SELECT 1 FROM tasks WHERE board = ?", name)) return name;
  const names = boards(store).map((board) => board.name);
  throw new Refusal(`There is no board ${quoted(spelling)}. ${suggestion(name, names)}`);
}

interface TaskQuery {
  readonly board?: string;
  readonly owner?: string;
  readonly ownerId?: number;
  /** Default: open. */
  readonly state?: TaskState | "open" | "ready" | "blocked" | "all";
  readonly limit: number;
  readonly cursor?: string;
}

const conditions: Readonly<Record<string, string>> = {
  all: "true",
  open: isOpen,
  ready: `state = 'todo' AND NOT ${isBlocked}`,
  blocked: `${isOpen} AND ${isBlocked}`,
};

/** Oldest first. `next` is the cursor for the page after, or null at the end. */
export function listTasks(
  store: Store,
  { board, owner, ownerId, state = "open", limit, cursor = "0" }: TaskQuery,
): { tasks: Task[]; next: string | null } {
  const found = tasksWhere(
    store,
    `id > ? AND coalesce(board = ?, true) AND tasks.owner IS coalesce(?, tasks.owner) AND coalesce(state = ?, true)
       AND ${conditions[state] ?? "true"} ORDER BY id LIMIT ?`,
    cursorId(cursor),
    board === undefined ? null : boardNamed(store, board),
    owner === undefined ? (ownerId ?? null) : memberEverNamed(store, owner).id,
    state in conditions ? null : state,
    limit + 1,
  );
  const tasks = found.slice(0, limit);
  return { tasks, next: found.length > limit ? String(tasks.at(-1)!.id) : null };
}

/** A board as the TUI shows it: every open task, and those that were closed last. */
export function boardOverview(
  store: Store,
  { board, closedMax }: { board?: string; closedMax: number },
): { name: string; boards: BoardCounts[]; tasks: Task[] } {
  const all = boards(store);
  const name = board === undefined ? (all[0]?.name ?? defaultBoard) : boardNamed(store, board);
  const open = tasksWhere(store, `board = ? AND ${isOpen} ORDER BY id`, name);
  const closed = tasksWhere(
    store,
    `board = ? AND NOT ${isOpen} ORDER BY changed_at DESC, id DESC LIMIT ?`,
    name,
    closedMax,
  );
  return { name, boards: all, tasks: [...open, ...closed] };
}
