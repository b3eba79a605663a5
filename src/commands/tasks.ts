import * as z from "zod";
import type { Task } from "../room/work/types.js";
import { criteriaMax, historyPageMax, lineCharsMax, taskNeedsMax, taskTextMax } from "../shared/limits.js";
import { clockTime, oneLine, table } from "../shared/text.js";
import { stateWords, taskLine, taskRef, taskText } from "../shared/texts/task-text.js";
import { atTerminal, defineCommand, forAnyone } from "./command.js";
import { flag, nothing, text } from "./fields.js";
import { send, sendingFields, sentText } from "./sending.js";

const states = ["todo", "doing", "review", "done", "cancelled"] as const;
/** The end of a task's thread, which `task show` gives. */
const shownMessages = 10;

/** A typed tool's caller may give an id as a number. */
const id = z.preprocess((value) => (typeof value === "number" ? `${value}` : value), z.string());
const task = id.meta({ description: "Its id, such as T3." });
const title = z.string().max(lineCharsMax);
const prose = (description: string) => z.string().max(taskTextMax).optional().meta({ description, value: "TEXT" });
const ids = (description: string) => z.array(id).max(taskNeedsMax).optional().meta({ description, value: "TASK" });
const contents = {
  details: prose("What is to be done, at length."),
  criteria: z
    .array(z.string().max(lineCharsMax))
    .max(criteriaMax)
    .optional()
    .meta({ description: "What must hold for it to be done. Give the flag once for each.", value: "TEXT" }),
  needs: ids("It cannot start until this task is done. Give several as T1,T2."),
  board: text("NAME", "The board that it is on. A new name starts a board. Default: main."),
};
const withOwner = (task: Task): string => `${taskLine(task)}${task.owner ? ` (${task.owner})` : ""}`;

const tasks = defineCommand({
  ...forAnyone,
  name: "tasks",
  summary: "List the open tasks.",
  input: z.strictObject({
    board: text("NAME", "Only those on this board."),
    owner: text("NAME", "Only this member's."),
    mine: flag("Only your own."),
    state: z
      .enum(["open", "ready", "blocked", "proposed", ...states, "all"])
      .optional()
      .meta({ description: "Default: open." }),
    limit: z.int().min(1).max(historyPageMax).default(50).meta({ description: "Default: 50." }),
    cursor: id.optional().meta({ description: "The `next` of the page before.", value: "CURSOR" }),
  }),
  async run({ room, caller }, { mine, ...query }) {
    return room.listTasks({ ...query, ownerId: mine ? caller.member.id : undefined });
  },
  show: listing,
  tell: listing,
});

function listing({ tasks, next }: { tasks: readonly Task[]; next: string | null }): string {
  const hasBoards = tasks.some(({ board }) => board !== tasks[0]!.board);
  const rows = tasks.map((each) => [
    taskRef(each.id),
    ...(hasBoards ? [each.board] : []),
    stateWords(each),
    each.owner ?? "-",
    oneLine(each.title),
  ]);
  return (table(rows) || "No tasks.") + (next ? `\nMore: add --cursor ${next}` : "");
}

