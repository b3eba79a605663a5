// The rules behind the network's doors: who holds a ticket, and what its holder may hear of.

import { dayMs } from "../../shared/durations.js";
import { browserDaysMax, browsersMax } from "../../shared/limits.js";
import type { Role } from "../../shared/network/roles.js";
import { members, memberWithId } from "../members/members.js";
import { removeMember } from "../members/removal.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";
import { feed, lastEventId } from "./feed.js";
import { guests, managedGuest, roleOf, setOwner, setRole } from "./guests.js";
import { acceptInvite, addInvite, bringAgent, invites, inviteWith, revokeInvite } from "./invites.js";

export interface Holder {
  readonly member: Member;
  readonly role: Role;
}

function holdersOf(store: Store, hashes: readonly string[]): (Holder | undefined)[] {
  const sql = "SELECT member FROM tickets WHERE hash = ? AND coalesce(expires_at > ?, 1)";
  return hashes.map((hash) => {
    const id = store.value<number>(sql, hash, store.now);
    return id === undefined ? undefined : { member: memberWithId(store, id), role: roleOf(store, id)! };
  });
}

/** A ticket for a browser. False if the member has been revoked since it asked. */
function signIn(store: Store, { member, hash }: { member: number; hash: string }): boolean {
  if (!roleOf(store, member)) return false;
  store.run("INSERT INTO tickets VALUES (?, ?, ?)", hash, member, store.now + browserDaysMax * dayMs);
  store.run(
    `DELETE FROM tickets WHERE hash IN (SELECT hash FROM tickets WHERE member = ? AND expires_at IS NOT NULL
       ORDER BY expires_at DESC, rowid DESC LIMIT -1 OFFSET ${browsersMax})`,
    member,
  );
  return true;
}

/** One of a member's browsers, or all. Returns how many. */
function signOut(store: Store, { member, hash = null }: { member: number; hash?: string | null }): number {
  const sql = "DELETE FROM tickets WHERE member = ? AND expires_at IS NOT NULL AND coalesce(hash = ?, 1) RETURNING 1";
  return store.all(sql, member, hash).length;
}

/** Returns the names of those who went: the guest, and its agents. */
function revokeGuest(store: Store, { actor, name }: { actor: number; name: string }): string[] {
  const before = members(store);
  removeMember(store, managedGuest(store, actor, name).id);
  return before.filter(({ id }) => memberWithId(store, id).presence === "left").map((member) => member.name);
}

export const guestRules = {
  ...{ invites, addInvite, revokeInvite, inviteWith, acceptInvite, bringAgent },
  ...{ guests, setRole, setOwner, revokeGuest, holdersOf, signIn, signOut, feed, lastEventId },
};
