// From a plan's TOML to a plan that can run, or to a refusal with the file and the line.
import { basename } from "node:path";
import * as z from "zod";
import { parseToml, type TextFile } from "../../settings/toml.js";
import { durationAdvice, durationMs } from "../../shared/durations.js";
import { commandStepMsDefault, planStepsMax, promptCharsMax, stepAttemptsMax } from "../../shared/limits.js";
import { namePattern } from "../../shared/names.js";
import { ends, type Plan, type PlanStep } from "../plan.js";
import { faultIn } from "./faults.js";

const word = z.string().trim().toLowerCase().min(1);
const roleOrAgent = word.regex(namePattern, "it must be the name of a role or an agent");
const text = z.string().trim().min(1).max(promptCharsMax);

const writtenStep = z.strictObject({
  success: word.default("done"),
  failure: word.default("failed"),
  attempts: z.int().min(1).max(stepAttemptsMax).optional(),
  timeout: z.union([z.string(), z.number()]).optional(),
  agent: roleOrAgent.optional(),
  prompt: text.optional(),
  stand_in: word.optional(),
  review: z.boolean().optional(),
  read_only: z.boolean().optional(),
  run: text.optional(),
  test: z.union([z.literal(true), text]).optional(),
  junit: text.optional(),
  ask: text.optional(),
  pick: z.boolean().optional(),
  fan_out: z.array(word).min(1).optional(),
  each: word.optional(),
  worktrees: z.boolean().optional(),
  join: z.enum(["all", "any"]).optional(),
});
type WrittenStep = z.output<typeof writtenStep>;

const writtenPlan = z.strictObject({
  description: z.string().default(""),
  roles: z.array(word).default([]),
  steps: z.record(z.string(), writtenStep).default({}),
});

/** The key that says what a step does, and the keys that go with it. */
const kinds: Readonly<Record<string, readonly string[]>> = {
  agent: ["prompt", "stand_in", "review", "read_only"],
  run: [],
  test: ["junit"],
  ask: ["pick"],
  fan_out: ["each", "worktrees", "join"],
};

const wellFormed = /^[a-z][\w-]{0,31}$/;
const nameAdvice = "a name has up to 32 letters, digits, - and _, and starts with a letter.";

type Refuse = (key: string | undefined, problem: string) => Error;

function checkKeys(written: WrittenStep, refuse: Refuse): void {
  const keys = Object.keys(written);
  const [kind, second] = keys.filter((key) => key in kinds);
  if (!kind) throw refuse(undefined, `it does nothing. Give it one of ${Object.keys(kinds).join(", ")}.`);
  if (second) throw refuse(second, `a step does one thing, and this has ${kind} already. Make it a step of its own.`);
  for (const [owner, owned] of Object.entries(kinds)) {
    const stray = owner !== kind && keys.find((key) => owned.includes(key));
    if (stray) throw refuse(stray, `it belongs to a step with ${owner}. Remove it.`);
  }
}

function stepOf(name: string, written: WrittenStep, refuse: Refuse): PlanStep {
  if (!wellFormed.test(name)) throw refuse(undefined, nameAdvice);
  if (ends.includes(name)) throw refuse(undefined, `${name} is where a plan ends. Give the step another name.`);
  checkKeys(written, refuse);
  const { success, failure, attempts, timeout, agent, prompt, ask, fan_out, run, test } = written;
  const timeoutMs = timeout === undefined ? undefined : durationMs(timeout);
  if (timeout !== undefined && !timeoutMs) throw refuse("timeout", `${durationAdvice}.`);
  const common = { name, success, failure, attempts, timeoutMs };
  if (agent) {
    if (!prompt) throw refuse("agent", "it needs a prompt. Add one.");
    const { stand_in: standIn, review: isReview = false, read_only = false } = written;
    return { ...common, kind: "agent", agent, prompt, standIn, isReview, isReadOnly: isReview || read_only };
  }
  if (ask) return { ...common, kind: "ask", question: ask, picks: written.pick === true };
  if (fan_out) {
    const { each, worktrees: hasWorktrees = false, join = "all" } = written;
    return { ...common, kind: "fan-out", lanes: [...new Set(fan_out)], each, hasWorktrees, join };
  }
  return {
    ...common,
    kind: "command",
    command: run ?? (test === true ? null : test!),
    isTest: test !== undefined,
    junit: written.junit,
    timeoutMs: timeoutMs ?? commandStepMsDefault,
  };
}

export function parsePlan(file: TextFile): Plan {
  const { value, refusal } = parseToml(file, writtenPlan);
  const spellings = Object.keys(value.steps);
  if (spellings.length === 0 || spellings.length > planStepsMax)
    throw refusal(["steps"], `a plan has 1 to ${planStepsMax} steps, each under [steps.NAME].`);
  const names = spellings.map((spelling) => spelling.toLowerCase());
  const steps = spellings.map((spelling, at) => {
    const refuse: Refuse = (key, problem) => refusal(["steps", spelling, ...(key ? [key] : [])], problem);
    if (names.indexOf(names[at]!) < at) throw refuse(undefined, "another step has this name. Rename one.");
    return stepOf(names[at]!, value.steps[spelling]!, refuse);
  });
  const roles = value.roles.map((role) => ({ name: role.replace(/\.\.\.$/, ""), isMany: role.endsWith("...") }));
  for (const [at, { name, isMany }] of roles.entries()) {
    if (!wellFormed.test(name)) throw refusal(["roles"], nameAdvice);
    if (roles.findIndex((role) => role.name === name) < at) throw refusal(["roles"], `${name} is there twice.`);
    if (isMany && at < roles.length - 1) throw refusal(["roles"], "only the last role can end in three dots.");
  }
  const plan = { name: basename(file.path).replace(/\.toml$/i, ""), description: value.description, roles, steps };
  const fault = faultIn(plan);
  if (!fault) return plan;
  throw refusal(["steps", spellings[names.indexOf(fault.step)]!, ...(fault.key ? [fault.key] : [])], fault.problem);
}
