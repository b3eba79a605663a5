// What our index learns from the user's.
import { existsSync } from "node:fs";
import { copyFile, stat, utimes } from "node:fs/promises";
import { setImmediate as nextTick } from "node:timers/promises";
import { filtersOf } from "./filters.js";
import { rawList, rawPathsIn } from "./raw-paths.js";
import type { Shelf } from "./shelf.js";

/** Few enough that a key is handled between two batches. */
const entriesAtOnce = 1000;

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
  const entries = await entriesOf(shelf);
  // In a sparse checkout, git leaves the mark only on files that are not there.
  const isSparse = (await shelf.text(["config", "--bool", "core.sparseCheckout"], { okCodes: [1] })) === "true";
  const unheeded = entries.filter(({ tag }) => tag === "h" || (!isSparse && tag !== "H"));
  const converted = await convertedAmong(
    shelf,
    entries.filter(({ tag, version }) => tag === "H" && version.startsWith("100")),
  );
  await enterUnread(
    shelf,
    [...unheeded, ...converted].map(({ version, path }) => `${version}\t${path}`),
  );
}

async function entriesOf(shelf: Shelf): Promise<Entry[]> {
  const listing = (await shelf.run(["ls-files", "-z", "-v", "--stage", "--debug"])).stdout.toString("latin1");
  const entries: Entry[] = [];
  for (const match of listing.matchAll(/^(\w) (\d+ \w+) 0\t([^\0]+)\0[^\0]*?size: (\d+)/gm)) {
    const [, tag = "", version = "", path = "", bytes = ""] = match;
    if (entries.push({ tag, version, path, bytes }) % entriesAtOnce === 0) await nextTick();
  }
  return entries;
}

/** Git changed their line endings, `$Id$` or encoding on the way in, which shows in their size. */
async function convertedAmong(shelf: Shelf, entries: readonly Entry[]): Promise<Entry[]> {
  const input = entries.map(({ version }) => `${version.split(" ")[1]}\n`).join("");
  const sizes = (await shelf.text(["cat-file", "--buffer", "--batch-check=%(objectsize)"], { input })).split("\n");
  const resized = entries.filter(({ bytes }, at) => bytes !== sizes[at]);
  const filters = await filtersOf(
    shelf,
    resized.map(({ path }) => path),
  );
  return resized.filter(({ path }) => !filters.has(path));
}

/** Such an entry has no marks and no times, so the next look at the disk finds it changed or deleted. */
async function enterUnread(shelf: Shelf, records: readonly string[]): Promise<void> {
  await shelf.run(["update-index", "--force-write-index", "-z", "--index-info"], { input: rawList(records) });
}

const ignoredEntries = ["ls-files", "-z", "--stage", "--cached", "--ignored", "--exclude-standard"];
const pathOf = (record: string): string => record.slice(record.indexOf("\t") + 1);
/** Read again only when the user's index has changed. */
const lastRead = new WeakMap<Shelf, { readonly stamp: string; readonly records: readonly string[] }>();

/** No search for new files finds those that are ignored and yet tracked. Returns whether our index lacked any. */
export async function adoptIgnored(shelf: Shelf): Promise<boolean> {
  const theirs = shelf.usersIndex;
  const stats = theirs && (await stat(theirs).catch(() => undefined));
  if (!stats) return false;
  const stamp = `${stats.ino} ${stats.ctimeMs} ${stats.size}`;
  if (lastRead.get(shelf)?.stamp !== stamp) {
    const { stdout } = await shelf.run(ignoredEntries, { env: { GIT_INDEX_FILE: theirs } });
    lastRead.set(shelf, { stamp, records: rawPathsIn(stdout) });
  }
  const { records } = lastRead.get(shelf)!;
  if (records.length === 0) return false;
  const ours = new Set(rawPathsIn((await shelf.run(ignoredEntries)).stdout).map(pathOf));
  const lacking = records.filter((record) => !ours.has(pathOf(record)));
  if (lacking.length > 0) await enterUnread(shelf, lacking);
  return lacking.length > 0;
}
