// Tasks in words, for people and models alike.
import type { Task } from "../../room/work/types.js";
import { oneLine } from "../text.js";

export const defaultBoard = "main";

export const taskRef = (id: number): string => `T${id}`;
export const taskRefs = (ids: readonly number[]): string => ids.map(taskRef).join(", ");

export const isClosed = ({ state }: Pick<Task, "state">): boolean => state === "done" || state === "cancelled";

export function stateWords(task: Task): string {
  if (task.state === "proposed") return `proposed ${tally(task)}`;
  return task.blockedBy.length > 0 && !isClosed(task) ? `blocked by ${taskRefs(task.blockedBy)}` : task.state;
}

export function tally({ votes }: Task): string {
  return `+${votes?.up.length ?? 0} -${votes?.down.length ?? 0}`;
}

export function taskLine(task: Task): string {
  return `${taskRef(task.id)} ${stateWords(task)}: ${oneLine(task.title)}`;
}

/** What someone needs to know to do the task, after its title. */
export function taskBrief({ details, criteria }: Pick<Task, "details" | "criteria">): string[] {
  const accepted = criteria.length > 0 ? ["Done when:", ...criteria.map((each) => `- ${each}`)] : [];
  return [details, ...accepted].filter(Boolean);
}

export function taskText(task: Task): string {
  const { votes, needs, result, thread } = task;
  const facts = [
    task.owner ? `owner ${task.owner}` : "no owner",
    `added by ${task.creator}`,
    `board ${task.board}`,
    needs.length > 0 && `needs ${taskRefs(needs)}`,
    thread !== null && `thread #${thread}`,
  ];
  return [
    taskLine(task),
    facts.filter(Boolean).join(" · "),
    ...taskBrief(task),
    votes?.up.length && `For: ${votes.up.join(", ")}`,
    votes?.down.length && `Against: ${votes.down.join(", ")}`,
    result && `Result: ${result}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A line that tells an agent which command to run. People are not shown it. */
export function isAdviceToAgents(line: string): boolean {
  return /^With command[:,] /.test(line);
}
