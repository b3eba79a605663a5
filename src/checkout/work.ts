import { squashCandidatesMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { git, gitList, runGit } from "./git.js";

/** Throws where git fails, since a tree that cannot be read must not pass for a clean one. */
export async function uncommittedIn(checkout: string): Promise<string[]> {
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"];
  return (await gitList(checkout, ["status", ...flags])).map((line) => line.slice(3));
}

/** Ignored files, with a folder of them as one entry. */
export function ignoredIn(checkout: string): Promise<string[]> {
  return gitList(checkout, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
}

interface TrialMerge {
  readonly tree: string;
  readonly conflicts: readonly string[];
}

/** Merges two commits in git's object store alone. No file, index or branch changes. */
export async function trialMerge(checkout: string, ours: string, theirs: string): Promise<TrialMerge> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { stdout, code } = await runGit(checkout, args, { okCodes: [1, 129] });
  if (code === 129)
    throw new Refusal("This needs git 2.38 or later. Upgrade git, or merge the branch with git itself.");
  const [tree = "", ...paths] = stdout.toString().split("\0").filter(Boolean);
  return { tree, conflicts: code === 1 && paths.length === 0 ? ["a renamed folder"] : paths };
}

/** Each as `abc1234 subject`, the newest first. None if their changes came into `target` by a squash or a rebase. */
export async function unmergedCommits(checkout: string, target: string, head: string): Promise<string[]> {
  const commits = await gitList(checkout, [
    "log",
    "-z",
    "--no-show-signature",
    "--format=%h %s",
    `${target}..${head}`,
    "--",
  ]);
  return commits.length > 0 && (await wasSquashed(checkout, target, head).catch(() => false)) ? [] : commits;
}

/** Merging it would change nothing: now, or at an earlier commit if the target has changed those lines since. */
async function wasSquashed(checkout: string, target: string, head: string): Promise<boolean> {
  const addsNothing = async (commit: string, { tree, conflicts }: TrialMerge): Promise<boolean> =>
    conflicts.length === 0 && tree === (await git(checkout, ["rev-parse", `${commit}^{tree}`]));
  // Commits that cancel out add nothing either, and yet what they held on the way is nowhere else.
  if (
    (await runGit(checkout, ["diff-tree", "--quiet", "-r", "--merge-base", target, head], { okCodes: [1] })).code === 0
  ) {
    return false;
  }
  const now = await trialMerge(checkout, target, head);
  if (now.conflicts.length === 0) return addsNothing(target, now);
  const touching = ["rev-list", "--reverse", `${head}..${target}`, "--", `:(literal)${now.conflicts[0]}`];
  for (const commit of (await git(checkout, touching)).split("\n").filter(Boolean).slice(0, squashCandidatesMax)) {
    if (await addsNothing(commit, await trialMerge(checkout, commit, head))) return true;
  }
  return false;
}
