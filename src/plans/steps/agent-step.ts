import type { Seat } from "../../agents/seat.js";
import { isRepository } from "../../checkout/git.js";
import { commitAt } from "../../checkout/worktree.js";
import type { Reviewing } from "../../room/worktrees/reviews.js";
import { handoffTextMax, standInAfterMs } from "../../shared/limits.js";
import { checkoutOf } from "../../shared/places.js";
import { oneLine } from "../../shared/text.js";
import { changesIn } from "../changes.js";
import type { Result } from "../entries.js";
import { type Job, skipped } from "../job.js";
import { agentFor, agentsCalled, placeFor } from "../next.js";
import type { AgentStep } from "../plan.js";
import { filled, promptFor, reminderFor } from "../prompts.js";
import { lastWordsOf, waitOf } from "./seats.js";

/** A CLI may look idle for a moment between two of its own doings. */
const restMs = 2000;

const failure = (summary: string, more = ""): Result => ({
  outcome: "failure",
  summary,
  output: `${summary}\n${more}`.trim(),
});

class Assignment {
  private agent: string;
  private isGiven = false;
  private readonly tried = new Set<string>();
  private restingSince: number | undefined;

  constructor(
    private readonly job: Job,
    private readonly definition: AgentStep,
    private readonly body: string,
  ) {
    this.agent = job.step.given?.agent ?? agentFor(job.board, job.step, definition.agent);
  }

  /** Resolves to a failure if no report will come. */
  async carryOut(): Promise<Result | "reported"> {
    const { job } = this;
    try {
      await job.runner.stage.start(this.agent);
      return await job.until((lookAgainIn) => this.look(lookAgainIn));
    } finally {
      this.letGo();
    }
  }

  private async look(lookAgainIn: (ms: number) => void): Promise<Result | "reported" | undefined> {
    const { job } = this;
    if (job.step.report) return "reported";
    const seat = job.runner.stage.agent(this.agent);
    const standIn = this.isLost(seat, lookAgainIn) && this.standIn();
    if (standIn) return this.handOver(seat, standIn);
    if (!seat) return failure(`the pane of ${this.agent} was closed`);
    if (!seat.agent && (seat.state === "exited" || seat.occupant.kind !== "agent"))
      return failure(`${seat.name} exited with no report`, lastWordsOf(seat));
    if (!seat.agent) return undefined;
    if (!this.isGiven) return this.give(seat);
    await job.waitsFor(waitOf(seat));
    return this.checkRest(seat, lookAgainIn);
  }

  private isLost(seat: Seat | undefined, lookAgainIn: (ms: number) => void): boolean {
    if (!seat || seat.state === "exited" || seat.state === "limit") return true;
    if (seat.state !== "blocked" || !seat.need) return false;
    const leftMs = seat.need.since + standInAfterMs - Date.now();
    if (leftMs > 0) lookAgainIn(leftMs);
    return leftMs <= 0;
  }

  private standIn(): string | undefined {
    const { job, definition } = this;
    const { checkout } = placeFor(job.board, job.step);
    return agentsCalled(job.board, definition.standIn ?? "").find((name) => {
      const seat = job.runner.stage.agent(name);
      if (!seat?.agent || seat.need || name === this.agent || this.tried.has(name)) return false;
      return !job.runner.assignees.has(name) && (definition.isReadOnly || checkoutOf(seat.occupant.cwd) === checkout);
    });
  }

  private async handOver(seat: Seat | undefined, standIn: string): Promise<undefined> {
    const { runner, step, board } = this.job;
    const text = `${standIn} stands in for ${this.agent}, which ${seat?.need?.text.split(". ")[0] ?? "is gone"}`;
    const entry = { type: "note", text } as const;
    const notice = `${standIn} has taken over your step of run ${board.setup.id}. Do no more of it.`;
    const given = this.isGiven ? step.given : undefined;
    this.letGo();
    this.tried.add(this.agent);
    this.agent = standIn;
    this.isGiven = false;
    await runner.record(
      entry,
      given && { withdrawn: [given], notice: { member: given.member, text: notice, urgency: "quiet" } },
    );
    return undefined;
  }

