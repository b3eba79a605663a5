// Reminders wait here until the server's timekeeper says that one is due, and when it is due next.

import { minuteMs } from "../../shared/durations.js";
import { remindersPerMemberMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { dayAndTime, plainText, quoted, suggestion } from "../../shared/text.js";
import { post } from "../conversation/messages.js";
import { hasRead } from "../mail/receipts.js";
import { memberNamed, memberWithId, operatorId } from "../members/members.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Reminder, Repeat } from "./types.js";

interface ReminderRow {
  readonly id: number;
  readonly setter: number;
  readonly member: number;
  readonly text: string;
  readonly due_at: number;
  readonly repeat: string | null;
  readonly last_message: number | null;
}

/** Later than this, the reminder says when it was due. */
const onTimeMs = minuteMs;

function rowsWhere(store: Store, condition: string, ...values: number[]): ReminderRow[] {
  return store.all(`SELECT * FROM reminders WHERE ${condition} ORDER BY due_at, id`, ...values);
}

function reminderOf(store: Store, { id, setter, member, text, due_at, repeat }: ReminderRow): Reminder {
  const [from, to] = [memberWithId(store, setter).name, memberWithId(store, member).name];
  return { id, from, to, text, dueAt: isoTime(due_at), repeat: repeat === null ? null : JSON.parse(repeat) };
}

export function addReminder(
  store: Store,
  request: { setter: number; to?: string; text: string; dueAt: number; repeat: Repeat | null },
): Reminder {
  const { setter, to, dueAt, repeat } = request;
  const text = plainText(request.text).trim();
  if (!text) throw new Refusal("The reminder has no text. Write it like: remind in 20m check the build", true);
  if (rowsWhere(store, "setter = ?", setter).length >= remindersPerMemberMax) {
    throw new Refusal(
      `A member may have set ${remindersPerMemberMax} reminders at a time. Cancel some: reminders lists them.`,
    );
  }
  const id = store.run(
    "INSERT INTO reminders (setter, member, text, due_at, repeat) VALUES (?, ?, ?, ?, ?)",
    setter,
    to === undefined ? setter : memberNamed(store, to).id,
    text,
    dueAt,
    repeat && JSON.stringify(repeat),
  );
  store.append({ type: "reminder", reminder: id, change: "set" }, setter);
  return reminderOf(store, rowsWhere(store, "id = ?", id)[0]!);
}

/** Those that a member set or will get, the soonest first. The operator sees all. */
export function remindersOf(store: Store, member: number): Reminder[] {
  const rows = rowsWhere(store, `? IN (setter, member, ${operatorId})`, member);
  return rows.map((row) => reminderOf(store, row));
}

export function cancelReminder(
  store: Store,
  { actor, reminder: spelling }: { actor: number; reminder: string },
): Reminder {
  const own = remindersOf(store, actor);
  const reminder = own.find(({ id }) => `${id}` === spelling.replace(/^[r#]/i, ""));
  if (!reminder) {
    const choices = own.map(({ id }) => `${id}`);
    throw new Refusal(
      `You have no reminder ${quoted(spelling)}. ${suggestion(spelling.replace(/^[r#]/i, ""), choices, "R")}`,
    );
  }
  store.run("DELETE FROM reminders WHERE id = ?", reminder.id);
  store.append({ type: "reminder", reminder: reminder.id, change: "cancelled" }, actor);
  return reminder;
}

export function dueReminders(store: Store): Reminder[] {
  return rowsWhere(store, "due_at <= ?", store.now).map((row) => reminderOf(store, row));
}

/** Does nothing unless the reminder is due, so it fires once however often this is called. */
export function fireReminder(store: Store, { id, nextAt }: { id: number; nextAt: number | null }): void {
  const [row] = rowsWhere(store, "id = ? AND due_at <= ?", id, store.now);
  if (!row) return;
  // A member who is away, or held by the brake, comes back to one copy.
  const isUnread = row.last_message !== null && !hasRead(store, row.member, row.last_message);
  const message = isUnread ? row.last_message : deliver(store, row);
  if (nextAt === null) store.run("DELETE FROM reminders WHERE id = ?", id);
  else store.run("UPDATE reminders SET due_at = ?, last_message = ? WHERE id = ?", nextAt, message, id);
  store.append({ type: "reminder", reminder: id, change: isUnread ? "skipped" : "fired" }, row.member);
}

function deliver(store: Store, row: ReminderRow): number {
  const { id, text, repeat } = reminderOf(store, row);
  const [setter, member] = [memberWithId(store, row.setter), memberWithId(store, row.member)];
  const notes = [
    store.now - row.due_at > onTimeMs && `was due ${dayAndTime(row.due_at, store.now)}`,
    repeat && `${repeat.words}; reminder cancel R${id} stops it`,
  ].filter(Boolean);
  // A model's recurring reminder goes on with the chain of the agent that it wakes, so one that leads to no work is held.
  const isLoop = row.last_message !== null && member.kind === "agent" && ["agent", "outside"].includes(setter.kind);
  return post(store, {
    author: setter.id,
    kind: "reminder",
    text: `Reminder for ${member.name}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}\n${text}`,
    recipients: [{ member, urgency: "wake" }],
    causedBy: isLoop ? member.id : setter.id,
  });
}
