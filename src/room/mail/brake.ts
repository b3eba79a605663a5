// What keeps agents from waking each other for ever, and the operator's own pause.
import { hourMs } from "../../shared/durations.js";
import { members } from "../members/members.js";
import type { Store } from "../storage/store.js";
import { noteProgress } from "../workers/news.js";
import { type Mail, mail, unread, wakeTyped } from "./receipts.js";

export interface BrakeSettings {
  /** Agent-to-agent wakes in a row that may pass with no progress made. */
  readonly chainMax: number;
  /** Agent-to-agent wakes that one agent may get in an hour, progress or not. */
  readonly wakesPerHourMax: number;
}

export interface Outlook extends Mail {
  readonly brake: "paused" | "chain" | "budget" | "storage" | null;
  /** When the budget has room again. */
  readonly brakeEndsAt: number | null;
}

/** What waits for an agent, and whether the room holds it back. */
export function outlook(store: Store, { member, settings }: { member: number; settings: BrakeSettings }): Outlook {
  const waiting = mail(store, member);
  const held = (brake: Outlook["brake"], brakeEndsAt: number | null = null): Outlook => ({
    ...waiting,
    brake,
    brakeEndsAt,
  });
  // The mail could not be handed over, nor the wake counted.
  if (store.isReadOnly) return held("storage");
  if (store.get("SELECT 1 FROM members WHERE id = ? AND is_paused", member)) return held("paused");
  if (waiting.chain === 0) return held(null);
  if (waiting.chain > settings.chainMax) return held("chain");
  const oldestThatCounts = store.value<number>(
    "SELECT at FROM wakes WHERE member = ? AND at > ? AND counts_in_budget ORDER BY at DESC LIMIT 1 OFFSET ?",
    member,
    store.now - hourMs,
    settings.wakesPerHourMax - 1,
  );
  return oldestThatCounts ? held("budget", oldestThatCounts + hourMs) : held(null);
}

export function countWake(store: Store, member: number): void {
  const isFromAgents = mail(store, member).chain > 0;
  store.run(
    "INSERT INTO wakes (at, member, counts_in_budget) VALUES (?, ?, ?)",
    store.now,
    member,
    Number(isFromAgents),
  );
  wakeTyped(store, member);
}

/** The member used a tool other than ours, or the operator spoke to it. What it sent in this turn starts a new chain. */
export function progress(store: Store, { member, since }: { member: number; since: number }): void {
  store.run("UPDATE members SET chain = 0 WHERE id = ?", member);
  noteProgress(store, member);
  const sent = store.all<{ member: number; message: number }>(
    `UPDATE receipts SET chain = 1 WHERE +${unread} AND chain > 1 AND message IN (
       SELECT id FROM messages WHERE author = ? AND at >= ?
         AND id > coalesce((SELECT id FROM messages WHERE at < ? ORDER BY id DESC LIMIT 1), 0)) RETURNING member, message`,
    member,
    since,
    since,
  );
  for (const receipt of sent) store.append({ type: "receipt" }, receipt.member, receipt.message);
}

/** Everyone includes the operator, whose pause later agents inherit. */
function oneOrAll(store: Store, member: number | undefined): number[] {
  return member === undefined ? members(store).map(({ id }) => id) : [member];
}

/** Pauses one agent, or all. */
export function pause(store: Store, member: number | undefined): void {
  for (const id of oneOrAll(store, member)) store.run("UPDATE members SET is_paused = 1 WHERE id = ?", id);
  store.append({ type: "paused" }, member ?? null);
}

/** Lifts the pause and the brake, for one agent or all. */
export function resume(store: Store, member: number | undefined): void {
  for (const id of oneOrAll(store, member)) {
    store.run("UPDATE members SET is_paused = 0, chain = 0 WHERE id = ?", id);
    store.run(`UPDATE receipts SET chain = min(chain, 1) WHERE member = ? AND ${unread}`, id);
    store.run("UPDATE wakes SET counts_in_budget = 0 WHERE member = ? AND at > ?", id, store.now - hourMs);
  }
  store.append({ type: "resumed" }, member ?? null);
}

export function wakesSince(store: Store, since: number): { name: string; wakes: number }[] {
  const sql =
    "SELECT name, count(*) AS wakes FROM members JOIN wakes ON member = id AND at >= ? GROUP BY id ORDER BY id";
  return store.all(sql, since);
}
