// Who came by an invite, in which role, and whose agent is whose.

import { type GuestRole, isAtLeast, type Role } from "../../shared/network/roles.js";
import { Refusal } from "../../shared/refusal.js";
import { memberNamed, memberWithId, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";
import { capabilities, removeCapability } from "../work/capabilities.js";

export interface Guest {
  readonly name: string;
  readonly role: GuestRole;
  readonly isPerson: boolean;
  /** The person who answers for an agent. */
  readonly owner: string | null;
  readonly isOnline: boolean;
}

export type AccessEvent = { readonly type: "access"; readonly role: GuestRole; readonly owner: string | null };

interface GuestRow {
  readonly role: GuestRole;
  readonly owner: number | null;
}

export function guestRow(store: Store, member: number): GuestRow | undefined {
  return store.get<GuestRow>("SELECT role, owner FROM guests WHERE member = ?", member);
}

export function isPerson(store: Store, member: number): boolean {
  return member === operatorId || guestRow(store, member)?.owner === null;
}

/** An agent may never do more than its owner. Undefined for a member of this machine. */
export function roleOf(store: Store, member: number): Role | undefined {
  if (member === operatorId) return "operator";
  const guest = guestRow(store, member);
  if (!guest || guest.owner === null) return guest?.role;
  const ceiling = roleOf(store, guest.owner)!;
  return isAtLeast(ceiling, guest.role) ? guest.role : ceiling;
}

export function guestWithId(store: Store, id: number): Guest {
  const { name, isOffline } = memberWithId(store, id);
  const { owner } = guestRow(store, id)!;
  return {
    name,
    role: roleOf(store, id) as GuestRole,
    isPerson: owner === null,
    owner: owner === null ? null : memberWithId(store, owner).name,
    isOnline: !isOffline,
  };
}

export function guests(store: Store): Guest[] {
  const sql = "SELECT member FROM guests ORDER BY coalesce(owner, member), owner IS NOT NULL, member";
  return store.column<number>(sql).map((member) => guestWithId(store, member));
}

/** One whom the actor may give an agent to. */
export function ownerNamed(store: Store, actor: number, spelling: string): Member {
  const member = memberNamed(store, spelling);
  if (member.id === operatorId && actor !== operatorId)
    throw new Refusal("Only the operator takes an agent as their own. Name a teammate.");
  if (isPerson(store, member.id)) return member;
  throw new Refusal(`${member.name} is no person, so it cannot own an agent. people lists who can.`);
}

export function checkMayGive(actor: number, role: GuestRole): void {
  if (role === "admin" && actor !== operatorId) throw new Refusal("Only the operator makes admins. Ask them with say.");
}

/** The operator manages every guest, an admin all but the admins, and anyone themselves and their own agents. */
export function managedGuest(store: Store, actor: number, spelling: string): Member {
  const member = memberNamed(store, spelling);
  const guest = guestRow(store, member.id);
  if (!guest) throw new Refusal(`${member.name} did not come by an invite. people lists those who did.`);
  const isOwn = actor === member.id || actor === guest.owner;
  if (actor === operatorId || isOwn || (roleOf(store, actor) === "admin" && guest.role !== "admin")) return member;
  throw new Refusal(`Only ${guest.role === "admin" ? "the operator" : "an admin"} may do that to ${member.name}.`);
}

/** Those that a person owns, and all that their machine has hosted, since one that has left may come back. */
function agentsOf(store: Store, person: number): number[] {
  const sql = `SELECT member AS id FROM guests WHERE owner = ?
    UNION SELECT agent.id FROM machines JOIN checkouts c USING (host) JOIN members agent ON agent.checkout = c.id
      WHERE person = ? AND agent.id != person AND NOT is_removed`;
  return store.column<number>(sql, person, person);
}

/** A reminder or a capability would go on speaking for one who may no longer make it. */
function endWhatExceeds(store: Store, member: number, role: GuestRole): void {
  if (role === "viewer") store.run("DELETE FROM reminders WHERE setter = ?", member);
  if (role === "admin") return;
  for (const { name, ownerId } of capabilities(store))
    if (ownerId === member) removeCapability(store, { actor: member, name });
}

function announce(store: Store, member: number): Guest {
  const guest = guestWithId(store, member);
  for (const each of [member, ...agentsOf(store, member)]) endWhatExceeds(store, each, guest.role);
  store.append({ type: "access", role: guest.role, owner: guest.owner }, member);
  return guest;
}

export function setRole(store: Store, { actor, name, role }: { actor: number; name: string; role: GuestRole }): Guest {
  const { id } = managedGuest(store, actor, name);
  checkMayGive(actor, role);
  const { owner } = guestRow(store, id)!;
  if (owner !== null && !isAtLeast(roleOf(store, owner)!, role))
    throw new Refusal(`An agent cannot outrank its owner. Raise ${memberWithId(store, owner).name}'s role first.`);
  store.run("UPDATE guests SET role = ? WHERE member = ?", role, id);
  return announce(store, id);
}

export function setOwner(store: Store, { actor, name, owner }: { actor: number; name: string; owner: string }): Guest {
  const agent = managedGuest(store, actor, name);
  if (isPerson(store, agent.id)) throw new Refusal(`${agent.name} is a person. Only an agent has an owner.`);
  // It keeps the role that it had in effect, so that a new owner raises nothing.
  const sql = "UPDATE guests SET owner = ?, role = ? WHERE member = ?";
  store.run(sql, ownerNamed(store, actor, owner).id, roleOf(store, agent.id)!, agent.id);
  return announce(store, agent.id);
}

/** Ends a member's tickets and invites. Returns its agents, which must go too. */
export function forgetGuest(store: Store, member: number): number[] {
  store.run("DELETE FROM tickets WHERE member = ?", member);
  store.run("DELETE FROM invites WHERE ? IN (creator, owner)", member);
  store.run("DELETE FROM guests WHERE member = ?", member);
  return agentsOf(store, member);
}
