// What each change to a task says in its thread, and whom it wakes.

import { oneLine } from "../../shared/text.js";
import { isClosed, taskBrief, taskRef, taskRefs } from "../../shared/texts/task-text.js";
import { members, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import { postNews, type TaskNews } from "./task-thread.js";
import { taskWithId } from "./tasks.js";
import type { Task, TaskState } from "./types.js";

/** Enough of a dependency's result to start from. `task show` has all of it. */
const quotedResultChars = 300;

/** Like a message that names nobody: the operator's wakes everyone, and a member's waits for their next wake. */
export function proposal(store: Store, actor: number, task: Task): TaskNews {
  const voters = members(store).filter(({ kind }) => kind !== "command");
  return {
    actor,
    change: "proposed",
    headline: "proposed",
    body: [...taskBrief(task), `With command: "task vote ${taskRef(task.id)} up|down --reason 'TEXT'".`],
    tell: voters.map(({ name }) => [name, actor === operatorId ? "wake" : "quiet"]),
  };
}

function howToWork(store: Store, task: Task): string[] {
  const ref = taskRef(task.id);
  if (task.blockedBy.length > 0) return [`It waits for ${taskRefs(task.blockedBy)}. You are woken when it can start.`];
  const results = task.needs.map((id) => {
    const { state, result } = taskWithId(store, id);
    return `${taskRef(id)} is ${state}${result ? `: ${oneLine(result, quotedResultChars)}` : "."}`;
  });
  return [...results, `With command: "task claim ${ref}" to start, and "task done ${ref} --result 'TEXT'" to end.`];
}

/** A task that cannot start yet is not worth a turn, so that wake comes when it is unblocked. */
export function assignment(store: Store, actor: number, task: Task): TaskNews {
  return {
    actor,
    change: "assigned",
    headline: `assigned to ${task.owner}`,
    body: [...taskBrief(task), ...howToWork(store, task)],
    tell: [[task.owner, task.blockedBy.length > 0 ? "quiet" : "wake"]],
  };
}

export function postUnblocked(store: Store, actor: number, task: Task): void {
  if (task.state === "proposed") return;
  const body = [...taskBrief(task), ...howToWork(store, task)];
  // An owner who frees its own task may be about to end its turn, and nobody else would wake it.
  postNews(store, task, {
    actor,
    change: "unblocked",
    headline: "unblocked",
    body,
    tell: [[task.owner, "wake"]],
    tellsActor: true,
  });
}

/** One who is at work on a task must hear at once that it should stop. */
export const formerOwner = ({ owner, state }: Task) => [owner, state === "doing" ? "steer" : "quiet"] as const;

export function moveHeadline({ state: from }: Task, to: TaskState): string {
  if (from === "proposed") return to === "todo" ? "accepted" : "turned down";
  if (to === "todo") return isClosed({ state: from }) ? "reopened" : "put back";
  if (to === "doing") return from === "review" ? "sent back" : "started";
  return to === "review" ? "ready for review" : to;
}

/** Only who has something to do about it is woken: the creator for a result, the owner to start or to stop. */
export function toldOfMove(before: Task, { state, owner, creator, blockedBy }: Task): NonNullable<TaskNews["tell"]> {
  const mustStart = state === "doing" || (state === "todo" && before.state !== "doing" && blockedBy.length === 0);
  const hasResult = state === "review" || (state === "done" && before.state !== "review");
  return [
    mustStart ? [owner, "wake"] : formerOwner(before),
    [creator, hasResult || before.state === "proposed" ? "wake" : "quiet"],
  ];
}