  private async give(seat: Seat): Promise<undefined> {
    const { job, definition, agent } = this;
    const { board, step, runner } = job;
    if ((runner.assignees.get(agent) ?? job) !== job)
      return void (await job.waitsFor({ kind: "other", text: `waits for ${agent}` }));
    runner.assignees.set(agent, job);
    const { id: member } = seat.agent!.member;
    const place = placeFor(board, step);
    const changes = definition.isReview ? await changesIn(job.site, board, place) : undefined;
    const input = promptFor(board, step, this.body, changes, !isRepository(place.checkout));
    // What was given before a crash may still lie unread.
    if (step.given) await job.site.room.withdrawStep({ run: board.setup.id, given: step.given });
    const needsStick = !definition.isReadOnly;
    const checkout = needsStick ? checkoutOf(seat.occupant.cwd) : place.checkout;
    this.isGiven = await job.give({ input, agent, member, checkout, needsStick, snapshot: changes?.snapshot });
    return undefined;
  }

  private async checkRest(seat: Seat, lookAgainIn: (ms: number) => void): Promise<Result | undefined> {
    const { job } = this;
    const hasStopped = seat.state === "idle" && (await job.site.room.hasNothingComing(job.step.given!));
    this.restingSince = hasStopped ? (this.restingSince ?? Date.now()) : undefined;
    if (this.restingSince === undefined) return undefined;
    const leftMs = this.restingSince + restMs - Date.now();
    if (leftMs > 0) return void lookAgainIn(leftMs);
    this.restingSince = undefined;
    const { step, board } = job;
    if (step.report) return undefined;
    if (step.isReminded)
      return failure(
        `${seat.name} stopped twice with no report`,
        seat.agent?.publicAnswer || seat.agent?.verdict.detail,
      );
    const notice = { member: step.given!.member, text: reminderFor(board, step), urgency: "wake" } as const;
    await job.runner.record({ type: "reminded", step: step.number }, { notice });
    return undefined;
  }

  private letGo(): void {
    const { assignees, pulse } = this.job.runner;
    if (assignees.get(this.agent) === this.job) assignees.delete(this.agent);
    pulse.beat();
  }
}

/** A review counts only for the files that the reviewer was given. */
async function verdictOf(job: Job, result: Result): Promise<Result & { review?: Reviewing }> {
  const { board, step, site } = job;
  const { snapshot, member, checkout } = step.given!;
  if (!snapshot) return result;
  const [now, commit = null] = await Promise.all([site.turns.snapshot(checkout), commitAt(checkout)]);
  const isApproval = result.outcome === "success";
  if (isApproval && now !== snapshot)
    return failure("the files changed during the review, so its approval does not count");
  const objection = isApproval ? null : result.output.slice(0, handoffTextMax);
  const review = {
    member,
    checkout,
    snapshot,
    commit,
    objection,
    subject: `the work of run ${board.setup.id}`,
    authors: [],
  };
  return { ...result, snapshot, review, summary: oneLine(`${isApproval ? "approves" : "objects"}: ${result.summary}`) };
}

export async function agentStep(job: Job, definition: AgentStep): Promise<Result & { review?: Reviewing }> {
  const body = await job.agreed(filled(definition.prompt, job.board, job.step));
  if (body === undefined) return skipped;
  const ending = job.step.report ? "reported" : await new Assignment(job, definition, body).carryOut();
  if (ending !== "reported") return ending;
  const { summary, failed } = job.step.report!;
  const result = { outcome: failed ? "failure" : "success", summary: oneLine(summary), output: summary } as const;
  return definition.isReview ? verdictOf(job, result) : result;
}
