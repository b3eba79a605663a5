// Writes stored versions of files into a checkout.
import { chmod, rm, rmdir, unlink } from "node:fs/promises";
import { basename } from "node:path";
import { filtersOf } from "./filters.js";
import { onDisk, parentsOf, rawList, statOf } from "./raw-paths.js";
import type { Rewrite } from "./reverse.js";
import type { Shelf } from "./shelf.js";

export async function restore(shelf: Shelf, rewrites: readonly Rewrite[]): Promise<void> {
  // Deletions come first: a file may stand where a folder comes back.
  for (const { path } of rewrites.filter(({ version }) => !version)) await remove(shelf.checkout, path);
  const written = rewrites.filter(({ version }) => version);
  const rights = await privateRights(shelf.checkout, written);
  // These say which filter the other files were stored through.
  const isAttributes = ({ path }: Rewrite): boolean => basename(path) === ".gitattributes";
  await write(shelf, written.filter(isAttributes));
  await write(
    shelf,
    written.filter((rewrite) => !isAttributes(rewrite)),
  );
  for (const [file, mode] of rights) await chmod(file, mode);
}

async function write(shelf: Shelf, rewrites: readonly Rewrite[]): Promise<void> {
  if (rewrites.length === 0) return;
  const env = { GIT_INDEX_FILE: `${shelf.index}.restore` };
  await Promise.all(["", ".lock"].map((ending) => rm(env.GIT_INDEX_FILE + ending, { force: true })));
  const input = rawList(rewrites.map(({ version, path }) => `${version}\t${path}`));
  await shelf.run(["update-index", "-z", "--index-info"], { env, input });
  const paths = rewrites.map(({ path }) => path);
  const filters = await filtersOf(shelf, paths);
  const args = ["checkout-index", "--force", "-z", "--stdin"];
  await shelf.runVerbatim(args, { env, input: rawList(paths.filter((path) => !filters.has(path))) });
  if (filters.size > 0) await shelf.run(args, { env, input: rawList([...filters.keys()]) });
}

/** Takes the folders that it leaves empty with it, as git does. */
async function remove(checkout: string, path: string): Promise<void> {
  await unlink(onDisk(checkout, path));
  for (const parent of parentsOf(path).reverse()) await rmdir(onDisk(checkout, parent)).catch(() => {});
}

/** Git stores only the executable bit, and would leave a private file readable by all. */
async function privateRights(checkout: string, rewrites: readonly Rewrite[]): Promise<[file: Buffer, mode: number][]> {
  const rights: [Buffer, number][] = [];
  for (const { path, version } of rewrites.filter(({ version }) => version!.startsWith("100"))) {
    const file = onDisk(checkout, path);
    const stats = await statOf(checkout, path);
    if (!stats?.isFile() || stats.mode & 0o004) continue;
    const executable = version!.startsWith("100755") ? (stats.mode & 0o440) >> 2 : 0;
    rights.push([file, (stats.mode & 0o660) | executable]);
  }
  return rights;
}
