// Each change to a task is a message in its thread, written by whoever made it. So the brake counts the wakes.

import { taskRef } from "../../shared/texts/task-text.js";
import { post } from "../conversation/messages.js";
import { quieten, unread } from "../mail/receipts.js";
import { memberEverNamed, memberWithId, operatorId, systemId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Urgency } from "../types.js";
import type { Task, WorkEvent } from "./types.js";

export interface TaskNews {
  readonly actor: number;
  readonly change: Extract<WorkEvent, { type: "task" }>["change"];
  /** What happened, as in "T3 assigned to ada". */
  readonly headline: string;
  readonly body?: readonly string[];
  /** Who is told. Of two entries for one name the first counts. The actor is left out, unless `tellsActor`. */
  readonly tell?: readonly (readonly [name: string | null, urgency: Urgency])[];
  readonly tellsActor?: boolean;
}

/** News of a task quotes it and the results that it needs. What came from outside must not go out as the operator's. */
function holdsOutsidersWords(store: Store, { id }: Task): boolean {
  const sql = `SELECT 1 FROM tasks t JOIN messages m ON m.id = t.thread OR m.thread = t.thread
    WHERE t.id IN (SELECT ? UNION SELECT needs FROM task_needs WHERE task = ?)
      AND m.kind = 'task' AND (SELECT kind FROM members WHERE id = m.author) = 'outside'`;
  return store.get(sql, id, id) !== undefined;
}

export function postNews(store: Store, task: Task, news: TaskNews): void {
  const { actor, change, headline, body = [], tell = [], tellsActor } = news;
  const recipients = tell
    .flatMap(([name, urgency], at) =>
      name !== null && tell.findIndex(([other]) => other === name) === at
        ? { member: memberEverNamed(store, name), urgency }
        : [],
    )
    .filter(({ member }) => member.id !== actor || tellsActor);
  // The message is the actor's, and a reader must not take another's words in it for the operator's, or the reverse.
  const isAnothers =
    (change === "assigned" || change === "unblocked") && memberWithId(store, actor).name !== task.creator;
  const isRelayed = actor === operatorId && holdsOutsidersWords(store, task);
  const marks = `${isRelayed ? " by the operator" : ""}${isAnothers ? ` (added by ${task.creator})` : ""}`;
  const heading = `${taskRef(task.id)} ${headline}${marks}: ${task.title}`;
  const text = [heading, ...body].filter(Boolean).join("\n");
  const message = post(store, {
    author: isRelayed ? systemId : actor,
    causedBy: actor,
    kind: "task",
    text,
    recipients,
    replyTo: task.thread ?? undefined,
  });
  store.run("UPDATE tasks SET thread = coalesce(thread, ?), changed_at = ? WHERE id = ?", message, store.now, task.id);
  store.append({ type: "task", task: task.id, change }, actor);
}

/** A call to start that its owner has not read is overtaken, so it comes with the next wake and costs none. */
export function dropStaleWakes(store: Store, { owner, thread }: Task): void {
  if (owner === null) return;
  const { id: member } = memberEverNamed(store, owner);
  const sql = `SELECT id FROM messages JOIN receipts ON message = id AND member = ?
    WHERE (id = ? OR thread = ?) AND kind = 'task' AND ${unread}`;
  for (const id of store.column<number>(sql, member, thread, thread)) quieten(store, member, id);
}
