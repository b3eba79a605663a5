// A thread is a message and all that answers it, at any depth. It is known by the id of that first message.
import { members } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";

export function follow(store: Store, thread: number, member: number, isFollowing = true): void {
  const sql = "INSERT OR REPLACE INTO follows (thread, member, is_following) VALUES (?, ?, ?)";
  store.run(sql, thread, member, Number(isFollowing));
}

/**
 * Whether each member that has had a part in a thread still follows it, by their id. The first message's author and
 * those that it names need no row, so a message that nobody answers costs nothing here.
 */
export function partiesTo(store: Store, thread: number): Map<number, boolean> {
  const rows = store.all<{ member: number; isFollowing: number }>(
    `SELECT author AS member, 1 AS isFollowing FROM messages WHERE id = ?
     UNION ALL SELECT member, 1 FROM receipts WHERE message = ? AND cause = 'named'`,
    thread,
    thread,
  );
  const chosen = store.all<(typeof rows)[0]>(
    "SELECT member, is_following AS isFollowing FROM follows WHERE thread = ?",
    thread,
  );
  return new Map([...rows, ...chosen].map(({ member, isFollowing }) => [member, isFollowing === 1]));
}

export function followersOf(store: Store, thread: number): Member[] {
  const parties = partiesTo(store, thread);
  return members(store).filter(({ id }) => parties.get(id));
}
