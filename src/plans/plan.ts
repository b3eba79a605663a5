// A plan: steps, and the edges between them. A run keeps its own copy, as plain data.

/** Where an edge may lead besides a step. In a lane of a fan-out they end the lane, and elsewhere the run. */
export const ends = ["done", "failed"];

interface Common {
  readonly name: string;
  readonly success: string;
  readonly failure: string;
  /** How often it may begin in one run, or in one lane. */
  readonly attempts?: number | undefined;
  readonly timeoutMs?: number | undefined;
}

export interface AgentStep extends Common {
  readonly kind: "agent";
  /** These two are each a role or an agent's name. */
  readonly agent: string;
  readonly standIn?: string | undefined;
  readonly prompt: string;
  readonly isReview: boolean;
  /** It does without the stick, so several can run in one checkout. */
  readonly isReadOnly: boolean;
}

export interface CommandStep extends Common {
  readonly kind: "command";
  /** Null for the run's test command. */
  readonly command: string | null;
  readonly isTest: boolean;
  readonly junit?: string | undefined;
}

export interface AskStep extends Common {
  readonly kind: "ask";
  readonly question: string;
  /** The answer is one of the agents that worked in worktrees of their own. */
  readonly picks: boolean;
}

export interface FanOutStep extends Common {
  readonly kind: "fan-out";
  /** The first step of each lane. */
  readonly lanes: readonly string[];
  /** A role. Each of its agents gets those lanes. */
  readonly each?: string | undefined;
  readonly hasWorktrees: boolean;
  readonly join: "all" | "any";
}

export type PlanStep = AgentStep | CommandStep | AskStep | FanOutStep;

interface Role {
  readonly name: string;
  /** It takes all the agents that are left. */
  readonly isMany: boolean;
}

export interface Plan {
  readonly name: string;
  readonly description: string;
  readonly roles: readonly Role[];
  /** The run starts at the first. */
  readonly steps: readonly PlanStep[];
}

export const isRace = (step: PlanStep): step is FanOutStep & { each: string } =>
  step.kind === "fan-out" && step.hasWorktrees;
export const isPick = (step: PlanStep): boolean => step.kind === "ask" && step.picks;

/** Undefined for an end. */
export function stepNamed(plan: Plan, name: string): PlanStep | undefined {
  return plan.steps.find((step) => step.name === name);
}

/** The steps that edges lead to from these, themselves included. It enters no lane, and no step that `isOpen` refuses. */
export function reachedFrom(plan: Plan, names: readonly string[], isOpen = (_: PlanStep) => true): PlanStep[] {
  const reached = new Set(names);
  for (const name of reached) {
    const step = stepNamed(plan, name);
    if (step && isOpen(step)) reached.add(step.success).add(step.failure);
  }
  return plan.steps.filter((step) => reached.has(step.name) && isOpen(step));
}

export const placeholder = /\{\{\s*([\w.-]+)\s*\}\}/g;

/** What a prompt or a question may name, besides `steps.NAME`. */
export const placeholders = ["task", "feedback", "scratch"];
