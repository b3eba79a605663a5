// What each turn changed. Git's work is done elsewhere, after the stick has moved, and is reported here.

import { dayMs } from "../../shared/durations.js";
import { keptDaysMax, keptTurnsMax, namedFilesMax } from "../../shared/limits.js";
import { localMachine } from "../../shared/places.js";
import { Refusal } from "../../shared/refusal.js";
import { checkoutAt, checkoutPath, checkoutsWithAgents } from "../checkouts.js";
import { messageWithId } from "../conversation/messages.js";
import { isoTime, type Store } from "../storage/store.js";
import type { FileChange, Turn } from "../types.js";

/** A held turn whose closing snapshot is still to come. */
export interface UnfinishedTurn {
  readonly turn: number;
  readonly checkout: string;
  readonly holder: number;
  readonly isOpened: boolean;
  readonly isEnded: boolean;
  readonly before: string | null;
}

/** Each machine takes the snapshots of its own checkouts. */
export function unfinishedTurns(store: Store, host = localMachine): UnfinishedTurn[] {
  const rows = store.all<Omit<UnfinishedTurn, "isOpened" | "isEnded"> & { place: number | null; at: number | null }>(
    `SELECT t.id AS turn, path AS checkout, holder, place, ended_at AS at, before
     FROM turns t JOIN checkouts c ON c.id = checkout LEFT JOIN turn_changes ON turn = t.id
     WHERE NOT is_recorded AND host = ? ORDER BY t.id`,
    host,
  );
  return rows.map(({ place, at, ...row }) => ({ ...row, isOpened: place !== null, isEnded: at !== null }));
}

interface Baseline {
  /** The last snapshot that the turns account for. */
  readonly tree: string | null;
  /** The turn with no holder that further changes join, if the checkout's last turn is one. */
  readonly stray: { readonly turn: number; readonly before: string } | undefined;
}

export function baseline(store: Store, path: string): Baseline {
  const tree = store.value<string>("SELECT tree FROM checkouts WHERE path = ?", path) ?? null;
  const last = store.get<{ turn: number; before: string | null; holder: number | null }>(
    `SELECT turn, before, holder FROM turn_changes JOIN turns t ON t.id = turn JOIN checkouts c ON c.id = checkout
     WHERE path = ? ORDER BY place DESC LIMIT 1`,
    path,
  );
  return { tree, stray: last?.before && last.holder === null ? { turn: last.turn, before: last.before } : undefined };
}

export function setBaseline(store: Store, { checkout, tree }: { checkout: string; tree: string | null }): void {
  store.run("UPDATE checkouts SET tree = ?, tree_at = ? WHERE id = ?", tree, store.now, checkoutAt(store, checkout));
}

/** `tree` is null where no snapshot could be taken. */
export function recordOpening(store: Store, { turn, tree }: { turn: number; tree: string | null }): void {
  store.run("INSERT INTO turn_changes (turn, before) VALUES (?, ?)", turn, tree);
}

export interface Closing {
  readonly turn: number;
  readonly checkout: string;
  readonly tree: string | null;
  readonly files: readonly FileChange[];
}

export function recordClosing(store: Store, { turn, checkout, tree, files }: Closing): void {
  store.run("UPDATE turn_changes SET after = ?, files = ? WHERE turn = ?", tree, JSON.stringify(files), turn);
  store.run("UPDATE turns SET is_recorded = 1 WHERE id = ?", turn);
  if (tree) noteStaleApprovals(store, turn, checkout, tree);
  setBaseline(store, { checkout, tree });
}

/** Those that held at the last baseline or were given since, so each is told of once. */
function noteStaleApprovals(store: Store, turn: number, checkout: string, tree: string): void {
  const stale = store.all<{ name: string; snapshot: string }>(
    `SELECT name, snapshot FROM reviews r JOIN members m ON m.id = r.member JOIN checkouts c ON c.id = r.checkout
     WHERE path = ? AND objection IS NULL AND snapshot != ? AND (snapshot = tree OR r.at > coalesce(tree_at, 0))`,
    checkout,
    tree,
  );
  for (const { name, snapshot } of stale) {
    warn(store, `${name}'s approval of snapshot ${snapshot.slice(0, 8)} is stale: turn ${turn} changed the files`);
  }
}

interface Straying extends Omit<Closing, "turn"> {
  /** The members that were in a tool call when the files changed. */
  readonly during: readonly string[];
}

