// What commands reach through `server.worktrees`.
export { merge } from "./merging.js";
export { startInWorktrees } from "./placing.js";
export { review, reviewsOf } from "./reviewing.js";
export { listWorktrees, remove, stateOf, worktreeOf } from "./worktrees.js";
