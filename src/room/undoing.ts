// An undo is a turn of the operator's, in whichever checkout the undone turn was.
import { namedPaths } from "../shared/file-lists.js";
import { checkoutAt, memberWithId, operatorId } from "./members.js";
import { notify } from "./messages.js";
import { endTurn, openTurn, startTurn, takeAway } from "./stick.js";
import type { Store } from "./store.js";
import { grantNext } from "./succession.js";

export interface Undo {
  readonly turn: number;
  readonly undone: number;
  readonly checkout: number;
  /** The operator had the stick before, and keeps it afterwards. */
  readonly wasOperators: boolean;
}

export function beginUndo(store: Store, { checkout: path, undone }: { checkout: string; undone: number }): Undo {
  const checkout = checkoutAt(store, path);
  const held = openTurn(store, checkout);
  const wasOperators = held?.holder === operatorId;
  if (held && wasOperators) endTurn(store, held, "released");
  else if (held) takeAway(store, held);
  return { turn: startTurn(store, checkout, memberWithId(store, operatorId), null), undone, checkout, wasOperators };
}

/** `paths` is empty if the undo was called off. */
export function endUndo(
  store: Store,
  { turn, undone, checkout, wasOperators, paths }: Undo & { paths: string[] },
): void {
  if (paths.length > 0) report(store, turn, undone, paths);
  const held = openTurn(store, checkout);
  if (held?.id !== turn) return;
  endTurn(store, held, "undid");
  if (wasOperators) startTurn(store, checkout, memberWithId(store, operatorId), null);
  else grantNext(store, checkout, `The operator had it to undo turn ${undone}.`);
}

/** The holder of the undone turn would otherwise go on from files that are gone. */
function report(store: Store, turn: number, undone: number, paths: readonly string[]): void {
  store.run("UPDATE turns SET undoes = ? WHERE id = ?", undone, turn);
  store.append({ type: "undid", turn, undone }, operatorId);
  const { holder } = store.get<{ holder: number | null }>("SELECT holder FROM turns WHERE id = ?", undone)!;
  const author = holder === null || holder === operatorId ? undefined : memberWithId(store, holder);
  if (!author || author.presence === "left") return;
  notify(store, author, "quiet", `The operator undid your turn ${undone}. Read these again: ${namedPaths(paths)}`);
}
