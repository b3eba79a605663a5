import type { Store } from "../storage/store.js";
import { answerCall, collectCall, expireCalls, pendingCalls, startCall } from "./calls.js";
import { addCapability, capabilities, capabilityNamed, removeCapability } from "./capabilities.js";
import { addReminder, cancelReminder, dueReminders, fireReminder, remindersOf } from "./reminders.js";
import { addTask, assignTask, claimTask, editTask, moveTask } from "./task-changes.js";
import { boardOverview, boards, listTasks, openTasksOf, taskNamed } from "./tasks.js";
import { voteOnTask } from "./votes.js";

/** When the next reminder or the next call's time-out is due. */
function nextDueAt(store: Store): number | null {
  const sql = `SELECT min(due_at) AS dueAt FROM
    (SELECT due_at FROM reminders UNION ALL SELECT due_at FROM calls WHERE state = 'pending')`;
  return store.value<number>(sql) ?? null;
}

export const workRules = {
  ...{ answerCall, collectCall, expireCalls, pendingCalls, startCall },
  ...{ addCapability, capabilities, capabilityNamed, removeCapability },
  ...{ addReminder, cancelReminder, dueReminders, fireReminder, remindersOf },
  ...{ addTask, assignTask, claimTask, editTask, moveTask },
  ...{ boardOverview, boards, listTasks, openTasksOf, taskNamed },
  voteOnTask,
  nextDueAt,
};
