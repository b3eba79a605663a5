// `merge`: shows what would happen, and does exactly that once the operator agrees.

import { existsSync } from "node:fs";
import type { Team } from "../agents/team.js";
import { applyMerge, type CheckedMerge, checkedMerge } from "../checkout/merge.js";
import type { Worktree } from "../room/worktrees/worktrees.js";
import { mergeListedMax } from "../shared/limits.js";
import { type Ask, askFirst } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { counted } from "../shared/text.js";
import { visible } from "../shared/texts/file-lists.js";
import { reviewLine } from "../shared/texts/review-text.js";
import { type JudgedReview, reviewsOf } from "./reviewing.js";
import { seatsIn, worktreeNamed } from "./worktrees.js";

interface Proposal extends CheckedMerge {
  readonly name: string;
  readonly reviews: readonly JudgedReview[];
}

interface Merging extends Proposal {
  /** The origin's new commit. Null if nobody could be asked, and so nothing was done. */
  readonly commit: string | null;
  readonly text: string;
}

async function proposalFor(team: Team, { name, origin, path }: Worktree): Promise<Proposal> {
  return { name, ...(await checkedMerge(origin, path)), reviews: await reviewsOf(team, path) };
}

function section(heading: string, items: readonly string[]): string[] {
  const more = items.length > mergeListedMax ? [`… and ${items.length - mergeListedMax} more`] : [];
  return items.length > 0
    ? [heading, ...[...items.slice(0, mergeListedMax), ...more].map((item) => `  ${visible(item)}`)]
    : [];
}

/** What argues against it comes first, where no scrolling hides it. */
function described(
  { branch, target, commits, uncommitted, files, reviews }: Proposal,
  busy: readonly string[],
): string {
  const unlisted = new Set(uncommitted);
  const rows = files.map(
    ({ path, change }) => `${change.padEnd(8)} ${path}${unlisted.delete(path) ? " (uncommitted)" : ""}`,
  );
  return [
    ...busy.map((name) => `${name} is still at work there.`),
    ...(reviews.length > 0 ? reviews.map(reviewLine) : ["Nobody has reviewed it."]),
    ...(uncommitted.length > 0
      ? [`A yes first commits ${counted(uncommitted.length, "uncommitted file")} to ${visible(branch)}.`]
      : []),
    ...section(`${counted(commits.length, "commit")}:`, commits),
    ...section(`${counted(files.length, "file")} will change in ${visible(target)}:`, rows),
    ...section("Uncommitted, and no change there:", [...unlisted]),
    "Nothing is pushed, and the worktree stays.",
  ].join("\n");
}

/** As a turn of the operator's, between two snapshots. */
function applyInTurn({ site }: Team, { name, origin, path }: Worktree, checked: CheckedMerge): Promise<string> {
  return site.turns.withLedger(origin, async (ledger) => {
    const turn = await site.room.beginMerge(origin);
    try {
      await ledger.settle(false);
      return await applyMerge(origin, path, checked, `Save the work of ${name}`);
    } finally {
      await site.room.endMerge({ origin, turn });
      await ledger.settle(false);
    }
  });
}

export async function merge(team: Team, name: string, isAgreed: boolean, ask: Ask | undefined): Promise<Merging> {
  const { room } = team.site;
  const tree = await worktreeNamed(team, name);
  const { origin, path } = tree;
  if (!existsSync(path))
    throw new Refusal(`${path} is gone. Merge its branch with git, and run: worktree remove ${name}`);
  await room.checkMayMerge(origin);
  const proposal = await proposalFor(team, tree);
  const busy = seatsIn(team, path).filter(({ state }) => state === "working" || state === "blocked");
  const text = described(
    proposal,
    busy.map((seat) => seat.name),
  );
  if (!isAgreed && !ask) return { ...proposal, text, commit: null };
  if (!isAgreed) {
    await askFirst(ask, { title: `Merge ${proposal.branch} into ${proposal.target}?`, text });
    if (JSON.stringify(await proposalFor(team, tree)) !== JSON.stringify(proposal))
      throw new Refusal(`The work or its reviews changed while you were asked. Look again with: merge ${name}`);
  }
  const commit = await applyInTurn(team, tree, proposal);
  await room.closeReviews(path);
  return { ...proposal, text, commit };
}
