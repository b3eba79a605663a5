// How a joined machine's agents come into the room and leave it.
import { panesMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { forgetGuest } from "../guests/guests.js";
import { members, memberWithId } from "../members/members.js";
import { type Joining, join, leave } from "../members/presence.js";
import { giveUp } from "../stick/succession.js";
import type { Store } from "../storage/store.js";
import type { Member } from "../types.js";
import type { Machine } from "./machine.js";
import { openOrders } from "./orders.js";

/** Refuses a name that another has or had, since that member's mail and private channels would come with it. */
export function admit(machine: Machine, joining: Joining): Member {
  const { store, person } = machine;
  const { name } = joining;
  const sql =
    "SELECT m.id, host FROM members m LEFT JOIN checkouts c ON c.id = checkout WHERE name = ? AND NOT is_removed";
  const known = store.get<{ id: number; host: string | null }>(sql, name);
  const isTag = members(store).some(({ tags }) => tags.includes(name));
  const isOrdered = openOrders(machine).some(({ member }) => member === known?.id);
  if (isTag || (known && !isOrdered && (known.host !== machine.name || known.id === person)))
    throw new Refusal(`The name "${name}" is taken in the room, or once was. Choose another, as in claude:${name}-2.`);
  if (machine.agentIds.filter((id) => id !== known?.id).length >= panesMax)
    throw new Refusal(`A machine hosts at most ${panesMax} members. Close one.`);
  const member = join(store, { ...joining, checkout: machine.path(joining.checkout) });
  store.run("INSERT OR IGNORE INTO guests (member, role, owner) VALUES (?, 'member', ?)", member.id, person);
  return member;
}

export function dismiss(store: Store, agent: number): void {
  leave(store, agent);
  forgetGuest(store, agent);
}

/** The queue goes first, so that no stick is granted to one who is about to leave. */
export function vacate(machine: Machine): void {
  const { store, person } = machine;
  for (const id of machine.memberIds) store.run("DELETE FROM waiters WHERE member = ?", id);
  for (const id of machine.agentIds) dismiss(store, id);
  giveUp(store, memberWithId(store, person));
}
