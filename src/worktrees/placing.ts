// `add --worktree`: moves what is about to start into a worktree, new or kept.

import { existsSync } from "node:fs";
import { mkdir, readdir, realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Occupant } from "../agents/occupants.js";
import type { Team } from "../agents/team.js";
import {
  branchesOf,
  branchOf,
  checkBranchName,
  commitAt,
  copyFiles,
  deleteBranch,
  ignoredFiles,
  makeWorktree,
  removeWorktree,
} from "../checkout/worktree.js";
import type { Worktree } from "../room/worktrees/worktrees.js";
import { freeName } from "../shared/names.js";
import { checkoutOf, worktreesFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { ownBranches, worktreeOn } from "./worktrees.js";

interface Placement extends Worktree {
  readonly occupant: Occupant;
  readonly branch: string | null;
  readonly isNew: boolean;
}

/**
 * With an empty branch, each gets the worktree of its own name. With none, each goes where the settings want it.
 * With the id of a `base` commit, each tree is new and begins there. If `start` fails, the new trees are taken away again.
 */
export async function startInWorktrees(
  team: Team,
  occupants: readonly Occupant[],
  branch: string | undefined,
  start: (occupants: Occupant[]) => Promise<unknown>,
  base?: string,
): Promise<Placement[]> {
  if (branch && occupants.length > 1)
    throw new Refusal("--worktree BRANCH takes one agent at a time. Add the next afterwards, to share it.", true);
  const undoings: (() => Promise<void>)[] = [];
  try {
    const placements: Placement[] = [];
    const moved: Occupant[] = [];
    for (const occupant of occupants) {
      const wanted = branch ?? (occupant.worktree === true ? "" : occupant.worktree || undefined);
      const placement = wanted === undefined ? undefined : await place(team, occupant, wanted, undoings, base);
      if (placement) placements.push(placement);
      moved.push(placement?.occupant ?? occupant);
    }
    await start(moved);
    return placements;
  } catch (error) {
    for (const undo of undoings) await undo().catch(console.error);
    throw error;
  }
}

async function place(
  { site }: Team,
  occupant: Occupant,
  wanted: string | undefined,
  undoings: (() => Promise<void>)[],
  base: string | undefined,
): Promise<Placement> {
  const trees = await site.room.worktrees();
  const from = checkoutOf(occupant.cwd);
  const origin = trees.find(({ path }) => path === from)?.origin ?? from;
  if (!(await commitAt(origin)))
    throw new Refusal(
      `A worktree starts from a commit, and ${origin} has none. Commit there, or leave --worktree out.`,
    );
  if (wanted) await checkBranchName(origin, wanted);
  const subfolder = relative(from, await realpath(occupant.cwd));
  const moved = async (tree: Worktree, isNew: boolean): Promise<Placement> => {
    const cwd = existsSync(join(tree.path, subfolder)) ? join(tree.path, subfolder) : tree.path;
    const setUpIn = isNew && site.settings.worktree_setup ? tree.path : undefined;
    return { ...tree, isNew, branch: (await branchOf(tree.path)) ?? null, occupant: { ...occupant, cwd, setUpIn } };
  };

  const usable = trees.filter((tree) => tree.origin === origin && existsSync(tree.path));
  const kept = wanted ? await worktreeOn(usable, wanted) : usable.find(({ name }) => name === occupant.name);
  if (kept && !base) return moved(kept, false);

  const copied = await ignoredFiles(origin, site.settings.worktree_copy);
  const tree = await unusedPlace(site.name, origin, occupant.name, trees);
  const branch = wanted || (await unusedBranch(origin, tree.name));
  const isNewBranch = await makeWorktree(origin, tree.path, branch, base);
  undoings.push(async () => {
    await removeWorktree(origin, tree.path);
    await site.room.forgetWorktree(tree.path);
    if (isNewBranch) await deleteBranch(origin, branch);
  });
  await site.room.addWorktree(tree);
  await copyFiles(origin, tree.path, copied);
  return moved(tree, true);
}

/** A room that was deleted may have left trees in the folder. */
async function unusedPlace(room: string, origin: string, base: string, trees: readonly Worktree[]): Promise<Worktree> {
  await mkdir(join(worktreesFolder(), room), { recursive: true, mode: 0o700 });
  const folder = await realpath(join(worktreesFolder(), room));
  const name = freeName(base, [...trees.map((tree) => tree.name), ...(await readdir(folder))]);
  return { name, path: join(folder, name), origin };
}

async function unusedBranch(origin: string, base: string): Promise<string> {
  const taken = (await branchesOf(origin)).filter((branch) => branch.startsWith(ownBranches));
  return (
    ownBranches +
    freeName(
      base,
      taken.map((branch) => branch.slice(ownBranches.length)),
    )
  );
}
