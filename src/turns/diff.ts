// The diff of one turn, or of a range of turns in one checkout.
import { existsSync } from "node:fs";
import { filesBetween, patchBetween } from "../checkout/compare.js";
import type { Room } from "../room/rules.js";
import type { FileChange, Turn } from "../room/types.js";
import { keptDaysMax, keptTurnsMax } from "../shared/limits.js";
import { checkIsLocal } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import type { Turns } from "./turns.js";

export interface Diff {
  /** The first and the last turn that it covers. */
  readonly from: number;
  readonly to: number;
  /** Null for a range, and for a turn with no holder. */
  readonly holder: string | null;
  readonly files: readonly FileChange[];
  readonly patch: string;
}

export function noSnapshot(turn: number): Refusal {
  const kept = `Those of the last ${keptTurnsMax} turns are kept for ${keptDaysMax} days`;
  return new Refusal(`Turn ${turn} has no snapshot. ${kept}, and the console says when one could not be taken.`);
}

async function endsOf(turns: Turns, room: Room, range: string | undefined, checkout: string): Promise<Turn[]> {
  if (range === undefined) {
    const here = (await turns.list(keptTurnsMax)).filter((turn) => turn.checkout === checkout);
    const latest = here.findLast(({ files }) => files.length > 0) ?? here.at(-1);
    if (!latest) throw new Refusal("There are no turns yet. One begins when someone takes the stick.");
    return [latest, latest];
  }
  const [, from, to = from] = /^(\d{1,15})(?:\.\.(\d{1,15}))?$/.exec(range) ?? [];
  if (!from) throw new Refusal(`${quoted(range)} is no turn. Give a number from turns, or a range such as 3..5.`, true);
  await turns.settled();
  await turns.catchUp(checkout);
  return room.inTurnOrder([Number(from), Number(to)]);
}

export async function diffOf(
  turns: Turns,
  room: Room,
  range: string | undefined,
  checkout: string,
  home: string,
): Promise<Diff> {
  const [first, last] = (await endsOf(turns, room, range, checkout)) as [Turn, Turn];
  if (first.checkout !== last.checkout) {
    throw new Refusal(`Turns ${first.turn} and ${last.turn} are in different checkouts. Ask for each by itself.`);
  }
  checkIsLocal(first.checkout);
  // A worktree that was removed has left its snapshots in the repository.
  return turns.withLedger(existsSync(first.checkout) ? first.checkout : home, async (ledger) => {
    const { shelf } = ledger;
    const { before } = first;
    const after = last.endedAt ? last.after : (await ledger.snapshot()).tree;
    if (!before || !(await shelf.has(before))) throw noSnapshot(first.turn);
    if (!after) throw noSnapshot(last.turn);
    const [files, patch] = await Promise.all([filesBetween(shelf, before, after), patchBetween(shelf, before, after)]);
    return { from: first.turn, to: last.turn, holder: first.turn === last.turn ? first.holder : null, files, patch };
  });
}
