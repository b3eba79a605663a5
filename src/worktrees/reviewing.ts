// Reviews of a checkout as it is now.

import { existsSync } from "node:fs";
import type { Team } from "../agents/team.js";
import { commitAt, sharedCommit } from "../checkout/worktree.js";
import type { Member } from "../room/types.js";
import type { Review } from "../room/worktrees/reviews.js";
import { bareName } from "../shared/names.js";
import { checkIsLocal } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { findWorktree, seatsIn } from "./worktrees.js";

export interface JudgedReview extends Review {
  /** The files have changed since. */
  readonly isStale: boolean;
}

export interface Standing {
  /** Null for the caller's own checkout. */
  readonly name: string | null;
  readonly checkout: string;
  readonly snapshot: string;
  readonly commit: string | null;
  /** Where the work began: the commit that a worktree shares with its origin, and otherwise HEAD. */
  readonly base: string | null;
  readonly reviews: readonly JudgedReview[];
}

interface Verdict {
  /** Null approves. */
  readonly objection: string | null;
  /** The start of the snapshot that the reviewer read. */
  readonly snapshot: string | undefined;
}

/** Takes a snapshot only if there is a review to hold against it. */
export async function reviewsOf({ site }: Team, checkout: string): Promise<JudgedReview[]> {
  const reviews = await site.room.reviews(checkout);
  return judged(reviews, reviews.length > 0 && existsSync(checkout) ? await site.turns.snapshot(checkout) : "");
}

function judged(reviews: readonly Review[], snapshot: string): JudgedReview[] {
  return reviews.map((review) => ({ ...review, isStale: review.snapshot !== snapshot }));
}

async function subjectOf(team: Team, caller: Member, name: string | undefined) {
  const { room, turns } = team.site;
  if (name === undefined) return { checkout: await turns.checkoutOf(caller), authors: [] };
  const isPresent = (await room.members()).some((member) => member.name === bareName(name));
  const tree = isPresent ? undefined : await findWorktree(team, name);
  if (tree) return { checkout: tree.path, authors: seatsIn(team, tree.path).map((seat) => seat.name) };
  const author = await room.memberNamed(name);
  return { checkout: await turns.checkoutOf(author), authors: [author.name] };
}

/** Records the verdict, if there is one, and tells how the work stands. */
export async function review(team: Team, caller: Member, name?: string, verdict?: Verdict): Promise<Standing> {
  const { room, turns } = team.site;
  const { checkout, authors } = await subjectOf(team, caller, name);
  checkIsLocal(checkout);
  if (!existsSync(checkout))
    throw new Refusal(`${checkout} is gone, so there is nothing to review. See: worktree list`);
  const [snapshot, commit = null] = await Promise.all([turns.snapshot(checkout), commitAt(checkout)]);
  if (verdict) {
    const look = `Look at it with: review ${name ?? ""}`.trim();
    if (verdict.snapshot === undefined && caller.kind !== "operator")
      throw new Refusal(`Name the snapshot that you read, with --snapshot. ${look}`, true);
    if (!snapshot.startsWith(verdict.snapshot ?? ""))
      throw new Refusal(`The files are no longer those of snapshot ${quoted(verdict.snapshot!)}. ${look}`);
    const subject = name === undefined ? "this checkout" : `the work of ${bareName(name)}`;
    await room.review({
      member: caller.id,
      checkout,
      snapshot,
      commit,
      objection: verdict.objection,
      subject,
      authors,
    });
  }
  const origin = (await room.worktrees()).find(({ path }) => path === checkout)?.origin;
  const base = (origin && (await sharedCommit(origin, checkout))) || commit;
  return {
    name: name ?? null,
    checkout,
    snapshot,
    commit,
    base,
    reviews: judged(await room.reviews(checkout), snapshot),
  };
}
