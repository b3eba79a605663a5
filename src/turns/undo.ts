// Takes one turn back, as a turn of the operator's.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Difference, differences, fileChangeOf } from "../checkout/compare.js";
import { filtersOf, isLossless } from "../checkout/filters.js";
import { olderFiles } from "../checkout/older.js";
import { readable } from "../checkout/raw-paths.js";
import { restore } from "../checkout/restore.js";
import { type Rewrite, reversalOf } from "../checkout/reverse.js";
import type { Shelf } from "../checkout/shelf.js";
import { pathWithin } from "../checkout/snapshot.js";
import type { Room } from "../room/rules.js";
import type { FileChange, Turn } from "../room/types.js";
import { checkIsLocal } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { namedPaths } from "../shared/texts/file-lists.js";
import { noSnapshot } from "./diff.js";
import type { Ledger } from "./ledger.js";
import type { Turns } from "./turns.js";

export interface Undoing {
  readonly undone: number;
  readonly holder: string | null;
  /** The turn's changes that are taken back. */
  readonly files: readonly FileChange[];
  /** Those that stay, and why. */
  readonly left: readonly { readonly path: string; readonly reason: string }[];
}

export interface UndoRequest {
  readonly turn: number;
  /** Files or folders. They start at `cwd` if that is in the turn's checkout, else at the checkout's top. */
  readonly paths: readonly string[];
  readonly cwd: string;
  isWorking(member: string): boolean;
  /** Throws to call it off. */
  confirm(undoing: Undoing): Promise<void>;
}

export async function undo(turns: Turns, room: Room, request: UndoRequest): Promise<Undoing & { turn: number }> {
  await turns.settled();
  const { checkout } = await room.turnNumbered(request.turn);
  checkIsLocal(checkout);
  if (!existsSync(checkout)) throw new Refusal(`Turn ${request.turn} was in ${quoted(checkout)}, which is gone.`);
  const checkHolder = async (): Promise<void> => {
    const holder = (await room.sticks()).find((stick) => stick.checkout === checkout)?.holder;
    if (!holder || !request.isWorking(holder)) return;
    throw new Refusal(`${holder} holds the stick and is working. Wait for it, or stop it with: interrupt ${holder}`);
  };
  await checkHolder();
  const shown = await turns.withLedger(checkout, (ledger) => workOut(ledger, room, request));
  // Outside the queue, so that agents go on while the operator reads.
  await request.confirm(shown.undoing);
  return turns.withLedger(checkout, async (ledger) => {
    await checkHolder();
    const loan = await room.beginUndo({ checkout, undone: request.turn });
    let paths: string[] = [];
    try {
      const { undoing, rewrites } = await workOut(ledger, room, request);
      const agreed = new Set(shown.rewrites.map(({ path }) => path));
      if (!rewrites.every(({ path }) => agreed.has(path))) {
        throw new Refusal(`Turn ${request.turn} has changed more files since they were listed. Run undo again.`);
      }
      await restore(ledger.shelf, rewrites);
      paths = undoing.files.map(({ path }) => path);
      return { ...undoing, turn: loan.turn };
    } finally {
      await room.endUndo({ ...loan, paths });
      await ledger.settle(false);
    }
  });
}