const add = defineCommand({
  ...forAnyone,
  name: "task add",
  summary: "Put a task on a board. Giving it an owner wakes that member.",
  positional: "<title...>",
  isProse: true,
  input: z.strictObject({ title, owner: text("NAME", "Who should do it."), ...contents }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.addTask({ actor: caller.member.id, ...input }),
  show: (task) => `Added ${withOwner(task)}`,
});

const propose = defineCommand({
  ...forAnyone,
  name: "task propose",
  summary: "Put a task up for a vote. Nobody can claim it until it is accepted.",
  positional: "<title...>",
  isProse: true,
  input: z.strictObject({ title, ...contents }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.addTask({ actor: caller.member.id, ...input, isProposal: true }),
  show: taskLine,
});

const vote = defineCommand({
  ...forAnyone,
  name: "task vote",
  summary: "Vote on a proposal, or change your vote.",
  positional: "<task> <vote>",
  input: z.strictObject({ task, vote: z.enum(["up", "down", "none"]), reason: prose("Why.") }),
  run: ({ room, caller }, input) => room.voteOnTask({ actor: caller.member.id, ...input }),
  show: taskLine,
});

const show = defineCommand({
  ...forAnyone,
  name: "task show",
  summary: "Print a task with its criteria, its result and the end of its thread.",
  positional: "<task>",
  input: z.strictObject({ task }),
  async run({ room, caller }, input) {
    const task = await room.taskNamed(input.task);
    const query = { reader: caller.member.id, thread: task.thread ?? undefined, limit: shownMessages };
    const { messages } = task.thread === null ? { messages: [] } : await room.history(query);
    return {
      ...task,
      messages: messages.toReversed().map(({ id, at, from, kind, text }) => ({ id, at, from, kind, text })),
    };
  },
  show: ({ messages, ...task }) =>
    [
      `${taskText(task)}\n`,
      ...messages.map(({ id, at, from, kind, text }) => {
        const words = kind === "task" ? text.replace(`: ${task.title}`, "").split("\n", 2).join(": ") : text;
        return `#${id} ${clockTime(at)} ${from}: ${oneLine(words, 500)}`;
      }),
    ].join("\n"),
});

const claim = defineCommand({
  ...forAnyone,
  name: "task claim",
  summary: "Take a task and start on it. Of several who try, one gets it.",
  positional: "[task]",
  input: z.strictObject({
    task: id.optional().meta({ description: "Default: the oldest that can start, your own first." }),
    board: text("NAME", "With no task named: look on this board only."),
  }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.claimTask({ actor: caller.member.id, ...input }),
  show: taskText,
});

const assign = defineCommand({
  ...forAnyone,
  name: "task assign",
  summary: "Give a task to a member, who is woken as soon as it can start.",
  positional: "<task> <owner>",
  input: z.strictObject({ task, owner: z.string() }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.assignTask({ actor: caller.member.id, ...input }),
  show: withOwner,
});

const release = defineCommand({
  ...forAnyone,
  name: "task release",
  summary: "Put a task back on its board, with no owner.",
  positional: "<task>",
  input: z.strictObject({ task }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.assignTask({ actor: caller.member.id, ...input }),
  show: withOwner,
});

const done = defineCommand({
  ...forAnyone,
  name: "task done",
  summary: "Finish a task. Its creator and the owners of the tasks that waited for it are woken.",
  positional: "<task>",
  input: z.strictObject({
    task,
    result: prose("What came of it, and what you checked. Only the operator may leave it out."),
  }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.moveTask({ actor: caller.member.id, ...input, state: "done" }),
  show: withOwner,
});

const move = defineCommand({
  ...forAnyone,
  name: "task move",
  summary: "Move a task to another state: to review, back to work, or cancelled. Moving a proposal to todo accepts it.",
  positional: "<task> <state>",
  input: z.strictObject({ task, state: z.enum(states), result: prose("What came of it, or why it moves.") }),
  isRepeatable: true,
  run: ({ room, caller }, input) => room.moveTask({ actor: caller.member.id, ...input }),
  show: withOwner,
});

const edit = defineCommand({
  ...forAnyone,
  name: "task edit",
  summary: "Change a task's words, board or dependencies. New criteria replace the old.",
  positional: "<task>",
  input: z.strictObject({
    task,
    title: title.optional().meta({ description: "A new title.", value: "TEXT" }),
    ...contents,
    drop_needs: ids("It no longer depends on this task."),
  }),
  isRepeatable: true,
  run: ({ room, caller }, { drop_needs: dropNeeds, ...input }) =>
    room.editTask({ actor: caller.member.id, dropNeeds, ...input }),
  show: withOwner,
});

const comment = defineCommand({
  ...forAnyone,
  name: "task comment",
  summary: "Write in a task's thread. That wakes those who follow it.",
  positional: "<task> <text...>",
  isProse: true,
  input: z.strictObject({ task, ...sendingFields }),
  isRepeatable: true,
  async run(context, { task, ...saying }) {
    const { thread } = await context.room.taskNamed(task);
    return send(context, { ...saying, replyTo: thread ?? undefined });
  },
  show: sentText,
});

const boards = defineCommand({
  ...forAnyone,
  name: "boards",
  summary: "List the task boards, and how many tasks each has in each state.",
  input: nothing,
  run: async ({ room }) => ({ boards: await room.boards() }),
  show: ({ boards }) =>
    table(
      boards.map(({ name, counts }) => [
        name,
        (["proposed", ...states] as const)
          .flatMap((state) => (counts[state] ? `${counts[state]} ${state}` : []))
          .join(", "),
      ]),
    ) || "No boards yet. Start one with: task add TITLE",
});

const board = defineCommand({
  ...atTerminal,
  name: "board",
  summary: "Show a task board in columns, and work on it with keys.",
  positional: "[board]",
  input: z.strictObject({ board: z.string().optional() }),
  run: ({ ui }, { board }) => ui.workViews.board(board),
});

export const taskCommands = [
  tasks,
  add,
  show,
  claim,
  assign,
  release,
  done,
  move,
  edit,
  comment,
  propose,
  vote,
  boards,
  board,
];
