// A plan's graph as text: each step a box, with its edges below it and its lanes inside it.
import { durationText } from "../../shared/durations.js";
import { counted, oneLine } from "../../shared/text.js";
import { type Plan, type PlanStep, reachedFrom } from "../plan.js";

function deed(step: PlanStep): string {
  switch (step.kind) {
    case "agent":
      return `${step.isReview ? "a review by" : "prompts"} ${step.agent}${step.standIn ? `, or else ${step.standIn}` : ""}`;
    case "command":
      return `runs ${step.isTest ? "the tests" : "a command"}${step.command ? `: ${oneLine(step.command, 60)}` : ""}`;
    case "ask":
      return `asks you${step.picks ? " to pick" : ""}: ${oneLine(step.question, 60)}`;
    case "fan-out": {
      const each = step.each ? ` for each ${step.each}${step.hasWorktrees ? ", in its own worktree" : ""}` : "";
      return `fans out to ${step.lanes.join(", ")}${each}; ${step.join === "all" ? "all" : "one"} must succeed`;
    }
  }
}

function track(plan: Plan, firsts: readonly string[]): string[] {
  const steps = reachedFrom(plan, firsts);
  return steps.flatMap((step, at) => {
    const isBack = (to: string): boolean => steps.slice(0, at + 1).some(({ name }) => name === to);
    const arrow = (to: string): string => `${isBack(to) ? "↺" : "▶"} ${to}`;
    const limits = [step.attempts && counted(step.attempts, "attempt"), step.timeoutMs && durationText(step.timeoutMs)];
    const note = limits.filter(Boolean).join(", ");
    const goesDown = steps[at + 1]?.name === step.success;
    return [
      `● ${step.name}: ${deed(step)}${note && ` (${note})`}`,
      ...(step.kind === "fan-out" ? boxed(track(plan, step.lanes)) : []),
      `├─ failure ─${arrow(step.failure)}`,
      ...(goesDown ? ["▼  success"] : [`╰─ success ─${arrow(step.success)}`, ...(steps[at + 1] ? [""] : [])]),
    ];
  });
}

function boxed(lines: readonly string[]): string[] {
  return ["│  ╭─ each lane", ...lines.map((line) => `│  │ ${line}`.trimEnd()), "│  ╰─ join"];
}

export function drawing(plan: Plan): string {
  const roles = plan.roles.map(({ name, isMany }) => `${name}${isMany ? "..." : ""}`).join(", ");
  const heading = [[plan.name, oneLine(plan.description)].filter(Boolean).join(": "), roles && `Roles: ${roles}`];
  return [...heading.filter(Boolean), "", ...track(plan, [plan.steps[0]!.name])].join("\n");
}
