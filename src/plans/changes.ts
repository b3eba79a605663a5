// What a run has changed in one of its places.
import type { Site } from "../agents/site.js";
import { differences, fileChangeOf, patchBetween } from "../checkout/compare.js";
import { namedFilesMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import type { Board } from "./board.js";
import type { Changes, Place } from "./entries.js";
import { alteredTests } from "./testing/altered.js";

/** Undefined where git cannot tell. Without `known`, it takes a snapshot. */
export async function changesIn(
  { turns }: Site,
  board: Board,
  place: Place,
  known?: string,
): Promise<Changes | undefined> {
  const base = board.bases.get(place.checkout);
  if (!base) return undefined;
  try {
    const snapshot = known ?? (await turns.snapshot(place.checkout));
    return await turns.withLedger(place.checkout, async ({ shelf }) => {
      const all = await differences(shelf, base, snapshot);
      const files = all.slice(0, namedFilesMax).map(fileChangeOf);
      return { place, base, snapshot, files, count: all.length, alteredTests: await alteredTests(shelf, all) };
    });
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function allChanges(site: Site, board: Board, places = board.setup.places): Promise<Changes[]> {
  return (await Promise.all(places.map((place) => changesIn(site, board, place)))).flatMap((each) => each ?? []);
}

export function patchOf({ turns }: Site, { place, base, snapshot }: Changes): Promise<string> {
  return turns.withLedger(place.checkout, ({ shelf }) => patchBetween(shelf, base, snapshot));
}
