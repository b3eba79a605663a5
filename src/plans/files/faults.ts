// What makes a graph of well-formed steps unfit to run.
import { quoted, suggestion } from "../../shared/text.js";
import { ends, isPick, isRace, type Plan, type PlanStep, placeholder, placeholders, reachedFrom } from "../plan.js";

export interface Fault {
  readonly step: string;
  readonly key?: string;
  readonly problem: string;
}

type Check = (step: PlanStep, plan: Plan) => Omit<Fault, "step"> | undefined;

const unknownStep: Check = (step, plan) => {
  const names = plan.steps.map(({ name }) => name);
  const edges = [
    ...(["success", "failure"] as const).map((key) => ({ key, to: step[key], known: [...names, ...ends] })),
    ...(step.kind === "fan-out" ? step.lanes.map((to) => ({ key: "fan_out", to, known: names })) : []),
  ];
  const edge = edges.find(({ to, known }) => !known.includes(to));
  return edge && { key: edge.key, problem: `there is no step ${quoted(edge.to)}. ${suggestion(edge.to, edge.known)}` };
};

const unknownPlaceholder: Check = (step, plan) => {
  const known = [...placeholders, ...plan.steps.map(({ name }) => `steps.${name}`)];
  const namesIn = (text: string): string[] => [...text.matchAll(placeholder)].map(([, name]) => name!.toLowerCase());
  if (step.kind === "fan-out") return undefined;
  if (step.kind === "command") {
    if (!namesIn(step.command ?? "").some((name) => known.includes(name))) return undefined;
    const problem = 'no text is put into a command. Use "$AGENTMUX_TASK" or "$AGENTMUX_SCRATCH".';
    return { key: step.isTest ? "test" : "run", problem };
  }
  const [key, text] = step.kind === "ask" ? ["ask", step.question] : ["prompt", step.prompt];
  const name = namesIn(text).find((each) => !known.includes(each));
  return name ? { key, problem: `{{${name}}} stands for nothing. ${suggestion(name, known)}` } : undefined;
};

const badFanOut: Check = (step, plan) => {
  if (step.kind !== "fan-out") return undefined;
  const roles = plan.roles.map(({ name }) => name);
  if (step.each && !roles.includes(step.each))
    return { key: "each", problem: `there is no role ${quoted(step.each)}. ${suggestion(step.each, roles)}` };
  if (step.hasWorktrees && (!step.each || step.lanes.length > 1))
    return { key: "worktrees", problem: "each agent of a role gets one. Name the role with each, and one first step." };
  const inner = reachedFrom(plan, step.lanes).find((each) => each.kind === "fan-out" || isPick(each));
  const problem = `a lane leads to ${inner?.name}, which cannot be in one. End the lane with done or failed.`;
  return inner && { key: "fan_out", problem };
};

const nothingToPick: Check = (step, plan) => {
  if (!isPick(step) || !reachedFrom(plan, [plan.steps[0]!.name], (each) => !isRace(each)).includes(step))
    return undefined;
  return { key: "pick", problem: "it must come after a fan_out with worktrees = true." };
};

/** An agent writes where it was started, so the steps that follow would test other files than it changed. */
const strangerInTree: Check = (step, plan) => {
  if (step.kind !== "agent" || step.isReadOnly) return undefined;
  const afterPicks = reachedFrom(
    plan,
    plan.steps.filter(isPick).map(({ success }) => success),
    (each) => !isRace(each),
  );
  const theirLanes = afterPicks.flatMap((each) => (each.kind === "fan-out" ? each.lanes : []));
  const isAfterPick = afterPicks.includes(step) || reachedFrom(plan, theirLanes).includes(step);
  const race = plan.steps.filter(isRace).find(({ lanes }) => isAfterPick || reachedFrom(plan, lanes).includes(step));
  if (!race || race.each === step.agent) return undefined;
  const problem = `it works in the worktree of a ${race.each}, where no other agent can write. Name that role, or add read_only = true.`;
  return { key: "agent", problem };
};

const unreachable: Check = (step, plan) => {
  const first = plan.steps[0]!.name;
  const main = reachedFrom(plan, [first]);
  const lanes = main.flatMap((each) => (each.kind === "fan-out" ? each.lanes : []));
  if (main.includes(step) || reachedFrom(plan, lanes).includes(step)) return undefined;
  return { problem: `nothing leads here from ${first}, the first step. Add an edge, or remove it.` };
};

/** A cycle ends if any one of its steps has a cap. */
const endless: Check = (step, plan) => {
  const next = reachedFrom(plan, [step.success, step.failure], ({ attempts }) => attempts === undefined);
  return next.includes(step)
    ? { problem: "it is in a cycle with no cap. Give it one, as in attempts = 3." }
    : undefined;
};

export function faultIn(plan: Plan): Fault | undefined {
  for (const check of [
    unknownStep,
    unknownPlaceholder,
    badFanOut,
    unreachable,
    nothingToPick,
    strangerInTree,
    endless,
  ]) {
    for (const step of plan.steps) {
      const fault = check(step, plan);
      if (fault) return { step: step.name, ...fault };
    }
  }
  return undefined;
}
