// What a member with an empty context needs in order to go on.

import { taskLine } from "../../shared/texts/task-text.js";
import { messageWithId } from "../conversation/messages.js";
import { unread } from "../mail/receipts.js";
import { memberWithId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Message } from "../types.js";
import { openTasksOf } from "../work/tasks.js";
import { openAssignments } from "../workers/workers.js";
import { type Note, noteRules } from "./notes.js";

export interface Recap {
  readonly notes: readonly Note[];
  /** One line each. */
  readonly tasks: readonly string[];
  /** The last in its checkout, unless that is among its unread mail. */
  readonly handoff: Pick<Message, "id" | "from" | "at" | "text"> | null;
}

function lastHandoff(store: Store, member: number): Recap["handoff"] {
  const last = store.value<number>(
    "SELECT handoff_message FROM turns WHERE checkout = ? AND handoff_message IS NOT NULL ORDER BY turns.id DESC LIMIT 1",
    memberWithId(store, member).checkout,
  );
  if (!last || store.get(`SELECT 1 FROM receipts WHERE message = ? AND member = ? AND ${unread}`, last, member))
    return null;
  const { id, from, at, text } = messageWithId(store, last);
  return text ? { id, from, at, text } : null;
}

export function recap(store: Store, member: number): Recap {
  return {
    notes: noteRules.notes(store, { onlyPinned: true }),
    tasks: [...openAssignments(store, member), ...openTasksOf(store, member).map(taskLine)],
    handoff: lastHandoff(store, member),
  };
}
