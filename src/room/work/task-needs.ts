// Which task waits for which.
import { taskNeedsMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { taskRef } from "../../shared/texts/task-text.js";
import type { Store } from "../storage/store.js";
import { isBlocked, isOpen, taskNamed, tasksWhere } from "./tasks.js";
import type { Task } from "./types.js";

function needsOf(store: Store, task: number): number[] {
  return store.column<number>("SELECT needs FROM task_needs WHERE task = ?", task);
}

/** The shortest way by which one task depends on another, with both ends. */
function pathBetween(store: Store, from: number, to: number): number[] | undefined {
  const cameFrom = new Map<number, number | undefined>([[from, undefined]]);
  for (const task of cameFrom.keys()) {
    if (task === to) break;
    for (const needed of needsOf(store, task)) if (!cameFrom.has(needed)) cameFrom.set(needed, task);
  }
  if (!cameFrom.has(to)) return undefined;
  const path: number[] = [];
  for (let task: number | undefined = to; task !== undefined; task = cameFrom.get(task)) path.unshift(task);
  return path;
}

/** People also write several in one word, as in `T1,T2`. */
export function idsOf(store: Store, spellings: readonly string[]): number[] {
  return spellings.flatMap((each) => each.split(/[\s,]+/).filter(Boolean)).map((each) => taskNamed(store, each).id);
}

export function addNeeds(store: Store, task: number, spellings: readonly string[]): void {
  for (const needed of idsOf(store, spellings)) {
    const cycle = pathBetween(store, needed, task);
    if (cycle) {
      const way = [task, ...cycle].map(taskRef);
      const shown = way.length > 12 ? way.toSpliced(6, way.length - 12, "…") : way;
      throw new Refusal(`That would be a cycle of dependencies: ${shown.join(" → ")}. Drop one of them first.`);
    }
    store.run("INSERT OR IGNORE INTO task_needs (task, needs) VALUES (?, ?)", task, needed);
  }
  if (needsOf(store, task).length > taskNeedsMax) {
    throw new Refusal(`A task may depend on at most ${taskNeedsMax} others. Gather some under a task of their own.`);
  }
}

export function dropNeeds(store: Store, task: number, spellings: readonly string[]): void {
  for (const needed of idsOf(store, spellings)) {
    if (!store.get("DELETE FROM task_needs WHERE task = ? AND needs = ? RETURNING 1", task, needed)) {
      throw new Refusal(`${taskRef(task)} does not depend on ${taskRef(needed)}. See: task show ${taskRef(task)}`);
    }
  }
}

/** The open tasks that depend on this one and wait for nothing. */
export function freedBy(store: Store, task: number): Task[] {
  return tasksWhere(
    store,
    `id IN (SELECT task FROM task_needs WHERE needs = ?) AND ${isOpen} AND NOT ${isBlocked}`,
    task,
  );
}
