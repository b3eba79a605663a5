import { execFile } from "node:child_process";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

const pathsMax = 1000;

async function gitPaths(checkout: string, args: readonly string[]): Promise<string[]> {
  // Without this, `git status` takes the index's lock, and an agent's own git command could fail on it.
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0" };
  const { stdout } = await promisify(execFile)("git", [...args, "-z"], { cwd: checkout, env, maxBuffer: 64 << 20 });
  return stdout.split("\0").filter(Boolean).slice(0, pathsMax);
}

/** The files written, deleted or committed since a time. None in a folder that is no repository. */
export async function filesChangedSince(checkout: string, since: number): Promise<string[]> {
  const [dirty = [], committed = []] = await Promise.all([
    gitPaths(checkout, ["status", "--porcelain", "--no-renames", "--untracked-files=all"]).catch(() => undefined),
    gitPaths(checkout, ["log", `--since=${new Date(since).toISOString()}`, "--name-only", "--format="]).catch(
      () => undefined,
    ),
  ]);
  const isRecent = (path: string): boolean =>
    (lstatSync(join(checkout, path), { throwIfNoEntry: false })?.ctimeMs ?? since) >= since;
  return [...new Set([...dirty.map((line) => line.slice(3)).filter(isRecent), ...committed])];
}
