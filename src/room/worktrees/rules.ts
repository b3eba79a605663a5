import { closeReviews, review, reviews } from "./reviews.js";
import { addWorktree, beginMerge, checkMayMerge, endMerge, forgetWorktree, worktrees } from "./worktrees.js";

export const worktreeRules = {
  ...{ closeReviews, review, reviews },
  ...{ addWorktree, beginMerge, checkMayMerge, endMerge, forgetWorktree, worktrees },
};
