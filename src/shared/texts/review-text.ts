import type { JudgedReview } from "../../worktrees/reviewing.js";
import { clockTime, oneLine } from "../text.js";

export function reviewLine({ by, snapshot, commit, objection, at, isStale }: JudgedReview): string {
  const what = `snapshot ${snapshot.slice(0, 8)}${commit ? ` on commit ${commit.slice(0, 7)}` : ""}, ${clockTime(at)}`;
  if (objection !== null)
    return `✗ ${by} objects (${what}${isStale ? ", changed since" : ""}): ${oneLine(objection, 1000)}`;
  return isStale ? `? ${by}'s approval is stale: the files changed since ${what}` : `✓ ${by} approved ${what}`;
}
