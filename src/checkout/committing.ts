// Committing all that a worktree holds, through a copy of its index, so that what is staged there stays as it is.
import { copyFile, mkdir, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { git } from "./git.js";
import { commitAt } from "./worktree.js";

/** Lends a copy of the checkout's index, as the variables that point git at it. */
async function withIndexCopy<Result>(
  checkout: string,
  work: (env: Record<string, string>) => Promise<Result>,
): Promise<Result> {
  // A cleaner may have taken the folder itself, in the weeks that a server runs.
  await mkdir(tmpdir(), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(tmpdir(), "agentmux-index-"));
  try {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    const index = resolve(checkout, await git(checkout, ["rev-parse", "--git-path", "index"]));
    // Git rereads files that are as new as the index, so the copy must not seem newer.
    const { mtime } = await stat(index);
    await copyFile(index, env.GIT_INDEX_FILE);
    await utimes(env.GIT_INDEX_FILE, mtime, mtime);
    return await work(env);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The tree that `git add --all` would stage. Unlike a turn's snapshot it leaves out no file, however large. */
export function treeToCommit(checkout: string): Promise<string> {
  return withIndexCopy(checkout, async (env) => {
    await git(checkout, ["add", "--all"], { env });
    return git(checkout, ["write-tree"], { env });
  });
}

/** Returns the new commit. If a hook refuses, nothing has changed. */
export async function commitTree(path: string, tree: string, subject: string): Promise<string> {
  await withIndexCopy(path, async (env) => {
    await git(path, ["read-tree", "--reset", tree], { env });
    await git(path, ["commit", "--quiet", "--allow-empty", "-m", subject], { env, hasHooks: true });
  });
  const commit = (await commitAt(path))!;
  await git(path, ["read-tree", "--reset", commit]);
  return commit;
}
