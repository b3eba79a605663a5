// Making and removing git worktrees.
import { existsSync } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { copiedFilesMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { git, gitList, isRepository, runGit } from "./git.js";

/** Undefined in a plain folder, and before the first commit. */
export async function commitAt(checkout: string, ref = "HEAD"): Promise<string | undefined> {
  if (!isRepository(checkout)) return undefined;
  return (await git(checkout, ["rev-parse", "--quiet", "--verify", ref], { okCodes: [1] })) || undefined;
}

/** The id of the commit that a member names. */
export async function commitNamed(folder: string, name: string): Promise<string> {
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`];
  const id = /\p{Cc}/u.test(name) ? "" : await git(folder, args, { okCodes: [1, 128] });
  if (/^[0-9a-f]{40,64}$/.test(id)) return id;
  throw new Refusal(`${quoted(name)} is no commit, branch or tag of ${folder}. Look one up with git log.`);
}

/** Undefined in a plain folder, and with a detached HEAD. */
export async function branchOf(checkout: string): Promise<string | undefined> {
  if (!isRepository(checkout)) return undefined;
  const ref = await git(checkout, ["symbolic-ref", "--quiet", "HEAD"], { okCodes: [1] });
  return ref.replace(/^refs\/heads\//, "") || undefined;
}

export async function branchesOf(checkout: string): Promise<string[]> {
  return (await git(checkout, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n");
}

export async function checkBranchName(checkout: string, branch: string): Promise<void> {
  const isSpecial = /^(-|HEAD$|@$)|\p{Cc}/u.test(branch);
  if (!isSpecial && (await runGit(checkout, ["check-ref-format", `refs/heads/${branch}`], { okCodes: [1] })).code === 0)
    return;
  throw new Refusal(`${quoted(branch)} cannot be a branch. Choose a name like fix/login.`, true);
}

/** A new branch starts at `base`. Returns whether it is new. */
export async function makeWorktree(origin: string, path: string, branch: string, base = "HEAD"): Promise<boolean> {
  const holder = await git(origin, ["for-each-ref", "--format=%(refname) %(worktreepath)", `refs/heads/${branch}`]);
  const isNew = !holder.startsWith(`refs/heads/${branch} `);
  const heldAt = isNew ? "" : holder.slice(holder.indexOf(" ") + 1);
  if (heldAt) throw new Refusal(`${branch} is checked out in ${heldAt}. Name another branch, or go there with --dir.`);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await git(origin, ["worktree", "add", "--quiet", ...(isNew ? ["-b", branch, path, base] : [path, branch])]);
  return isNew;
}

/** Only ignored files count: a copy of any other would be uncommitted work in the new tree. */
export async function ignoredFiles(checkout: string, patterns: readonly string[]): Promise<string[]> {
  if (patterns.length === 0) return [];
  const paths = await gitList(checkout, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--",
    ...patterns,
  ]);
  if (paths.length <= copiedFilesMax) return paths;
  throw new Refusal(`worktree_copy names over ${copiedFilesMax} files. Let worktree_setup install those.`);
}

export async function copyFiles(from: string, to: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) await cp(join(from, path), join(to, path), { recursive: true, force: false });
}

/** Git itself refuses a tree with uncommitted work or with submodules, unless forced. Of one that is gone, it drops the record. */
export async function removeWorktree(origin: string, path: string, isForced = false): Promise<void> {
  await git(origin, ["worktree", "remove", ...(isForced ? ["--force"] : []), path], {
    okCodes: existsSync(path) ? [] : [128],
  });
}

export async function deleteBranch(origin: string, branch: string): Promise<void> {
  await git(origin, ["branch", "--quiet", "-D", "--", branch]);
}

/** Where the two checkouts' histories part. Empty if they share none. */
export async function sharedCommit(origin: string, path: string): Promise<string> {
  const other = await commitAt(origin);
  return other ? git(path, ["merge-base", other, "HEAD"], { okCodes: [1] }) : "";
}
