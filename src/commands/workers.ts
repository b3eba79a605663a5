// Grants, and the workers that a coordinator starts with one.
import * as z from "zod";
import { dayMs, durationMs } from "../shared/durations.js";
import {
  criteriaMax,
  grantDaysMax,
  lineCharsMax,
  taskTextMax,
  workersAtOnceMax,
  workersPerGrantMax,
} from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine, table } from "../shared/text.js";
import { grantText, offerText, stateWords, workersText, workerText } from "../shared/texts/worker-text.js";
import { defineCommand, forAnyone, forOperator } from "./command.js";
import { flag, list, nothing, text, yes } from "./fields.js";

const member = z.string().meta({ description: "The agent that coordinates." });
const worker = z.string().meta({ description: "A worker's name, such as worker-1." });
const isGrantLength = (words: string): boolean => {
  // A bare number would count seconds, which nobody means here.
  return /\D$/.test(words) && (durationMs(words) ?? Infinity) <= grantDaysMax * dayMs;
};

const grant = defineCommand({
  ...forOperator,
  name: "grant",
  summary: "Let an agent start workers, within limits. It replaces that agent's last grant.",
  positional: "<member> <providers...>",
  input: z.strictObject({
    member,
    providers: z.array(z.string()).meta({ description: "The providers that its workers may be." }),
    model: list("PROVIDER=MODEL", "A model that it may choose, the default first. Without any, it cannot choose."),
    repo: text("FOLDER", "The repository that they work on. Default: the agent's own."),
    on: text("NAME", "Run them on this teammate's machine, which must offer it with worker host."),
    at_once: z.int().min(1).max(workersAtOnceMax).default(2).meta({ description: "How many at a time. Default: 2." }),
    total: z.int().min(1).max(workersPerGrantMax).default(10).meta({ description: "How many in all. Default: 10." }),
    for: z.coerce
      .string()
      .refine(isGrantLength, `write it like 30m or 8h, up to ${grantDaysMax * 24}h`)
      .default("8h")
      .meta({ description: "How long it lasts. Default: 8h.", value: "TIME" }),
  }),
  async run({ server, team, room, cwd }, input) {
    const terms = await (await server.workers()).termsOf(team, input, cwd);
    const { member, at_once: atOnce, total } = input;
    return room.giveGrant({ ...terms, member, atOnce, total, forMs: durationMs(input.for)! });
  },
  show: (given) =>
    `${given.member} may start workers: ${grantText(given)}.\nIt learns of this with its next wake, so say what it is to do.`,
});

const revoke = defineCommand({
  ...forOperator,
  name: "grant revoke",
  summary: "End an agent's grant. Its workers go on, unless you stop them too.",
  positional: "<member>",
  input: z.strictObject({ member, stop: flag("Also stop its workers. Their worktrees are kept.") }),
  async run({ server, team, room, caller }, { member, stop = false }) {
    const [name, workers] = [await room.revokeGrant(member), await server.workers()];
    const running = (await workers.list(team, caller.member.id))
      .filter(({ coordinator, pane }) => coordinator === name && pane)
      .map((each) => each.name);
    if (stop) await Promise.all(running.map((each) => workers.stop(team, caller.member.id, each)));
    return { member: name, workers: running, areStopped: stop };
  },
  show({ member, workers, areStopped }) {
    const rest = areStopped
      ? `Stopped ${workersText(workers)}.`
      : `It keeps ${workersText(workers)}: worker stop ends one.`;
    return `${member} may start no more workers.${workers.length > 0 ? ` ${rest}` : ""}`;
  },
});

const grants = defineCommand({
  ...forAnyone,
  name: "grants",
  summary: "List who may start which workers. An agent sees its own grant.",
  input: nothing,
  run: async ({ room, caller }) => ({ grants: await room.grantsFor(caller.member.id) }),
  show: ({ grants }) =>
    table(grants.map((each) => [each.member, grantText(each)])) ||
    "No grant. The operator gives one with: grant NAME PROVIDER",
});

