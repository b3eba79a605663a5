// Members coming and going, and what that does to their mail and their stick.

import { isLocal } from "../../shared/places.js";
import { Refusal } from "../../shared/refusal.js";
import { checkoutAt, checkoutPath } from "../checkouts.js";
import { guestRow } from "../guests/guests.js";
import { hold, offerAgain, unread } from "../mail/receipts.js";
import { setCause } from "../memory/event-log.js";
import { breakOpenTurns } from "../stick/stick.js";
import { giveUp, setStalled } from "../stick/succession.js";
import type { Store } from "../storage/store.js";
import type { Member, MemberKind } from "../types.js";
import { endCallsTo } from "../work/calls.js";
import { dropGrant } from "../workers/grants.js";
import { loseWorker, regainWorker } from "../workers/news.js";
import { arrive, depart } from "./arrival.js";
import { members, memberWithId, operatorId } from "./members.js";

export interface Joining {
  readonly name: string;
  readonly kind: MemberKind;
  readonly provider: string | null;
  readonly checkout: string;
}

/** A removed member's messages then go by a name such as `bob~1`, which nobody can take. */
function releaseName(store: Store, name: string): void {
  const removed = store.value<number>("SELECT id FROM members WHERE name = ? AND is_removed", name);
  if (!removed) return;
  let number = 1;
  while (store.get("SELECT 1 FROM members WHERE name = ?", `${name}~${number}`)) number++;
  rename(store, { member: removed, name: `${name}~${number}` });
}

/** A name that was here before is the same member again, with its unread mail, unless that member was removed. */
export function join(store: Store, { name, kind, provider, checkout }: Joining): Member {
  releaseName(store, name);
  const id = store.value<number>(
    `INSERT INTO members (name, kind, provider, checkout, presence) VALUES (?, ?, ?, ?, 'here')
     ON CONFLICT (name) DO UPDATE SET kind = excluded.kind, provider = excluded.provider, checkout = excluded.checkout,
       presence = 'here', chain = 0 WHERE presence != 'here' AND kind != 'system' RETURNING id`,
    name,
    kind,
    provider,
    checkoutAt(store, checkout),
  );
  if (!id) throw new Refusal(`The name "${name}" is taken. Choose another.`);
  const inherit = "UPDATE members SET is_paused = 1 WHERE id = ? AND (SELECT is_paused FROM members WHERE id = ?)";
  store.run(inherit, id, operatorId);
  // Wakes that its last program did not take do not count against this one.
  store.run(
    `UPDATE receipts INDEXED BY waking SET wakes = 0 WHERE member = ? AND ${unread} AND urgency != 'quiet'`,
    id,
  );
  setCause(store, { member: id, message: null });
  store.append({ type: "joined" }, id);
  const member = memberWithId(store, id);
  arrive(store, member);
  regainWorker(store, member);
  return member;
}

export function rename(store: Store, { member, name }: { member: number; name: string }): void {
  if (memberWithId(store, member).name !== name) releaseName(store, name);
  if (store.get("SELECT 1 FROM members WHERE name = ? AND id != ?", name, member)) {
    throw new Refusal(`The name "${name}" belongs to another member, present or past. Choose another.`);
  }
  store.append({ type: "renamed", former: memberWithId(store, member).name }, member);
  store.run("UPDATE members SET name = ? WHERE id = ?", name, member);
}

export function exit(store: Store, { member, code }: { member: number; code: number }): void {
  if (memberWithId(store, member).presence === "left") return;
  store.append({ type: "exited", code }, member);
  withdraw(store, memberWithId(store, member), "exited");
  loseWorker(store, member, `exited with code ${code}`);
}

/** An outside member has fallen silent, or has spoken again. It stays a member: its mail waits, and the stick passes it over. */
export function setOffline(store: Store, { member, isOffline }: { member: number; isOffline: boolean }): void {
  const { presence, isOffline: was } = memberWithId(store, member);
  if (presence !== "here" || was === Number(isOffline)) return;
  store.run("UPDATE members SET is_offline = ? WHERE id = ?", Number(isOffline), member);
  store.append({ type: isOffline ? "offline" : "online" }, member);
  setStalled(store, { member, isStalled: isOffline });
}

export function leave(store: Store, member: number): void {
  if (memberWithId(store, member).presence === "left") return;
  store.append({ type: "left" }, member);
  withdraw(store, memberWithId(store, member), "left");
  loseWorker(store, member, "was closed");
  // Whoever takes the name next is not the one that the operator trusted.
  dropGrant(store, member);
}

function withdraw(store: Store, member: Member, presence: "exited" | "left"): void {
  store.run("UPDATE members SET presence = ?, is_stalled = 0, is_offline = 0 WHERE id = ?", presence, member.id);
  if (presence === "left") depart(store, member);
  offerAgain(store, member.id);
  hold(store, { member: member.id, reason: `${member.name} has ${presence}` });
  giveUp(store, member);
  endCallsTo(store, member, presence);
}

/** One who came by an invite stays a member from one server to the next, and its mail waits. */
function setAside(store: Store, member: Member): void {
  // A joined machine's own server goes on watching over its members, their mail and their sticks.
  if (member.checkout === null || isLocal(checkoutPath(store, member.checkout))) {
    offerAgain(store, member.id);
    giveUp(store, member);
  }
  setOffline(store, { member: member.id, isOffline: true });
}

/** Empties the room of programs: when its server stops, and again at the next start in case it could not. */
export function vacate(store: Store): void {
  breakOpenTurns(store);
  for (const member of members(store)) {
    if (guestRow(store, member.id)) setAside(store, member);
    else if (member.id !== operatorId) withdraw(store, member, "left");
  }
  store.run("UPDATE members SET is_paused = 0");
}

/** Starts a server's time in the room, and returns the operator. */
export function open(store: Store, checkout: string): Member {
  vacate(store);
  store.run("UPDATE members SET checkout = ? WHERE id = ?", checkoutAt(store, checkout), operatorId);
  return memberWithId(store, operatorId);
}
