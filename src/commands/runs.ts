// Runs, and an agent's report.
import * as z from "zod";
import { durationAdvice, durationMs, durationText } from "../shared/durations.js";
import { handoffTextMax, promptCharsMax, taskBytesMax } from "../shared/limits.js";
import { roomFlag } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine, plainText, table } from "../shared/text.js";
import { colouredPatch } from "../shared/texts/patch.js";
import { defineCommand, forAnyone, forOperator, inOperatorsShell, inShell } from "./command.js";
import { flag, list, text, wishes } from "./fields.js";

const isSaid = (words: string): boolean => plainText(words).trim() !== "";
const runNumber = z.int().min(1).meta({ description: "The run's number." });
const runOrLatest = runNumber.optional().meta({ description: "Default: the latest run." });

export const runInput = z.strictObject({
  agents: list("PROVIDER[:NAME]", "They take the plan's roles in order. Default: those that are installed."),
  task: z
    .string()
    .refine(isSaid, "it is empty")
    .refine((task) => Buffer.byteLength(task) <= taskBytesMax, `it is over ${taskBytesMax >> 10} KB, so name a file`)
    .meta({ description: "What is to be done.", value: "TEXT" }),
  plan: z.string().default("fix").meta({ description: "A plan's name, or its file. Default: fix.", value: "PLAN" }),
  dir: text("FOLDER", "Work in this folder, and not in a new worktree."),
  use: list("NAME", "Take an agent that is running, and work in its folder."),
  test: z
    .string()
    .refine(isSaid, "it is empty")
    .optional()
    .meta({ description: "The test command. Default: the project's own.", value: "COMMAND" }),
  timeout: z
    .string()
    .refine((time) => durationMs(time) !== undefined, durationAdvice)
    .default("30m")
    .meta({ description: "Seconds, or such as 45m or 2h. Usage limits do not count. Default: 30m.", value: "TIME" }),
  interactive: flag("Ask before each step: go, skip, edit or stop."),
  model: list("[NAME=]MODEL", "Choose the model of one agent, or of all."),
  args: wishes.args,
  role: wishes.role,
  env: wishes.env,
});
export type RunInput = z.output<typeof runInput>;

export interface Followed {
  readonly room: string;
  readonly id: number;
  readonly state: string;
  readonly summary: string;
}

const followedText = ({ room, id, state, summary }: Followed): string =>
  state === "running" ? `Run ${id} goes on. Follow it with: agentmux runs watch ${id} ${roomFlag(room)}` : summary;
const followedCode = ({ state }: Followed): number => (state === "succeeded" || state === "running" ? 0 : 1);

const run = defineCommand({
  ...inOperatorsShell,
  name: "run",
  summary: "Have agents work through a plan until the tests pass. With no terminal, print its progress and wait.",
  positional: "[agents...]",
  input: runInput.extend({ detach: flag("Start the run and return.") }),
  run: async (local, { detach, ...input }) => (await local.plans()).run(local, input, detach === true),
  show: followedText,
  exitCode: followedCode,
});

const runsStart = defineCommand({
  ...forOperator,
  name: "runs start",
  summary: "Start a run in this room and return. It is run for the console and for keys.",
  positional: "[agents...]",
  input: runInput,
  async run({ server, cwd, ask, isFromScreen = false }, input) {
    const plan = await (await import("../plans/library.js")).planToRun(input.plan, cwd, ask);
    const runs = await server.runs();
    return { id: await server.afterLaunches(() => runs.start(input, plan, cwd, isFromScreen)) };
  },
  show: ({ id }) => `Started run ${id}.`,
});

const runsProgress = defineCommand({
  ...forAnyone,
  name: "runs progress",
  summary: "Wait for what a run does next.",
  input: z.strictObject({ id: runOrLatest, after: z.int().min(0), outlastsEnd: z.boolean().default(false) }),
  isInternal: true,
  run: async ({ server, signal }, input) => (await server.runs()).progress(input, signal),
});

const runsWatch = defineCommand({
  ...inShell,
  name: "runs watch",
  summary: "Print a run's progress until it ends. It exits with 0 only if the plan succeeded.",
  positional: "[id]",
  input: z.strictObject({ id: runOrLatest }),
  run: async (local, { id }) => (await local.plans()).watch(local, id),
  show: followedText,
  exitCode: followedCode,
});

