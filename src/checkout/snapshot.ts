// Stores a checkout's files as a git tree, through an index of our own.
import { constants, existsSync } from "node:fs";
import { access, lstat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { newBytesMax, newFilesMax, plainScanSecondsMax, snapshotFileBytesMax } from "../shared/limits.js";
import { dataFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { filtersOf } from "./filters.js";
import { git } from "./git.js";
import { onDisk, rawList, rawPathsIn, readable } from "./raw-paths.js";
import type { Shelf } from "./shelf.js";
import { seedIndex, trackedBeyond } from "./tracked.js";

export interface Snapshot {
  readonly tree: string;
  /** Files that are huge or unreadable, and so are not in the tree as they are now. */
  readonly skipped: readonly string[];
}

/** Trying again with a new index would not help. */
class TooMuch extends Refusal {}

/** Few enough that a key is handled between two batches. */
const statsAtOnce = 64;

/** Undefined for a path outside the folder. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner === ".." || inner.startsWith("../") || isAbsolute(inner) ? undefined : inner;
}

/** `last` is the tree that the index held after the snapshot before, if known. One at a time per checkout. */
export async function takeSnapshot(shelf: Shelf, last?: string): Promise<Snapshot> {
  if (shelf.isPlain && pathWithin(shelf.checkout, homedir()) !== undefined) {
    throw new Refusal("A home folder is not copied. Start the room in a project's folder.");
  }
  await shelf.prepare();
  if (existsSync(shelf.index)) {
    try {
      return await update(shelf, last ?? (await keptTree(shelf)));
    } catch (error) {
      if (error instanceof TooMuch) throw error;
      // A killed server leaves a lock, and a repository made anew lacks the objects that the index names.
      await shelf.dropIndex();
      await shelf.prepare();
    }
  }
  await seedIndex(shelf);
  return update(shelf, undefined);
}

async function store(shelf: Shelf, paths: readonly string[]): Promise<void> {
  const filters = await filtersOf(shelf, paths);
  const plain = paths.filter((path) => !filters.has(path));
  const args = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  if (plain.length > 0) await shelf.runVerbatim(args, { input: rawList(plain) });
  if (filters.size > 0) await shelf.run(args, { input: rawList([...filters.keys()]) });
}

/** `last` is the tree that the index holds, unless it has just been seeded. */
async function update(shelf: Shelf, last: string | undefined): Promise<Snapshot> {
  const [known, untracked, tracked] = await Promise.all([
    changedFiles(shelf),
    newFiles(shelf),
    last ? trackedBeyond(shelf, last) : [],
  ]);
  const fresh = new Set([...untracked, ...tracked]);
  const files = await measured(shelf.checkout, [...known.changed, ...fresh]);
  const stored = files.filter(({ isStorable }) => isStorable);
  const bytes = files.slice(known.changed.length).reduce((sum, file) => sum + (file.isStorable ? file.bytes : 0), 0);
  if (bytes > newBytesMax) throw tooMuch(`${newBytesMax >> 20} MB of new files`);
  const skipped = files.filter(({ isStorable }) => !isStorable).map(({ path }) => readable(path));
  if (last && stored.length + known.deleted.length === 0) return { tree: last, skipped };
  if (known.deleted.length > 0) {
    await shelf.run(["update-index", "--force-remove", "-z", "--stdin"], { input: rawList(known.deleted) });
  }
  await store(
    shelf,
    stored.map(({ path }) => path),
  );
  return { tree: await keptTree(shelf, last), skipped };
}

async function keptTree(shelf: Shelf, last?: string): Promise<string> {
  const tree = await shelf.text(["write-tree"]);
  if (tree !== last) await shelf.keep(tree);
  return tree;
}

function tooMuch(what: string): TooMuch {
  return new TooMuch(`It has more than ${what}. Commit them, or put their folders in .gitignore.`);
}

async function changedFiles(shelf: Shelf): Promise<{ changed: string[]; deleted: string[] }> {
  const { stdout } = await shelf.run(["diff-files", "-z", "--name-status", "--ignore-submodules=dirty"]);
  const fields = rawPathsIn(stdout);
  const paths = (isDeleted: boolean): string[] =>
    fields.filter((_, at) => at % 2 === 1 && (fields[at - 1] === "D") === isDeleted);
  return { changed: paths(false), deleted: paths(true) };
}

async function newFiles(shelf: Shelf): Promise<string[]> {
  const ours = pathWithin(shelf.checkout, dataFolder());
  const excluded = ours ? [`--exclude=/${ours.replace(/[\\*?[ ]/g, "\\$&")}/`] : [];
  const { stdout, isCut } = await shelf.run(["ls-files", "-z", "--others", "--exclude-standard", ...excluded], {
    bytesMax: newFilesMax * 256,
    secondsMax: shelf.isPlain ? plainScanSecondsMax : undefined,
  });
  const paths = rawPathsIn(stdout);
  if (isCut || paths.length > newFilesMax) throw tooMuch(`${newFilesMax.toLocaleString("en")} new files`);
  return paths;
}

interface Measured {
  readonly path: string;
  readonly bytes: number;
  readonly isStorable: boolean;
}

async function measured(checkout: string, paths: readonly string[]): Promise<Measured[]> {
  const files: Measured[] = [];
  for (let at = 0; at < paths.length; at += statsAtOnce) {
    files.push(...(await Promise.all(paths.slice(at, at + statsAtOnce).map((path) => measure(checkout, path)))));
  }
  return files;
}

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

async function measure(checkout: string, path: string): Promise<Measured> {
  // A repository inside the checkout is stored as its commit, as a submodule is, so it needs one.
  if (path.endsWith("/")) {
    const isStorable = await succeeds(git(join(checkout, readable(path)), ["rev-parse", "--verify", "HEAD"]));
    return { path: path.slice(0, -1), bytes: 0, isStorable };
  }
  const file = onDisk(checkout, path);
  const stats = await lstat(file).catch((error: NodeJS.ErrnoException) => error);
  if (stats instanceof Error) return { path, bytes: 0, isStorable: stats.code === "ENOENT" };
  if (!stats.isFile()) return { path, bytes: 0, isStorable: stats.isSymbolicLink() || stats.isDirectory() };
  const isStorable = stats.size <= snapshotFileBytesMax && (await succeeds(access(file, constants.R_OK)));
  return { path, bytes: stats.size, isStorable };
}
