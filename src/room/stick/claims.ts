// What an agent's wish to write some files means for the sticks.
import { isWithin } from "../../shared/places.js";
import { forward } from "../mail/receipts.js";
import { members, memberWithId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import { type OpenTurn, openHandoff, openTurn, take, turnHeldBy } from "./stick.js";
import { enqueue } from "./waiters.js";

export interface Claim {
  readonly member: number;
  /** Real paths. With none, it only asks which turn is the member's. */
  readonly paths: readonly string[];
  /** An edit out of turn is about to be refused, so its author should wait for the stick. */
  readonly queues: boolean;
}

export type ClaimOutcome =
  | { readonly mayWrite: true; readonly turn: number | null }
  | { readonly mayWrite: false; readonly path: string; readonly holder: string; readonly isElsewhere: boolean };

export function claim(store: Store, { member: memberId, paths, queues }: Claim): ClaimOutcome {
  const member = memberWithId(store, memberId);
  const inUse = new Set(members(store).map(({ checkout }) => checkout));
  // One checkout may lie inside another, and then the inner one counts.
  const checkouts = store
    .all<{ id: number; path: string }>("SELECT id, path FROM checkouts ORDER BY length(path) DESC")
    .filter(({ id }) => inUse.has(id));
  const touched = new Map<number, string>();
  for (const path of paths) {
    const checkout = checkouts.find((each) => isWithin(path, each.path));
    if (checkout && !touched.has(checkout.id)) touched.set(checkout.id, path);
  }
  for (const [checkout, path] of touched) {
    const turn = openTurn(store, checkout);
    if (!turn || turn.holder === member.id) continue;
    const isElsewhere = checkout !== member.checkout;
    if (!queues) noteOnce(store, member.id, turn);
    else if (!isElsewhere && member.presence === "here") enqueue(store, member);
    return { mayWrite: false, path, holder: memberWithId(store, turn.holder).name, isElsewhere };
  }
  const held = turnHeldBy(store, member.id);
  // A hook may still be under way when its program dies.
  if (!touched.has(member.checkout!) || member.presence !== "here") return { mayWrite: true, turn: held?.id ?? null };
  // A pre-tool hook's answer has no room for the handoff, so it follows the tool's result.
  const handoff = held ? null : openHandoff(store, member.checkout!);
  if (handoff !== null) forward(store, handoff, member.id, "steer");
  return { mayWrite: true, turn: take(store, member.id).turn };
}

function noteOnce(store: Store, member: number, turn: OpenTurn): void {
  // The first condition ends the search at the turn's start.
  const sql =
    "SELECT at FROM events WHERE at < ? OR (type = 'edited-out-of-turn' AND member = ?) ORDER BY id DESC LIMIT 1";
  if ((store.value<number>(sql, turn.startedAt, member) ?? -Infinity) < turn.startedAt) {
    store.append({ type: "edited-out-of-turn" }, member);
  }
}
