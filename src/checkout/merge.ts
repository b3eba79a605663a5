// Bringing a worktree's work into its origin. Everything is tried in the object store before any file changes.
import type { FileChange } from "../room/types.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { namedPaths } from "../shared/texts/file-lists.js";
import { commitTree, treeToCommit } from "./committing.js";
import { git, gitList } from "./git.js";
import { rawOf } from "./raw-paths.js";
import { isInTheWay } from "./reverse.js";
import { trialMerge, uncommittedIn, unmergedCommits } from "./work.js";
import { branchOf, commitAt } from "./worktree.js";

export interface CheckedMerge {
  readonly branch: string;
  readonly target: string;
  readonly commits: readonly string[];
  readonly uncommitted: readonly string[];
  /** The worktree's commit, and the tree to commit on top of it if anything is uncommitted. */
  readonly head: string;
  readonly unsaved: string | null;
  /** What would change in the origin. */
  readonly files: readonly FileChange[];
  /** The origin's commit, and its tree after the merge. */
  readonly before: string;
  readonly after: string;
}

const changes: Partial<Record<string, FileChange["change"]>> = { A: "added", D: "deleted" };
/** For a commit that no branch ever gets, so that looking needs no identity. */
const trialIdentity = ["-c", "user.name=agentmux", "-c", "user.email=agentmux@localhost"];

async function filesBetween(checkout: string, before: string, after: string): Promise<FileChange[]> {
  const fields = await gitList(checkout, ["diff-tree", "-r", "-z", "--name-status", "--no-renames", before, after]);
  return fields.flatMap((path, at) => (at % 2 ? [{ path, change: changes[fields[at - 1]!] ?? "modified" }] : []));
}

async function settledBranch(checkout: string): Promise<string> {
  const [branch, merging, conflicts] = await Promise.all([
    branchOf(checkout),
    commitAt(checkout, "MERGE_HEAD"),
    git(checkout, ["ls-files", "--unmerged"]),
  ]);
  if (merging || conflicts) throw new Refusal(`${checkout} is in the middle of a merge. Finish or abort that first.`);
  if (!branch) throw new Refusal(`${checkout} is on no branch. Finish its rebase, or switch to a branch.`);
  return branch;
}

/** Refuses a merge that could not go through whole. */
export async function checkedMerge(origin: string, path: string): Promise<CheckedMerge> {
  const [target, branch] = [await settledBranch(origin), await settledBranch(path)];
  const [before, head, uncommitted] = await Promise.all([commitAt(origin), commitAt(path), uncommittedIn(path)]);
  if (!before || !head) throw new Refusal(`${before ? branch : target} has no commit. Switch to a branch that has.`);
  const commits = await unmergedCommits(path, before, head);
  const nothing = new Refusal(`${target} has all the work of ${branch} already. See: worktree list`);
  if (commits.length + uncommitted.length === 0) throw nothing;
  const trial = ["commit-tree", "--no-gpg-sign", "-m", "trial", "-p", head];
  const unsaved = uncommitted.length > 0 ? await treeToCommit(path) : null;
  const tip = unsaved ? await git(path, [...trialIdentity, ...trial, unsaved]) : head;
  const { tree: after, conflicts } = await trialMerge(origin, before, tip);
  if (conflicts.length > 0) {
    throw new Refusal(
      `${branch} conflicts with ${target} in ${namedPaths(conflicts)}. Nothing was changed. Have its agent merge ${target} and resolve that.`,
    );
  }
  const files = await filesBetween(origin, before, after);
  await checkNothingInTheWay(origin, files);
  return { branch, target, commits, uncommitted, head, unsaved, files, before, after };
}

/** Git would refuse most of these too, but only after our commit, and it overwrites ignored files without a word. */
async function checkNothingInTheWay(origin: string, files: readonly FileChange[]): Promise<void> {
  const unsaved = new Set(await uncommittedIn(origin));
  const deleted = new Set(files.filter(({ change }) => change === "deleted").map(({ path }) => rawOf(path)));
  const paths: string[] = [];
  for (const { path, change } of files) {
    if (unsaved.has(path) || (change === "added" && (await isInTheWay(origin, rawOf(path), deleted)))) paths.push(path);
  }
  if (paths.length > 0) {
    throw new Refusal(
      `The merge would overwrite uncommitted work in ${origin}: ${namedPaths(paths)}. Commit, stash or move that first.`,
    );
  }
}

/** These are the user's own commits, so their identity, hooks and signing apply. Returns the origin's new commit. */
export async function applyMerge(
  origin: string,
  path: string,
  checked: CheckedMerge,
  subject: string,
): Promise<string> {
  if ((await commitAt(origin)) !== checked.before)
    throw new Refusal(`${checked.target} has just moved. Run merge again.`);
  if ((await commitAt(path)) !== checked.head) throw new Refusal(`${checked.branch} has just moved. Run merge again.`);
  try {
    // By their ids, since the agent may be writing on.
    const tip = checked.unsaved ? await commitTree(path, checked.unsaved, subject) : checked.head;
    const flags = ["--quiet", "--no-edit", "--no-autostash", "--no-squash", "--commit"];
    await git(origin, ["merge", ...flags, "-m", `Merge branch '${checked.branch}'`, tip], { hasHooks: true });
  } catch (error) {
    if (await commitAt(origin, "MERGE_HEAD")) await git(origin, ["merge", "--abort"]);
    throw new Refusal(`Nothing was merged, and the work is still in its worktree. ${failureOf(error).message}`);
  }
  return (await commitAt(origin))!;
}
