// An undo is a turn of the operator's, or on a joined machine its person's, in whichever checkout the undone turn was.
import { namedPaths } from "../../shared/texts/file-lists.js";
import { checkoutAt } from "../checkouts.js";
import { notify } from "../conversation/messages.js";
import { doerName, memberWithId, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import { endTurn, isHeeded, openTurn, startTurn } from "./stick.js";
import { grantNext } from "./succession.js";
import { dequeue } from "./waiters.js";

export interface Undo {
  readonly turn: number;
  readonly undone: number;
  readonly checkout: number;
  /** Who had the stick, and gets it back. */
  readonly lender: { readonly member: number; readonly knew: boolean } | null;
}

export function beginUndo(
  store: Store,
  { checkout: path, undone }: { checkout: string; undone: number },
  by = operatorId,
): Undo {
  const checkout = checkoutAt(store, path);
  const held = openTurn(store, checkout);
  const lender = held ? { member: held.holder, knew: isHeeded(store, held) } : null;
  if (held) endTurn(store, held, held.holder === by ? "released" : "taken");
  return { turn: startTurn(store, checkout, memberWithId(store, by), null), undone, checkout, lender };
}

/** `paths` is empty if the undo was called off. */
export function endUndo(store: Store, undo: Undo & { paths: string[] }, by = operatorId): void {
  const { turn, undone, checkout, lender, paths } = undo;
  if (paths.length > 0) announceUndo(store, undo, paths, by);
  const held = openTurn(store, checkout);
  if (held?.id !== turn) return;
  endTurn(store, held, "undid");
  const cause = `${doerName(store, by)} had it to undo turn ${undone}.`;
  const member = lender && memberWithId(store, lender.member);
  if (member?.presence !== "here") grantNext(store, checkout, cause);
  else {
    // It is queued if it tried to edit meanwhile, and then waits for a wake.
    const isWaiting = member.id !== by && (dequeue(store, member.id) || !lender?.knew);
    const grant = isWaiting ? notify(store, member, "wake", `You now hold the stick. ${cause}`) : null;
    startTurn(store, checkout, member, grant);
  }
}

/** The holder of the undone turn, and whoever gets the stick back, would otherwise go on from files that are gone. */
function announceUndo(store: Store, { turn, undone, lender }: Undo, paths: readonly string[], by: number): void {
  store.run("UPDATE turns SET undoes = ? WHERE id = ?", undone, turn);
  store.append({ type: "undid", turn, undone }, by);
  const holder = store.value<number | null>("SELECT holder FROM turns WHERE id = ?", undone)!;
  for (const id of new Set([holder, lender?.member])) {
    const member = id && id !== by ? memberWithId(store, id) : undefined;
    if (!member || member.presence === "left") continue;
    const what = `${id === holder ? "your turn" : "turn"} ${undone}`;
    notify(store, member, "quiet", `${doerName(store, by)} undid ${what}. Read these again: ${namedPaths(paths)}`);
  }
}
