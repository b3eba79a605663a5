import { Refusal } from "../shared/refusal.js";
import { dropFromChannels } from "./arrival.js";
import { answerCall, collectCall, expireCalls, pendingCalls, startCall } from "./calls.js";
import { addCapability, capabilities, capabilityNamed, removeCapability } from "./capabilities.js";
import { forgetGuest } from "./guests.js";
import { operatorId } from "./members.js";
import { leave, setOffline } from "./presence.js";
import { anyMemberNamed, deliveryFigures, profileOf, profiles, setProfile } from "./profiles.js";
import { addReminder, cancelReminder, dueReminders, fireReminder, remindersOf } from "./reminders.js";
import type { Store } from "./store.js";
import { addTask, assignTask, claimTask, editTask, moveTask, releaseTasksOf } from "./task-changes.js";
import { boardOverview, boards, listTasks, openTasksOf, taskNamed } from "./tasks.js";
import { voteOnTask } from "./votes.js";

/** When the next reminder or the next call's time-out is due. */
function nextDueAt(store: Store): number | null {
  const sql = `SELECT min(due_at) AS dueAt FROM
    (SELECT due_at FROM reminders UNION ALL SELECT due_at FROM calls WHERE state = 'pending')`;
  return store.get<{ dueAt: number | null }>(sql)!.dueAt;
}

/** A member that merely leaves keeps its work for its return. One that is removed keeps only its messages. */
export function removeMember(store: Store, member: number): void {
  if (member === operatorId) throw new Refusal("The operator cannot be removed. To end the room, run down.");
  for (const agent of forgetGuest(store, member)) removeMember(store, agent);
  leave(store, member);
  releaseTasksOf(store, member);
  dropFromChannels(store, member);
  store.run("DELETE FROM votes WHERE member = ? AND task IN (SELECT id FROM tasks WHERE state = 'proposed')", member);
  store.run("DELETE FROM reminders WHERE ? IN (setter, member)", member);
  store.run("DELETE FROM capabilities WHERE owner = ?", member);
  store.run("UPDATE members SET description = NULL, activity = NULL, tags = '' WHERE id = ?", member);
  store.append({ type: "removed" }, member);
}

export const workRules = {
  ...{ addTask, claimTask, assignTask, moveTask, editTask, voteOnTask },
  ...{ taskNamed, listTasks, openTasksOf, boards, boardOverview },
  ...{ addReminder, remindersOf, cancelReminder, dueReminders, fireReminder, nextDueAt },
  ...{ addCapability, removeCapability, capabilities, capabilityNamed },
  ...{ startCall, answerCall, collectCall, expireCalls, pendingCalls },
  ...{ anyMemberNamed, profiles, profileOf, setProfile, deliveryFigures, setOffline, removeMember },
};
