import { existsSync } from "node:fs";
import { join } from "node:path";
import { runGit } from "./git.js";
import { rawPathsIn, readable } from "./raw-paths.js";

/** What `git status` lists. Undefined in a folder that is no repository, or where git fails. */
export async function uncommittedFiles(checkout: string): Promise<string[] | undefined> {
  if (!existsSync(join(checkout, ".git"))) return undefined;
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
  const status = await runGit(checkout, args, { bytesMax: 1 << 20 }).catch(() => undefined);
  return status && rawPathsIn(status.stdout).map((line) => readable(line.slice(3)));
}
