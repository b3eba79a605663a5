// The room's worktrees: finding them, what is in them, and removing one whose work is safe elsewhere.

import { existsSync } from "node:fs";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { ignoredIn, uncommittedIn, unmergedCommits } from "../checkout/work.js";
import { branchOf, commitAt, deleteBranch, removeWorktree } from "../checkout/worktree.js";
import type { Worktree } from "../room/worktrees/worktrees.js";
import { bareName } from "../shared/names.js";
import { isWithin } from "../shared/places.js";
import { type Ask, askFirst } from "../shared/question.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { counted, quoted, suggestion } from "../shared/text.js";
import { namedPaths } from "../shared/texts/file-lists.js";

/** Branches that we named are ours to delete. */
export const ownBranches = "agentmux/";

export interface WorktreeState extends Worktree {
  readonly branch: string | null;
  /** The origin's branch. */
  readonly target: string | null;
  readonly panes: readonly string[];
  readonly uncommitted: readonly string[];
  /** Commits, each as `abc1234 subject`. */
  readonly unmerged: readonly string[];
  /** Why git could not tell. */
  readonly problem: string | null;
  /** What would be lost with it, in words. Null if nothing. */
  readonly work: string | null;
}

export function seatsIn({ seats }: Team, checkout: string): Seat[] {
  return seats.filter(({ occupant }) => isWithin(occupant.cwd, checkout));
}

export async function worktreeOf(team: Team, seat: Seat): Promise<Worktree | undefined> {
  return (await team.site.room.worktrees()).find(({ path }) => seatsIn(team, path).includes(seat));
}

/** By the name of a pane in it, its own name, or its branch. */
export async function findWorktree(team: Team, name: string): Promise<Worktree | undefined> {
  const trees = await team.site.room.worktrees();
  const named =
    trees.find(({ path }) => seatsIn(team, path).some((seat) => seat.name === bareName(name))) ??
    trees.find((tree) => tree.name === bareName(name));
  return named ?? worktreeOn(trees, name);
}

export async function worktreeOn(trees: readonly Worktree[], branch: string): Promise<Worktree | undefined> {
  const branches = await Promise.all(trees.map(({ path }) => branchOf(path).catch(() => undefined)));
  return trees[branches.indexOf(branch)];
}

export async function worktreeNamed(team: Team, name: string): Promise<Worktree> {
  const tree = await findWorktree(team, name);
  if (tree) return tree;
  const names = (await team.site.room.worktrees()).map((each) => each.name);
  const advice = names.length > 0 ? suggestion(name, names) : "Make one with: add PROVIDER --worktree";
  throw new Refusal(`${quoted(name)} is no worktree of this room, and no agent in one. ${advice}`);
}

export async function stateOf(team: Team, tree: Worktree): Promise<WorktreeState> {
  const { path, origin } = tree;
  const panes = seatsIn(team, path).map(({ name }) => name);
  const unread = { ...tree, panes, branch: null, target: null, uncommitted: [], unmerged: [] };
  if (!existsSync(path)) return { ...unread, problem: "its folder is gone", work: null };
  try {
    const [branch = null, target = null, head, base, uncommitted] = await Promise.all([
      branchOf(path),
      branchOf(origin),
      commitAt(path),
      commitAt(origin),
      uncommittedIn(path),
    ]);
    if (!head || !base) throw new Refusal(`${head ? origin : path} has no commit`);
    const unmerged = await unmergedCommits(path, base, head);
    const parts = [
      uncommitted.length > 0 && counted(uncommitted.length, "uncommitted file"),
      unmerged.length > 0 && counted(unmerged.length, "unmerged commit"),
    ];
    const work = parts.filter(Boolean).join(", ") || null;
    return { ...tree, panes, branch, target, uncommitted, unmerged, problem: null, work };
  } catch (error) {
    return { ...unread, problem: failureOf(error).message, work: "work that git cannot read" };
  }
}

export async function listWorktrees(team: Team): Promise<WorktreeState[]> {
  return Promise.all((await team.site.room.worktrees()).map((tree) => stateOf(team, tree)));
}

async function checkRemovable(team: Team, tree: Worktree): Promise<WorktreeState> {
  const state = await stateOf(team, tree);
  const { name, path, panes, work, problem } = state;
  if (work) {
    const wayOut = problem ?? `Bring it in with: merge ${name}. To throw it away: git worktree remove --force ${path}`;
    throw new Refusal(`${name} is kept: it has ${work}. ${wayOut}`);
  }
  if (panes.length > 0) throw new Refusal(`${panes.join(", ")} still runs in ${name}. First run: close ${panes[0]}`);
  return state;
}

export async function remove(team: Team, name: string, ask: Ask | undefined): Promise<Worktree> {
  const { room, turns } = team.site;
  const tree = await worktreeNamed(team, name);
  const { path, origin } = tree;
  await checkRemovable(team, tree);
  const ignored = existsSync(path) ? await ignoredIn(path) : [];
  const text = `Its work is merged. These ignored files go with it: ${namedPaths(ignored)}`;
  if (ignored.length > 0) await askFirst(ask, { title: `Remove the worktree ${tree.name}?`, text });
  await turns.settled();
  const { branch } = await checkRemovable(team, tree);
  await removeWorktree(origin, path);
  await room.forgetWorktree(path);
  if (branch?.startsWith(ownBranches)) await deleteBranch(origin, branch);
  return tree;
}

/** Removes a tree whatever it holds, and its own branch if it is still on that. No pane may run in it. */
export async function discard({ site }: Team, { path, origin }: Worktree, ownBranch: string): Promise<void> {
  await site.turns.settled();
  const branch = await branchOf(path);
  await removeWorktree(origin, path, true);
  await site.room.forgetWorktree(path);
  if (branch === ownBranch) await deleteBranch(origin, branch);
}
