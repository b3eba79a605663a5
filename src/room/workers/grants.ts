// The operator's leave for a member to start workers. Each member has one grant at most.

import { Refusal } from "../../shared/refusal.js";
import { grantNotice } from "../../shared/texts/worker-text.js";
import { postDirect } from "../conversation/messages.js";
import { guestRow } from "../guests/guests.js";
import { memberEverNamed, memberNamed, memberWithId, operatorId, systemId } from "../members/members.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Member } from "../types.js";
import type { Grant } from "./types.js";

type GrantRow = Omit<Grant, "providers" | "expiresAt" | "isExpired"> & { providers: string; expiresAt: number };

/** The operator sees all, and a member its own. */
export function grantsFor(store: Store, reader: number): Grant[] {
  const sql = `SELECT name AS member, providers, repository, at_once AS atOnce, total, used, expires_at AS expiresAt
    FROM grants JOIN members ON id = member WHERE ? IN (id, ${operatorId}) ORDER BY id`;
  return store.all<GrantRow>(sql, reader).map((row) => ({
    ...row,
    providers: JSON.parse(row.providers),
    expiresAt: isoTime(row.expiresAt),
    isExpired: row.expiresAt <= store.now,
  }));
}

interface Granting extends Pick<Grant, "member" | "providers" | "repository" | "atOnce" | "total"> {
  readonly forMs: number;
}

/** With its next wake: a grant alone is nothing to act on. */
function tellHolder(store: Store, to: Member, text: string): void {
  postDirect(store, { author: systemId, to, kind: "notice", urgency: "quiet", text });
}

/** It takes the place of the member's last one. */
export function giveGrant(store: Store, { providers, repository, atOnce, total, forMs, ...to }: Granting): Grant {
  const member = memberNamed(store, to.member);
  if (member.id === operatorId) throw new Refusal("You need no grant. Start an agent with: add PROVIDER --worktree");
  if (member.coordinator)
    throw new Refusal(`${member.name} is a worker, and workers start none. Name its coordinator.`);
  if (guestRow(store, member.id))
    throw new Refusal(`${member.name} came by an invite, so it can start no program. Name an agent of this machine.`);
  store.run(
    "INSERT OR REPLACE INTO grants (member, providers, repository, at_once, total, expires_at) VALUES (?, ?, ?, ?, ?, ?)",
    ...[member.id, JSON.stringify(providers), repository, atOnce, total, store.now + Math.round(forMs)],
  );
  const grant = grantsFor(store, member.id)[0]!;
  store.append({ type: "grant", change: "given" }, member.id);
  tellHolder(store, member, grantNotice(grant));
  return grant;
}

/** Returns whether there was one. */
export function dropGrant(store: Store, member: number): boolean {
  if (!store.get("DELETE FROM grants WHERE member = ? RETURNING 1", member)) return false;
  store.append({ type: "grant", change: "revoked" }, member);
  return true;
}

export function revokeGrant(store: Store, spelling: string): string {
  const { id, name } = memberEverNamed(store, spelling);
  if (!dropGrant(store, id)) throw new Refusal(`${name} has no grant. grants lists them.`);
  tellHolder(store, memberWithId(store, id), "The operator has revoked your grant. Start no more workers.");
  return name;
}
