// A member that merely leaves keeps its work and its conversations for its return. One that is removed keeps only its messages.
import { Refusal } from "../../shared/refusal.js";
import { forgetGuest } from "../guests/guests.js";
import { cancelWakes } from "../mail/receipts.js";
import type { Store } from "../storage/store.js";
import { releaseTasksOf } from "../work/task-changes.js";
import { operatorId } from "./members.js";
import { leave } from "./presence.js";

export function removeMember(store: Store, member: number): void {
  if (member === operatorId) throw new Refusal("The operator cannot be removed. To end the room, run down.");
  for (const agent of forgetGuest(store, member)) removeMember(store, agent);
  leave(store, member);
  releaseTasksOf(store, member);
  cancelWakes(store, member, "cancelled: the member was removed");
  for (const sql of [
    "UPDATE members SET is_removed = 1, description = NULL, activity = NULL, tags = '' WHERE id = ?",
    "UPDATE channels SET is_archived = 1 WHERE ? IN (first, second)",
    "DELETE FROM channel_members WHERE member = ?",
    "DELETE FROM absences WHERE member = ?",
    "DELETE FROM votes WHERE member = ? AND task IN (SELECT id FROM tasks WHERE state = 'proposed')",
    "DELETE FROM reminders WHERE ? IN (setter, member)",
    "DELETE FROM capabilities WHERE owner = ?",
    "DELETE FROM grants WHERE member = ?",
  ])
    store.run(sql, member);
  store.append({ type: "removed" }, member);
}
