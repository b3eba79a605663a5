// The queue for a stick: first come, first served. One who cannot act keeps its place and is passed over.
import { overtakingsMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { memberWithId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";

const isAble = "member NOT IN (SELECT id FROM members WHERE is_stalled)";

function waitersWhere(store: Store, checkout: number, condition: string): Member[] {
  const sql = `SELECT member FROM waiters WHERE checkout = ? AND ${condition} ORDER BY place`;
  return store.column<number>(sql, checkout).map((member) => memberWithId(store, member));
}

export function queueOf(store: Store, checkout: number): Member[] {
  return waitersWhere(store, checkout, "true");
}

/** Those who could use the stick now. */
export function ableWaiters(store: Store, checkout: number): Member[] {
  return waitersWhere(store, checkout, isAble);
}

export function enqueue(store: Store, { id, checkout }: Member): void {
  // An insert that is ignored would still move the table's counter, and so cost each refusal an fsync.
  if (store.get("SELECT 1 FROM waiters WHERE member = ?", id)) return;
  store.run("INSERT INTO waiters (member, checkout) VALUES (?, ?)", id, checkout);
  store.append({ type: "queued" }, id);
}

/** Returns whether it was in a queue. */
export function dequeue(store: Store, member: number): boolean {
  return store.get("DELETE FROM waiters WHERE member = ? RETURNING place", member) !== undefined;
}

/** Counts a turn that goes to `member` ahead of the queue. Without a bound, two agents could starve a third. */
export function overtake(store: Store, checkout: number, member: Member, wayOut: (first: string) => string): void {
  const isAhead = `place < coalesce((SELECT place FROM waiters WHERE member = ${member.id}), place + 1)`;
  const [first] = waitersWhere(store, checkout, `${isAble} AND ${isAhead} AND overtaken >= ${overtakingsMax}`);
  if (first) {
    throw new Refusal(`${first.name} has been overtaken ${overtakingsMax} times, so it is next. ${wayOut(first.name)}`);
  }
  store.run(`UPDATE waiters SET overtaken = overtaken + 1 WHERE checkout = ? AND ${isAble} AND ${isAhead}`, checkout);
}