const start = defineCommand({
  ...forAnyone,
  name: "worker start",
  summary: "Start a worker on one assignment, in a worktree of its own. It needs a grant.",
  positional: "<provider> [assignment...]",
  isProse: true,
  input: z.strictObject({
    provider: z.string().meta({ description: "One of the grant's." }),
    assignment: z.string().max(taskTextMax).optional().meta({ description: "All that it needs to know." }),
    criteria: z
      .array(z.string().max(lineCharsMax))
      .max(criteriaMax)
      .optional()
      .meta({ description: "What must hold for it to be done. Give the flag once for each.", value: "TEXT" }),
    task: text("TASK", "Begin the assignment and the criteria with this task's."),
    base: z
      .string()
      .max(lineCharsMax)
      .default("HEAD")
      .meta({ description: "The commit, branch or tag that it starts from. Default: your HEAD.", value: "COMMIT" }),
    model: text("MODEL", "One of the grant's. Default: the first."),
  }),
  run: async ({ server, caller }, input) => (await server.workers()).start(server, caller, input),
  show: ({ name, provider, tree }) =>
    `Started ${name} (${provider}) on ${tree!.branch}, from commit ${tree!.base.slice(0, 8)}, without any uncommitted \
files. Start the others that you need, then end your turn: its report wakes you.`,
});

const workers = defineCommand({
  ...forAnyone,
  name: "workers",
  summary: "List the workers, with their state and unmerged work. An agent sees its own.",
  input: nothing,
  run: async ({ server, team, caller }) => ({ workers: await (await server.workers()).list(team, caller.member.id) }),
  show: ({ workers }) =>
    workers
      .flatMap(({ name, state, provider, coordinator, assignment, report, pane, need, work }) => [
        `${name} ${need && state === "working" ? "waits for the operator" : stateWords[state]} · ${provider} for ${coordinator} · ${work ?? "nothing to merge"}`,
        `  ${oneLine(assignment, 100)}`,
        ...(report && state !== "working" ? [`  Report: ${oneLine(report, 100)}`] : []),
        ...(need && pane !== "exited" ? [`  It ${oneLine(need, 100)}`] : []),
      ])
      .join("\n") || "No workers. See: help worker",
});

const show = defineCommand({
  ...forAnyone,
  name: "worker show",
  summary: "Print a worker's assignment, criteria, worktree and last report.",
  positional: "[worker]",
  input: z.strictObject({ worker: worker.optional().meta({ description: "Default: you." }) }),
  run({ room, caller: { member } }, { worker }) {
    if (worker === undefined && !member.coordinator) throw new Refusal("Name a worker. workers lists them.", true);
    return room.workerNamed({ reader: member.id, name: worker ?? member.name });
  },
  show: workerText,
});

const stop = defineCommand({
  ...forAnyone,
  name: "worker stop",
  summary: "Close a worker's pane, which frees its place. Its worktree is kept. For its coordinator or the operator.",
  positional: "<worker>",
  input: z.strictObject({ worker }),
  run: async ({ server, team, caller }, { worker }) => (await server.workers()).stop(team, caller.member.id, worker),
  show: ({ name }) =>
    `Stopped ${name}. Its worktree is kept for the operator: merge ${name}, or worker discard ${name}`,
});

const discard = defineCommand({
  ...forOperator,
  name: "worker discard",
  summary: "Stop a worker, and remove its worktree and branch. It asks first if that loses work.",
  positional: "<worker>",
  input: z.strictObject({ worker, yes }),
  run: async ({ server, team, ask }, { worker, yes = false }) =>
    (await server.workers()).discardWorker(team, worker, yes, ask),
  show: ({ name, work }) => `Removed ${name} and its worktree${work ? `, with ${work}` : ""}.`,
});

const host = defineCommand({
  ...forOperator,
  name: "worker host",
  summary: "On a joined machine: let the room's coordinators start such workers here. Alone, it lists what is offered.",
  positional: "[providers...]",
  input: z.strictObject({
    providers: z.array(z.string()).optional().meta({ description: "The providers that they may be." }),
    model: list("PROVIDER=MODEL", "A model that may be chosen, the default first. Without any, none may."),
    repo: text("FOLDER", "The repository that they work on. Default: the one that you joined in."),
    at_once: z.int().min(1).max(workersAtOnceMax).default(2).meta({ description: "How many at a time. Default: 2." }),
    stop: flag("Withdraw every offer. Workers that run go on."),
  }),
  run: async ({ server, cwd }, input) => ({ offers: await (await server.workers()).offer(server, input, cwd) }),
  show: ({ offers }) =>
    offers.map((offer) => `The room may start workers here: ${offerText(offer)}.`).join("\n") ||
    "The room can start nothing here.",
});

export const workerCommands = [grant, revoke, grants, start, workers, show, stop, discard, host];
