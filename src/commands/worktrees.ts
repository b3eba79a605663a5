// Worktrees, and finishing the work in them.
import * as z from "zod";
import { handoffTextMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { counted, table } from "../shared/text.js";
import { namedPaths, visible } from "../shared/texts/file-lists.js";
import { reviewLine } from "../shared/texts/review-text.js";
import type { Standing } from "../worktrees/reviewing.js";
import type { WorktreeState } from "../worktrees/worktrees.js";
import { defineCommand, forAnyone, forOperator } from "./command.js";
import { flag, longText, nothing, text, yes } from "./fields.js";

const tree = z.string().meta({ description: "An agent in the worktree, the worktree's name, or its branch." });

export function keptText(trees: readonly WorktreeState[]): string {
  const rows = table(trees.map(({ name, work, path }) => [`  ${name}`, work ?? "", visible(path)]));
  return rows && `These worktrees are kept, with work that is not merged:\n${rows}`;
}

const worktreeList = defineCommand({
  ...forAnyone,
  name: "worktree list",
  summary: "List the room's worktrees, with their uncommitted and unmerged work and their reviews.",
  input: nothing,
  async run({ team, server }) {
    const { listWorktrees, reviewsOf } = server.worktrees;
    const withReviews = async (each: WorktreeState) => ({
      ...each,
      reviews: each.problem ? [] : await reviewsOf(team, each.path),
    });
    return { worktrees: await Promise.all((await listWorktrees(team)).map(withReviews)) };
  },
  show: ({ worktrees }) =>
    worktrees
      .flatMap(({ name, branch, path, panes, uncommitted, unmerged, problem, work, reviews }) => [
        `${name}${branch ? ` on ${visible(branch)}` : ""}: ${problem ?? work ?? "nothing to merge"}`,
        ...[
          visible(path),
          panes.length > 0 && `in use by ${panes.join(", ")}`,
          uncommitted.length > 0 && `uncommitted: ${namedPaths(uncommitted)}`,
          unmerged.length > 0 && `unmerged: ${namedPaths(unmerged)}`,
          ...reviews.map(reviewLine),
        ].flatMap((line) => (line ? `  ${line}` : [])),
      ])
      .join("\n") || "This room has no worktree. The operator makes one with: add PROVIDER --worktree",
});

const worktreeRemove = defineCommand({
  ...forOperator,
  name: "worktree remove",
  summary: "Remove a worktree whose work is all merged, also by a squash.",
  positional: "<tree>",
  input: z.strictObject({ tree, yes }),
  run: ({ team, server, ask }, { tree, yes }) => server.worktrees.remove(team, tree, yes ? undefined : ask),
  show: ({ name }) => `Removed the worktree ${name}.`,
});

function standingText({ name, checkout, snapshot, base, reviews }: Standing): string {
  const short = snapshot.slice(0, 8);
  return [
    `${visible(checkout)} is at snapshot ${short}.`,
    ...(reviews.length > 0 ? reviews.map(reviewLine) : ["Nobody has reviewed it."]),
    `Read it there with: ${base ? `git diff --ignore-cr-at-eol ${base.slice(0, 8)} ${short}` : "turns, and diff"}`,
    `Answer with: review ${name ? `${name} ` : ""}--snapshot ${short} --approve, or --object TEXT`,
  ].join("\n");
}

const review = defineCommand({
  ...forAnyone,
  name: "review",
  summary: "Show a checkout's snapshot and its reviews, or approve or object to that snapshot.",
  positional: "[agent]",
  input: z.strictObject({
    agent: text("NAME", "Whose work: a member, a worktree or its branch. Default: your own checkout."),
    approve: flag("Approve it, and withdraw your objections. A later change makes this stale."),
    object: longText(handoffTextMax)
      .optional()
      .meta({ description: "Object, and wake that agent. It stays open until you approve.", value: "TEXT" }),
    snapshot: z
      .string()
      .regex(/^[0-9a-f]{7,64}$/, "give the id that review prints")
      .optional()
      .meta({ description: "The one you read. Agents must give it.", value: "ID" }),
  }),
  async run({ team, server, caller }, { agent, approve, object, snapshot }) {
    if (approve && object !== undefined) throw new Refusal("Give --approve or --object, not both.", true);
    const verdict = approve || object !== undefined ? { objection: object ?? null, snapshot } : undefined;
    const standing = await server.worktrees.review(team, caller.member, agent, verdict);
    return { ...standing, isRecorded: verdict !== undefined };
  },
  show: (standing) => (standing.isRecorded ? standing.reviews.map(reviewLine).join("\n") : standingText(standing)),
});

const merge = defineCommand({
  ...forOperator,
  name: "merge",
  summary: "Show a worktree's changes and reviews, and on a yes merge it into the checkout that it came from.",
  positional: "<tree>",
  input: z.strictObject({ tree, yes }),
  run: ({ team, server, ask }, { tree, yes }) => server.worktrees.merge(team, tree, yes === true, ask),
  show({ name, branch, target, files, commit, text, reviews }) {
    if (!commit) return `${text}\nNothing was merged. To go ahead: merge ${name} --yes`;
    const objections = reviews.filter(({ objection }) => objection !== null);
    const done = `Merged ${branch} into ${target}: ${counted(files.length, "file")}, now at ${commit.slice(0, 7)}.`;
    return [visible(done), ...objections.map(reviewLine)].join("\n");
  },
  exitCode: ({ commit }) => (commit ? 0 : 1),
});

export const worktreeCommands = [worktreeList, worktreeRemove, review, merge];
