// The worktrees that this room made. Git knows what is in them; the room knows their names and where they came from.

import { Refusal } from "../../shared/refusal.js";
import { checkoutAt } from "../checkouts.js";
import { doerName, memberWithId, operatorId } from "../members/members.js";
import { endTurn, openTurn, startTurn } from "../stick/stick.js";
import { grantNext } from "../stick/succession.js";
import type { Store } from "../storage/store.js";
import { forgetWorkerIn } from "../workers/news.js";
import { closeReviews } from "./reviews.js";

export interface Worktree {
  readonly name: string;
  readonly path: string;
  /** The checkout that it was made from, and that `merge` brings its work into. */
  readonly origin: string;
}

export function worktrees(store: Store): Worktree[] {
  return store.all<Worktree>("SELECT name, path, origin FROM worktrees ORDER BY rowid");
}

export function addWorktree(store: Store, { name, path, origin }: Worktree): void {
  store.run("INSERT INTO worktrees (name, path, origin) VALUES (?, ?, ?)", name, path, origin);
}

export function forgetWorktree(store: Store, path: string): void {
  store.run("DELETE FROM worktrees WHERE path = ?", path);
  const held = openTurn(store, checkoutAt(store, path));
  if (held) endTurn(store, held, "released");
  // A later tree at this path starts afresh.
  store.run("UPDATE checkouts SET tree = NULL, handoff = NULL WHERE path = ?", path);
  closeReviews(store, path);
  forgetWorkerIn(store, path);
}

/** A merge takes the stick from nobody. */
export function checkMayMerge(store: Store, origin: string, by = operatorId): void {
  const held = openTurn(store, checkoutAt(store, origin));
  if (!held || held.holder === by) return;
  const { name } = memberWithId(store, held.holder);
  if (by !== operatorId) throw new Refusal(`${name} holds the stick of ${origin}. Merge when its turn ends.`);
  const sooner = held.checkout === memberWithId(store, operatorId).checkout ? "stick take" : `stick take --in ${name}`;
  throw new Refusal(`${name} holds the stick of ${origin}. Merge when its turn ends, or run: ${sooner}`);
}

/** Returns the operator's new turn, or null if the operator has the stick already. */
export function beginMerge(store: Store, origin: string, by = operatorId): number | null {
  checkMayMerge(store, origin, by);
  const checkout = checkoutAt(store, origin);
  return openTurn(store, checkout) ? null : startTurn(store, checkout, memberWithId(store, by), null);
}

export function endMerge(store: Store, { origin, turn }: { origin: string; turn: number | null }): void {
  const held = openTurn(store, checkoutAt(store, origin));
  if (held?.id !== turn) return;
  endTurn(store, held, "released");
  grantNext(store, held.checkout, `${doerName(store, held.holder)} had it for a merge, so check git log.`);
}