/** All changes between two held turns form one turn with no holder. Each of its files is flagged once. */
export function recordStray(store: Store, { checkout, tree, files, during }: Straying): void {
  const turn = baseline(store, checkout).stray?.turn ?? startStray(store, checkout);
  const flagged = new Set(turnNumbered(store, turn).files.map(({ path }) => path));
  store.run("UPDATE turns SET ended_at = ? WHERE id = ?", store.now, turn);
  recordClosing(store, { turn, checkout, tree, files });
  const paths = files.map(({ path }) => path).filter((path) => !flagged.has(path));
  flag(store, { turn, holder: null, paths, during });
}

function startStray(store: Store, checkout: string): number {
  const turn = store.run(
    "INSERT INTO turns (checkout, started_at, ended_at) SELECT id, tree_at, ? FROM checkouts WHERE path = ?",
    store.now,
    checkout,
  );
  recordOpening(store, { turn, tree: baseline(store, checkout).tree });
  return turn;
}

export interface Flag {
  readonly turn: number;
  readonly holder: number | null;
  readonly paths: readonly string[];
  readonly during: readonly string[];
}

/** Tells the operator of changes that no holder explains. Agents are not told. */
export function flag(store: Store, { turn, holder, paths, during }: Flag): void {
  if (paths.length === 0) return;
  store.append({ type: "flagged", turn, paths: paths.slice(0, namedFilesMax), count: paths.length, during }, holder);
}

export function warn(store: Store, text: string): void {
  store.append({ type: "warned", text }, null);
}

interface TurnRow extends Omit<Turn, "startedAt" | "endedAt" | "files" | "handoff"> {
  readonly startedAt: number;
  readonly endedAt: number | null;
  readonly files: string;
  readonly message: number | null;
}

const selectTurns = `SELECT turn, name AS holder, path AS checkout, started_at AS startedAt, ended_at AS endedAt,
    before, after, files, undoes, ending, handoff_message AS message
  FROM turn_changes JOIN turns t ON t.id = turn JOIN checkouts c ON c.id = t.checkout
  LEFT JOIN members m ON m.id = holder`;

function turnOf(store: Store, { message, ...row }: TurnRow): Turn {
  return {
    ...row,
    startedAt: isoTime(row.startedAt),
    endedAt: row.endedAt === null ? null : isoTime(row.endedAt),
    files: JSON.parse(row.files),
    handoff: message === null ? null : messageWithId(store, message).handoff,
  };
}

/** The latest turns, in the order they happened. One with no holder may have got its number after the next one. */
export function turns(store: Store, limit: number): Turn[] {
  const rows = store.all<TurnRow>(`${selectTurns} ORDER BY place DESC LIMIT ?`, limit);
  return rows.reverse().map((row) => turnOf(store, row));
}

export function turnsOn(store: Store, host: string, limit: number): Turn[] {
  const rows = store.all<TurnRow>(`${selectTurns} WHERE host = ? ORDER BY place DESC LIMIT ?`, host, limit);
  return rows.reverse().map((row) => turnOf(store, row));
}

export function turnNumbered(store: Store, turn: number): Turn {
  const row = store.get<TurnRow>(`${selectTurns} WHERE turn = ?`, turn);
  if (!row) throw new Refusal(`There is no turn ${turn}. Look its number up with turns.`);
  return turnOf(store, row);
}

export function inTurnOrder(store: Store, numbers: readonly [number, number]): Turn[] {
  const placeOf = ({ turn }: Turn): number =>
    store.value<number>("SELECT place FROM turn_changes WHERE turn = ?", turn)!;
  return numbers.map((turn) => turnNumbered(store, turn)).sort((a, b) => placeOf(a) - placeOf(b));
}

/** Forgets the snapshots of old turns, and returns the trees that the room still needs of a machine. */
export function forgetOldSnapshots(store: Store, host = localMachine): string[] {
  store.run(
    `UPDATE turn_changes SET before = NULL, after = NULL WHERE turn IN (
       SELECT id FROM (SELECT id, ended_at, row_number() OVER (PARTITION BY checkout ORDER BY id DESC) AS age FROM turns)
       WHERE ended_at IS NOT NULL AND (age > ? OR ended_at < ?)) AND after IS NOT NULL`,
    keptTurnsMax,
    store.now - keptDaysMax * dayMs,
  );
  const changes = "turn_changes JOIN turns t ON t.id = turn JOIN checkouts c ON c.id = checkout WHERE host = ?";
  const sql = `SELECT tree FROM checkouts WHERE host = ? UNION SELECT before FROM ${changes} UNION SELECT after FROM ${changes}`;
  return store.column<string | null>(sql, host, host, host).flatMap((tree) => tree ?? []);
}

export const turnRules = {
  ...{ unfinishedTurns, baseline, setBaseline, recordOpening, recordClosing, recordStray, forgetOldSnapshots },
  ...{ turns, turnNumbered, inTurnOrder, checkoutPath, checkoutsWithAgents, flag, warn },
};
