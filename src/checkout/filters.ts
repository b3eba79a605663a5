// Files that go through a git filter. They are stored as git would store them, so that what git-crypt encrypts stays
// encrypted and what LFS keeps out of the repository stays out. Every other file is stored byte for byte.
import { rm } from "node:fs/promises";
import { rawList, rawPathsIn } from "./raw-paths.js";
import type { Shelf } from "./shelf.js";

/** These give back exactly what they were given. Any other may drop content, as nbstripout does. */
export const isLossless = (filter: string): boolean => /^(lfs|git-crypt(-.+)?)$/.test(filter);

/**
 * The filter's name for each of these raw paths that has one, by the attributes of a tree or else of the checkout.
 * As in git, a filter that is not set up is none.
 */
export async function filtersOf(shelf: Shelf, paths: readonly string[], tree?: string): Promise<Map<string, string>> {
  if (paths.length === 0 || shelf.isPlain) return new Map();
  // Without a tree there is no such file, which saves git reading an index.
  const env = { GIT_INDEX_FILE: `${shelf.index}.${tree ? "attributes" : "none"}` };
  if (tree) {
    await rm(`${env.GIT_INDEX_FILE}.lock`, { force: true });
    await shelf.run(["read-tree", tree], { env });
  }
  const args = ["check-attr", ...(tree ? ["--cached"] : []), "-z", "--stdin", "filter"];
  const { stdout } = await shelf.run(args, { env, input: rawList(paths) });
  const fields = rawPathsIn(stdout);
  const named = paths
    .map((path, at) => [path, fields[at * 3 + 2]!] as const)
    .filter(([, filter]) => filter !== "unspecified");
  if (named.length === 0) return new Map();
  const keys = await shelf.text(["config", "--name-only", "--get-regexp", "^filter\\."], { okCodes: [1] });
  return new Map(named.filter(([, filter]) => keys.includes(`filter.${filter}.`)));
}
