// What our index learns from the user's.
import { existsSync } from "node:fs";
import { copyFile, stat, utimes } from "node:fs/promises";
import { filtersOf } from "./filters.js";
import { parentsOf, rawList, rawPathsIn, statOf } from "./raw-paths.js";
import type { Shelf } from "./shelf.js";

/** Few enough that a key is handled between two batches. */
const entriesAtOnce = 2000;

interface Entry {
  /** As `ls-files -v` gives it: `H` is an ordinary file, `S` skip-worktree, and lower case assume-unchanged. */
  readonly tag: string;
  readonly version: string;
  readonly path: string;
  /** On the disk, when git last looked. */
  readonly bytes: string;
}

/** A copy of the user's index saves reading every file once. Where it may not tell the truth, the file is read. */
export async function seedIndex(shelf: Shelf): Promise<void> {
  const theirs = shelf.usersIndex;
  if (!theirs || !existsSync(theirs)) return;
  // Git rereads the files that are as new as the index, so the copy must not look newer.
  const { atime, mtime } = await stat(theirs);
  await copyFile(theirs, shelf.index);
  await utimes(shelf.index, atime, new Date(mtime.getTime() - 1));
  // In a sparse checkout, git leaves the mark only on files that are not there.
  const isSparse = (await shelf.text(["config", "--bool", "core.sparseCheckout"], { okCodes: [1] })) === "true";
  const unheeded: Entry[] = [];
  const resized: Entry[] = [];
  for await (const entries of entriesOf(shelf)) {
    unheeded.push(...entries.filter(({ tag }) => tag === "h" || (!isSparse && tag !== "H")));
    const files = entries.filter(({ tag, version }) => tag === "H" && version.startsWith("100"));
    resized.push(...(await resizedAmong(shelf, files)));
  }
  const filters = await filtersOf(
    shelf,
    resized.map(({ path }) => path),
  );
  const doubted = [...unheeded, ...resized.filter(({ path }) => !filters.has(path))];
  await enterUnread(
    shelf,
    doubted.map(({ version, path }) => `${version}\t${path}`),
  );
}

async function* entriesOf(shelf: Shelf): AsyncGenerator<Entry[]> {
  const listing = (await shelf.run(["ls-files", "-z", "-v", "--stage", "--debug"])).stdout.toString("latin1");
  const entries: Entry[] = [];
  for (const match of listing.matchAll(/^(\w) (\d+ \w+) 0\t([^\0]+)\0[^\0]*?size: (\d+)/gm)) {
    const [, tag = "", version = "", path = "", bytes = ""] = match;
    if (entries.push({ tag, version, path, bytes }) === entriesAtOnce) yield entries.splice(0);
  }
  yield entries;
}

/** Where git has converted line endings, `$Id$` or an encoding, its copy has another size. */
async function resizedAmong(shelf: Shelf, entries: readonly Entry[]): Promise<Entry[]> {
  const input = entries.map(({ version }) => `${version.split(" ")[1]}\n`).join("");
  const sizes = (await shelf.text(["cat-file", "--buffer", "--batch-check=%(objectsize)"], { input })).split("\n");
  return entries.filter(({ bytes }, at) => bytes !== sizes[at]);
}

/** Such an entry has no marks and no times, so the next look at the disk finds it changed or deleted. */
async function enterUnread(shelf: Shelf, records: readonly string[]): Promise<void> {
  await shelf.run(["update-index", "--force-write-index", "-z", "--index-info"], { input: rawList(records) });
}

/** The files that the user's index has and a tree lacks. No search for new files finds the ignored ones among them. */
export async function trackedBeyond(shelf: Shelf, tree: string): Promise<string[]> {
  if (!shelf.usersIndex) return [];
  const args = ["diff-index", "--cached", "-z", "--name-only", "--diff-filter=A", tree, "--"];
  const { stdout } = await shelf.run(args, { env: { GIT_INDEX_FILE: shelf.usersIndex } });
  const folders = new Map<string, boolean>();
  const isOnDisk = async (path: string): Promise<boolean> => {
    for (const parent of parentsOf(path)) {
      if (!folders.has(parent)) folders.set(parent, (await statOf(shelf.checkout, parent))?.isDirectory() === true);
      if (!folders.get(parent)) return false;
    }
    return (await statOf(shelf.checkout, path))?.isDirectory() === false;
  };
  const paths: string[] = [];
  for (const path of rawPathsIn(stdout)) if (await isOnDisk(path)) paths.push(path);
  return paths;
}
