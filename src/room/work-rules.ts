import { answerCall, collectCall, expireCalls, pendingCalls, startCall } from "./calls.js";
import { addCapability, capabilities, capabilityNamed, removeCapability } from "./capabilities.js";
import { memberEverNamed } from "./members.js";
import { setOffline } from "./presence.js";
import { deliveryFigures, profileOf, profiles, setProfile } from "./profiles.js";
import { addReminder, cancelReminder, dueReminders, fireReminder, remindersOf } from "./reminders.js";
import { removeMember } from "./removal.js";
import type { Store } from "./store.js";
import { addTask, assignTask, claimTask, editTask, moveTask } from "./task-changes.js";
import { boardOverview, boards, listTasks, openTasksOf, taskNamed } from "./tasks.js";
import { voteOnTask } from "./votes.js";

/** When the next reminder or the next call's time-out is due. */
function nextDueAt(store: Store): number | null {
  const sql = `SELECT min(due_at) AS dueAt FROM
    (SELECT due_at FROM reminders UNION ALL SELECT due_at FROM calls WHERE state = 'pending')`;
  return store.get<{ dueAt: number | null }>(sql)!.dueAt;
}

export const workRules = {
  ...{ addTask, claimTask, assignTask, moveTask, editTask, voteOnTask },
  ...{ taskNamed, listTasks, openTasksOf, boards, boardOverview },
  ...{ addReminder, remindersOf, cancelReminder, dueReminders, fireReminder, nextDueAt },
  ...{ addCapability, removeCapability, capabilities, capabilityNamed },
  ...{ startCall, answerCall, collectCall, expireCalls, pendingCalls },
  ...{ memberEverNamed, profiles, profileOf, setProfile, deliveryFigures, setOffline, removeMember },
};
