// Approvals and objections. Each is about one snapshot of a checkout, and is posted as a message too.
import { handoffTextMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { plainText } from "../../shared/text.js";
import { checkoutAt } from "../checkouts.js";
import { post } from "../conversation/messages.js";
import { members, operatorId } from "../members/members.js";
import { isoTime, type Store } from "../storage/store.js";

export interface Review {
  readonly by: string;
  readonly snapshot: string;
  /** The checkout's HEAD then. The snapshot also holds what was not committed. */
  readonly commit: string | null;
  /** Null for an approval. */
  readonly objection: string | null;
  readonly at: string;
}

export interface Reviewing extends Pick<Review, "snapshot" | "commit" | "objection"> {
  readonly member: number;
  readonly checkout: string;
  /** What the message calls the work. */
  readonly subject: string;
  /** Those whose work it is. An objection wakes them. */
  readonly authors: readonly string[];
}

/** A reviewer's new word replaces their approval. Only their approval withdraws their objections. */
export function review(store: Store, { member, snapshot, commit, subject, authors, ...given }: Reviewing): number {
  const objection = given.objection === null ? null : plainText(given.objection).trim();
  if (objection === "" || (objection?.length ?? 0) > handoffTextMax)
    throw new Refusal(`An objection has 1 to ${handoffTextMax} characters. Say what must change.`, true);
  const checkout = checkoutAt(store, given.checkout);
  const replaced = objection === null ? "" : "AND objection IS NULL";
  store.run(`DELETE FROM reviews WHERE checkout = ? AND member = ? ${replaced}`, checkout, member);
  const sql = "INSERT INTO reviews (checkout, member, at, snapshot, head, objection) VALUES (?, ?, ?, ?, ?, ?)";
  store.run(sql, checkout, member, store.now, snapshot, commit, objection);
  const what = `${subject} at snapshot ${snapshot.slice(0, 8)}`;
  const urgency = objection === null ? ("quiet" as const) : ("wake" as const);
  const recipients = members(store)
    .filter(({ id, name }) => id !== member && (id === operatorId || authors.includes(name)))
    .map((recipient) => ({ member: recipient, urgency }));
  const text = objection === null ? `✓ I approve ${what}.` : `✗ I object to ${what}: ${objection}`;
  return post(store, { author: member, kind: "text", text, recipients });
}

/** Those that stand, oldest first. */
export function reviews(store: Store, checkout: string): Review[] {
  const rows = store.all<Omit<Review, "at"> & { at: number }>(
    `SELECT name AS "by", snapshot, head AS "commit", objection, at FROM reviews
     JOIN members ON members.id = member JOIN checkouts ON checkouts.id = reviews.checkout
     WHERE path = ? ORDER BY reviews.id`,
    checkout,
  );
  return rows.map((row) => ({ ...row, at: isoTime(row.at) }));
}

/** The work has been merged or removed. The messages stay. */
export function closeReviews(store: Store, checkout: string): void {
  store.run("DELETE FROM reviews WHERE checkout = ?", checkoutAt(store, checkout));
}
