// The changes that may have weakened a project's tests.
import { type Difference, fileChangeOf, type Version } from "../../checkout/compare.js";
import type { Shelf } from "../../checkout/shelf.js";
import type { FileChange } from "../../room/types.js";
import { namedFilesMax } from "../../shared/limits.js";
import { changeText, namedPaths } from "../../shared/texts/file-lists.js";
import { recipeReader } from "./find.js";

const testFile =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata)\/|(^|\/)(tests?[_.-][^/]*|conftest\.py|pytest\.ini|(vitest|jest)\.config\.\w+)$|[._-](test|spec)\.\w+$/i;

async function hasOtherRecipe(shelf: Shelf, { path, from, before, after }: Difference): Promise<boolean> {
  const read = recipeReader(from ?? path);
  if (!read) return false;
  const recipeIn = async (version: Version): Promise<string | undefined> => {
    const [mode, id] = version?.split(" ") ?? [];
    return mode?.startsWith("100") ? read((await shelf.run(["cat-file", "blob", id!])).stdout.toString()) : undefined;
  };
  const earlier = await recipeIn(before);
  return earlier !== undefined && earlier !== (await recipeIn(after));
}

/** Test files, and files in which the test command is now another. A new one weakens none. */
export async function alteredTests(shelf: Shelf, differences: readonly Difference[]): Promise<FileChange[]> {
  const altered: FileChange[] = [];
  for (const each of differences) {
    if (altered.length === namedFilesMax) break;
    if (each.before && (testFile.test(each.from ?? each.path) || (await hasOtherRecipe(shelf, each))))
      altered.push(fileChangeOf(each));
  }
  return altered;
}

/** One line, or none. */
export function alteredLines(files: readonly FileChange[] = []): string[] {
  return files.length > 0 ? [`! Tests changed: ${namedPaths(files.map(changeText))}`] : [];
}
