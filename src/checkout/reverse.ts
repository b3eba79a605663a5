// Works out how to take one turn's changes back out of a checkout that has moved on. It writes no file there.
import { constants } from "node:fs";
import { access, readdir, rm, writeFile } from "node:fs/promises";
import { type Difference, differences, type Version } from "./compare.js";
import { onDisk, parentsOf, readable, statOf } from "./raw-paths.js";
import type { Shelf } from "./shelf.js";
import type { Snapshot } from "./snapshot.js";

/** Makes the file at a raw path this version, or deletes it. */
export interface Rewrite {
  readonly path: string;
  readonly version: Version;
}

interface Reversal {
  readonly rewrites: readonly Rewrite[];
  /** The files that cannot be taken back without losing something. */
  readonly conflicts: readonly string[];
}

const isRegular = (version: Version): version is string => version?.startsWith("100") === true;
const partsOf = (version: string): [mode: string, id: string] => version.split(" ") as [string, string];

/** `changes` are some or all of those that led to the tree `after`. */
export async function reversalOf(
  shelf: Shelf,
  changes: readonly Difference[],
  after: string,
  now: Snapshot,
): Promise<Reversal> {
  const since = new Map((await differences(shelf, after, now.tree, false)).map((later) => [later.path, later.after]));
  const rewrites: Rewrite[] = [];
  const conflicts: string[] = [];
  const created: string[] = [];
  for (const change of changes.flatMap(withoutRename)) {
    const { path, before } = change;
    const current = since.has(path) ? since.get(path) : change.after;
    if (current === before) continue;
    const merged = current === change.after ? { version: before } : await mergedBack(shelf, change, current);
    if (!merged || now.skipped.includes(readable(path))) conflicts.push(path);
    else if (merged.version !== current) {
      rewrites.push({ path, ...merged });
      if (!current) created.push(path);
    }
  }
  const deleted = new Set(rewrites.filter(({ version }) => !version).map(({ path }) => path));
  for (const path of created) if (await isInTheWay(shelf.checkout, path, deleted)) conflicts.push(path);
  for (const { path } of rewrites) if (await isReadOnly(shelf.checkout, path)) conflicts.push(path);
  return { rewrites, conflicts: [...new Set(conflicts)].map(readable) };
}

function withoutRename({ from, path, before, after }: Difference): Difference[] {
  if (from === undefined) return [{ path, before, after }];
  return [
    { path: from, before, after: undefined },
    { path, before: undefined, after },
  ];
}

/** The current file less the turn's lines. Undefined if later changes touch those lines. */
async function mergedBack(
  shelf: Shelf,
  { before, after }: Difference,
  current: Version,
): Promise<{ version: string } | undefined> {
  if (!isRegular(before) || !isRegular(after) || !isRegular(current)) return undefined;
  const [[oldMode, oldId], [newMode, newId], [mode, id]] = [partsOf(before), partsOf(after), partsOf(current)];
  const evident = oldId === newId || id === oldId ? id : id === newId ? oldId : undefined;
  const merged = evident ?? (await mergedBlob(shelf, [id, newId, oldId]));
  return merged === undefined ? undefined : { version: `${oldMode === newMode ? mode : oldMode} ${merged}` };
}

async function mergedBlob(shelf: Shelf, ids: readonly string[]): Promise<string | undefined> {
  const files = ids.map((_, at) => `${shelf.index}.side${at}`);
  try {
    for (const [at, id] of ids.entries())
      await writeFile(files[at]!, (await shelf.run(["cat-file", "blob", id])).stdout);
    // It fails on a conflict, and on a binary file.
    const merged = await shelf.run(["merge-file", "--stdout", ...files]).catch(() => undefined);
    return merged && (await shelf.text(["hash-object", "-w", "--stdin"], { input: merged.stdout }));
  } finally {
    await Promise.all(files.map((file) => rm(file, { force: true })));
  }
}

/** Asks the disk, because an ignored file is in no snapshot and could not be brought back. */
export async function isInTheWay(checkout: string, path: string, deleted: ReadonlySet<string>): Promise<boolean> {
  for (const parent of parentsOf(path)) {
    const stats = await statOf(checkout, parent);
    if (!stats || deleted.has(parent)) return false;
    if (!stats.isDirectory()) return true;
  }
  return survives(checkout, path, deleted);
}

async function survives(checkout: string, path: string, deleted: ReadonlySet<string>): Promise<boolean> {
  const stats = await statOf(checkout, path);
  if (!stats?.isDirectory()) return stats !== undefined && !deleted.has(path);
  for (const name of await readdir(onDisk(checkout, path), "latin1")) {
    if (await survives(checkout, `${path}/${name}`, deleted)) return true;
  }
  return false;
}

async function isReadOnly(checkout: string, path: string): Promise<boolean> {
  const failure = await access(onDisk(checkout, parentsOf(path).at(-1) ?? ""), constants.W_OK).catch(
    (error: NodeJS.ErrnoException) => error.code,
  );
  return failure === "EACCES" || failure === "EROFS";
}