async function workOut(
  ledger: Ledger,
  room: Room,
  request: UndoRequest,
): Promise<{ undoing: Undoing; rewrites: readonly Rewrite[] }> {
  const { shelf } = ledger;
  await ledger.settle(true);
  const turn = await room.turnNumbered(request.turn);
  const now = await ledger.snapshot();
  const after = turn.endedAt ? turn.after : now.tree;
  if (!turn.before || !after || !(await shelf.has(turn.before))) throw noSnapshot(turn.turn);
  const all = await differences(shelf, turn.before, after);
  if (all.length === 0) throw new Refusal(`Turn ${turn.turn} changed nothing, so there is nothing to undo.`);
  const wanted = chosen(all, turn, request);
  const older = await olderFiles(shelf, all, turn.before, Date.parse(turn.startedAt));
  const recorded = turn.endedAt ? turn.files : ((await ledger.progress())?.files ?? []);
  const leftOut = new Set(recorded.filter(({ wasLeftOut }) => wasLeftOut).map(({ path }) => path));
  const changes: Difference[] = [];
  const left: Undoing["left"][number][] = [];
  for (const change of wanted) {
    const reason = reasonToLeave(change, older, leftOut);
    if (reason) left.push({ path: readable(change.path), reason });
    else changes.push(change);
  }
  const { rewrites, conflicts } = await reversalOf(shelf, changes, after, now);
  if (conflicts.length > 0) {
    const wayOut = "Undo the later turns first, or name the other files.";
    throw new Refusal(
      `Nothing was undone: turn ${turn.turn} conflicts with ${namedPaths(conflicts)} as it is now. ${wayOut}`,
    );
  }
  if (rewrites.length === 0) {
    const why = left[0] ? `${namedPaths([left[0].path])} stays: ${left[0].reason}` : "Its changes are gone already";
    throw new Refusal(`There is nothing to undo in turn ${turn.turn}. ${why}.`);
  }
  await checkFilters(shelf, rewrites, turn.before);
  const outside = new Set(recorded.filter(({ isOutside }) => isOutside).map(({ path }) => path));
  const touched = new Set(rewrites.map(({ path }) => path));
  const files = changes
    .filter(({ path, from = path }) => touched.has(path) || touched.has(from))
    .map(fileChangeOf)
    .map((file) => (outside.has(file.path) ? { ...file, isOutside: true } : file));
  return { undoing: { undone: turn.turn, holder: turn.holder, files, left }, rewrites };
}

/** Either name of a renamed file chooses both. */
function chosen(all: readonly Difference[], { turn, checkout }: Turn, { paths, cwd }: UndoRequest): Difference[] {
  if (paths.length === 0) return [...all];
  const start = pathWithin(checkout, cwd) === undefined ? checkout : cwd;
  const found = paths.flatMap((spelling) => {
    const inner = pathWithin(checkout, resolve(start, spelling));
    const isMeant = (raw: string): boolean => inner === "" || `${readable(raw)}/`.startsWith(`${inner}/`);
    const meant = inner === undefined ? [] : all.filter(({ path, from = path }) => isMeant(path) || isMeant(from));
    if (meant.length > 0) return meant;
    throw new Refusal(`Turn ${turn} changed nothing at ${quoted(spelling)}. See its files with: diff ${turn}`);
  });
  return [...new Set(found)];
}

function reasonToLeave(
  { path, before, after }: Difference,
  older: ReadonlySet<string>,
  leftOut: ReadonlySet<string>,
): string | undefined {
  if ([before, after].some((version) => version?.startsWith("160000"))) return "it is a repository of its own";
  if (leftOut.has(readable(path))) return "it was too large or unreadable before the turn";
  return older.has(path) ? "it is older than the turn" : undefined;
}

/** What a filter dropped is in no snapshot, so such a file can be neither restored exactly nor brought back. */
async function checkFilters(shelf: Shelf, rewrites: readonly Rewrite[], before: string): Promise<void> {
  const touched = rewrites.map(({ path }) => path);
  const filters = [...(await filtersOf(shelf, touched)), ...(await filtersOf(shelf, touched, before))];
  const lossy = [...new Map(filters.filter(([, filter]) => !isLossless(filter)))];
  if (lossy.length === 0) return;
  const paths = namedPaths(lossy.map(([path]) => readable(path)));
  throw new Refusal(
    `Nothing was undone: of ${paths}, snapshots hold only what the git filter ${quoted(lossy[0]![1])} lets through. Name the other files. To get that much back: git restore --source=${before.slice(0, 12)} FILE`,
  );
}
