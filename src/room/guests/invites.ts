// Invites, and the members that they make.
import { invitesMax, outsideMembersMax } from "../../shared/limits.js";
import { freeName } from "../../shared/names.js";
import { type GuestRole, isAtLeast } from "../../shared/network/roles.js";
import { Refusal } from "../../shared/refusal.js";
import { checkoutPath } from "../checkouts.js";
import { members, memberWithId, operatorId } from "../members/members.js";
import { join } from "../members/presence.js";
import { isoTime, type Store } from "../storage/store.js";
import { checkMayGive, type Guest, guestRow, guestWithId, isPerson, ownerNamed, roleOf } from "./guests.js";

export interface Invite {
  readonly id: number;
  readonly role: GuestRole;
  readonly by: string;
  /** Whom an agent belongs to if it joins with this. */
  readonly for: string;
  readonly expiresAt: string;
  readonly usesLeft: number;
}

export interface Inviting {
  readonly actor: number;
  readonly hash: string;
  readonly role: GuestRole;
  readonly owner: string | undefined;
  readonly lastsMs: number;
  readonly uses: number;
}

interface Newcomer {
  readonly name: string;
  /** Of the ticket that it gets. */
  readonly hash: string;
}

/** One lasts only while its maker may still invite. */
export function invites(store: Store): Invite[] {
  const rows = store.all<Omit<Invite, "expiresAt"> & { expiresAt: number; creator: number }>(
    `SELECT i.id, role, creator, c.name AS "by", o.name AS "for", expires_at AS expiresAt, uses_left AS usesLeft
     FROM invites i JOIN members c ON c.id = creator JOIN members o ON o.id = owner
     WHERE expires_at > ? AND uses_left > 0 ORDER BY i.id`,
    store.now,
  );
  return rows.flatMap(({ creator, ...row }) =>
    isAtLeast(roleOf(store, creator)!, "admin") ? { ...row, expiresAt: isoTime(row.expiresAt) } : [],
  );
}

export function addInvite(store: Store, { actor, hash, role, owner, lastsMs, uses }: Inviting): Invite {
  checkMayGive(actor, role);
  store.run("DELETE FROM invites WHERE expires_at <= ? OR uses_left = 0", store.now);
  if (invites(store).length >= invitesMax)
    throw new Refusal(`${invitesMax} invites are open, the limit. End one with: invite revoke ID`);
  const person = owner === undefined ? (guestRow(store, actor)?.owner ?? actor) : ownerNamed(store, actor, owner).id;
  const sql = "INSERT INTO invites (hash, role, creator, owner, expires_at, uses_left) VALUES (?, ?, ?, ?, ?, ?)";
  const id = store.run(sql, hash, role, actor, person, store.now + lastsMs, uses);
  return invites(store).find((invite) => invite.id === id)!;
}

export function revokeInvite(store: Store, id: number): Invite {
  const invite = invites(store).find((each) => each.id === id);
  if (!invite) throw new Refusal(`There is no open invite ${id}. invites lists them.`);
  store.run("DELETE FROM invites WHERE id = ?", id);
  return invite;
}

export function inviteWith(store: Store, hash: string): Invite | undefined {
  const id = store.value<number>("SELECT id FROM invites WHERE hash = ?", hash);
  return id === undefined ? undefined : invites(store).find((invite) => invite.id === id);
}

/** Undefined if the invite is unknown, used up, revoked or too old. A refused name costs no use. */
export function acceptInvite(
  store: Store,
  { invite: hash, isPerson, ...newcomer }: Newcomer & { invite: string; isPerson: boolean },
): (Guest & { id: number }) | undefined {
  const invite = inviteWith(store, hash);
  if (!invite) return undefined;
  // As a person, it would belong to nobody.
  if (isPerson && invite.for !== invite.by)
    throw new Refusal(`This invite is for an agent of ${invite.for}'s. A person needs one made without --for.`);
  const sql = "UPDATE invites SET uses_left = uses_left - 1 WHERE id = ? RETURNING owner";
  const owner = store.value<number>(sql, invite.id)!;
  return addGuest(store, newcomer, invite.role, isPerson ? null : owner);
}

export function bringAgent(store: Store, { actor, ...newcomer }: Newcomer & { actor: number }): Guest & { id: number } {
  if (!isPerson(store, actor)) throw new Refusal("Only a person brings agents. Ask your owner.");
  return addGuest(store, newcomer, "member", actor);
}

function addGuest(store: Store, { name, hash }: Newcomer, role: GuestRole, owner: number | null) {
  const present = members(store);
  if (present.filter(({ kind }) => kind === "outside").length >= outsideMembersMax)
    throw new Refusal(`The room has ${outsideMembersMax} outside members, the limit. One of them must go first.`);
  // The name of one who merely left would bring its private conversations with it, and a tag's would take the tag's mail.
  const taken = store.column<string>("SELECT name FROM members WHERE NOT is_removed");
  taken.push(...present.flatMap(({ tags }) => tags));
  if (taken.includes(name))
    throw new Refusal(`The name "${name}" is taken, or once was. Choose another, such as ${freeName(name, taken)}.`);
  const checkout = checkoutPath(store, memberWithId(store, operatorId).checkout!);
  const { id } = join(store, { name, kind: "outside", provider: null, checkout });
  store.run("INSERT INTO guests (member, role, owner) VALUES (?, ?, ?)", id, role, owner);
  store.run("INSERT INTO tickets (hash, member) VALUES (?, ?)", hash, id);
  return { id, ...guestWithId(store, id) };
}
