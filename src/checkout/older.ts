import { basename } from "node:path";
import type { Difference } from "./compare.js";
import { parentsOf, rawPathsIn, statOf } from "./raw-paths.js";
import type { Shelf } from "./shelf.js";

/** A file's times come from a coarser clock than ours. */
const slackMs = 20;

/** The added files that are older than the time `since`, and were not moved there from a place in the tree `before`. */
export async function olderFiles(
  shelf: Shelf,
  changes: readonly Difference[],
  before: string,
  since: number,
): Promise<Set<string>> {
  const isOld = (time: number): boolean => time > 0 && time < since - slackMs;
  const isTouched = async (path: string): Promise<boolean> =>
    !isOld((await statOf(shelf.checkout, path))?.ctimeMs ?? 0);
  const isAnyTouched = async (paths: readonly string[]): Promise<boolean> => {
    for (const path of paths) if (await isTouched(path)) return true;
    return false;
  };
  const changed = new Set(changes.map(({ path, from = path }) => from));
  const older = new Set<string>();
  let places: Map<string, string[]> | undefined;
  for (const { path, after } of changes.filter((change) => !change.before)) {
    const stats = await statOf(shelf.checkout, path);
    if (!stats || !(isOld(stats.birthtimeMs) || isOld(stats.ctimeMs))) continue;
    places ??= await pathsByObject(shelf, before);
    let sources = places.get(after!.split(" ")[1]!) ?? [];
    // A move touches the file itself, or else a folder that took it along under its old name.
    if (isOld(stats.ctimeMs)) {
      sources = sources.filter((source) => basename(source) === basename(path));
      if (sources.length > 0 && !(await isAnyTouched(parentsOf(path)))) sources = [];
    }
    if (!sources.some((source) => changed.has(source)) && !(await isAnyTouched(sources))) older.add(path);
  }
  return older;
}

async function pathsByObject(shelf: Shelf, tree: string): Promise<Map<string, string[]>> {
  const paths = new Map<string, string[]>();
  for (const record of rawPathsIn((await shelf.run(["ls-tree", "-r", "-z", tree])).stdout)) {
    const tab = record.indexOf("\t");
    const id = record.slice(record.lastIndexOf(" ", tab) + 1, tab);
    if (!paths.has(id)) paths.set(id, []);
    paths.get(id)!.push(record.slice(tab + 1));
  }
  return paths;
}