const runs = defineCommand({
  ...forAnyone,
  name: "runs",
  summary: "List the room's runs, the newest first.",
  input: z.strictObject({ limit: z.int().min(1).max(500).default(20).meta({ description: "Default: 20." }) }),
  run: async ({ server }, { limit }) => ({ runs: await (await server.runs()).list(limit) }),
  show: ({ runs }) =>
    table(
      runs.map(({ id, plan, state, openSteps, elapsedMs, task, waitsFor }) => [
        `${id}`,
        oneLine(plan),
        state + (openSteps.length > 0 ? ` ${openSteps.at(-1)}` : ""),
        durationText(elapsedMs),
        oneLine(task, 60) + (waitsFor ? ` (${oneLine(waitsFor, 100)})` : ""),
      ]),
    ) || "There is no run yet. The operator starts one with: agentmux run claude --task TEXT",
});

const runsShow = defineCommand({
  ...forAnyone,
  name: "runs show",
  summary: "Replay a run from its blackboard, or give one step's whole input and output.",
  positional: "[id]",
  input: z.strictObject({ id: runOrLatest, step: z.int().min(1).optional().meta({ description: "A step's number." }) }),
  run: async ({ server }, { id, step }) => (await server.runs()).show(id, step),
  show: ({ text }) => text,
  tell: ({ text }) => text,
});

const runsDiff = defineCommand({
  ...forAnyone,
  name: "runs diff",
  summary: "Show all that a run has changed.",
  positional: "[id] [agent]",
  input: z.strictObject({ id: runOrLatest, agent: text("NAME", "In a race: only this agent's work.") }),
  run: async ({ server }, { id, agent }) => ({ diffs: await (await server.runs()).diffs(id, agent) }),
  show: ({ diffs }) =>
    diffs
      .map(({ agent, patch }) => `${agent ? `# The work of ${agent}\n` : ""}${patch || "# Nothing has changed.\n"}`)
      .join("\n")
      .replace(/\n$/, "") || "No snapshot of this run's files could be taken.",
  coloured: colouredPatch,
});

const runsAnswer = defineCommand({
  ...forOperator,
  name: "runs answer",
  summary: "Answer a run's question: yes or no, an agent's name, or go, skip, edit or stop.",
  positional: "<id> <choice>",
  input: z.strictObject({
    id: runNumber,
    choice: z.string(),
    text: z
      .string()
      .max(promptCharsMax)
      .optional()
      .meta({ description: "With edit, the new prompt or command. Otherwise, words for the next step." }),
  }),
  run: async ({ server }, { id, choice, text }) => (await server.runs()).answer(id, choice, text),
  show: ({ step, choice }) => `${step}: ${choice}`,
});

const runsCancel = defineCommand({
  ...forOperator,
  name: "runs cancel",
  summary: "End a run now. Its work is kept, and it can be resumed.",
  positional: "[id]",
  input: z.strictObject({ id: runOrLatest }),
  run: async ({ server }, { id }) => ({ summary: await (await server.runs()).cancel(id) }),
  show: ({ summary }) => summary,
});

const runsResume = defineCommand({
  ...forOperator,
  name: "runs resume",
  summary: "Go on with a run that was cancelled, stopped or timed out. No finished step is repeated.",
  positional: "[id]",
  input: z.strictObject({ id: runOrLatest }),
  run: async ({ server, isFromScreen = false }, { id }) => ({
    id: await server.afterLaunches(async () => (await server.runs()).resume(id, isFromScreen)),
  }),
  show: ({ id }) => `Run ${id} goes on.`,
});

const report = defineCommand({
  ...forAnyone,
  name: "report",
  summary: "End the step or assignment that you were given, and say how it went.",
  input: z.strictObject({
    summary: z
      .string()
      .max(handoffTextMax)
      .refine(isSaid, "it is empty")
      .meta({ description: "What you did and checked, or what is wrong.", value: "TEXT" }),
    failed: flag("You could not do it or, in a review, you object."),
  }),
  tool: ["summary", "failed"],
  isToolFor: ({ seat, member }) => seat?.onReport !== undefined || member.coordinator !== undefined,
  async run({ room, caller: { seat, member } }, { summary, failed = false }) {
    const report = { summary: plainText(summary).trim(), failed };
    if (seat?.onReport) return { text: await seat.onReport(report) };
    if (!member.coordinator) throw new Refusal("Nothing waits for a report from you. To tell the others, use say.");
    const { coordinator } = await room.reportAsWorker({ member: member.id, ...report });
    return { text: `${coordinator} has your report. End your turn: you are woken if there is more to do.` };
  },
  show: ({ text }) => text,
  tell: ({ text }) => text,
});

export const runCommands = [
  ...[run, runs, runsStart, runsWatch, runsProgress, runsShow, runsDiff],
  ...[runsAnswer, runsCancel, runsResume, report],
];
