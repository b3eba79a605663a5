import { Refusal } from "../../shared/refusal.js";
import { plainText } from "../../shared/text.js";
import { tally, taskRef } from "../../shared/texts/task-text.js";
import { members } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { OnTask } from "./task-changes.js";
import { postNews } from "./task-thread.js";
import { taskNamed, taskWithId } from "./tasks.js";
import type { Task } from "./types.js";

/** The other agents that are here, and have not voted. */
function awaited(store: Store, { votes, creator }: Task): number {
  const heard = [creator, ...(votes?.up ?? []), ...(votes?.down ?? [])];
  return members(store).filter(
    ({ kind, presence, name }) => kind === "agent" && presence === "here" && !heard.includes(name),
  ).length;
}

/** One vote a member, which it may change or take back. The last agent's vote wakes the proposer. */
export function voteOnTask(
  store: Store,
  { actor, task: spelling, vote, reason = "" }: OnTask & { vote: "up" | "down" | "none"; reason?: string },
): Task {
  const before = taskNamed(store, spelling);
  if (before.state !== "proposed") {
    throw new Refusal(
      `${taskRef(before.id)} is ${before.state}, and only a proposal takes votes. See: tasks --state proposed`,
    );
  }
  if (vote === "none") store.run("DELETE FROM votes WHERE task = ? AND member = ?", before.id, actor);
  else store.run("INSERT OR REPLACE INTO votes (task, member, vote) VALUES (?, ?, ?)", before.id, actor, vote);
  const task = taskWithId(store, before.id);
  const note = plainText(reason).trim();
  if (tally(task) === tally(before) && !note) return task;
  const isComplete = awaited(store, task) === 0 && awaited(store, before) > 0;
  postNews(store, task, {
    actor,
    change: "voted",
    headline: `${vote === "none" ? "vote withdrawn" : `voted ${vote}`} (${tally(task)})`,
    body: [note, isComplete ? `Every agent has voted. Decide with: task move ${taskRef(task.id)} todo|cancelled` : ""],
    tell: [[task.creator, isComplete ? "wake" : "quiet"]],
  });
  return taskWithId(store, task.id);
}
