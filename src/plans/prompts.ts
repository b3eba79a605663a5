// What agents and the operator are told. Text from the task or from a step goes only here, and never into a command.

import { messageBytesMax, stepOutputCharsMax } from "../shared/limits.js";
import { changeText, namedPaths } from "../shared/texts/file-lists.js";
import type { Board, Step } from "./board.js";
import type { Changes } from "./entries.js";
import { placeFor, stepsIn } from "./next.js";
import { type AgentStep, placeholder } from "./plan.js";
import { alteredLines } from "./testing/altered.js";

const cutMark = "\n[cut short]";

/** A step's output is a program's or a peer's words, so it is set apart from the operator's. */
function quotation(text: string): string {
  return (text.length > stepOutputCharsMax ? text.slice(0, stepOutputCharsMax) + cutMark : text).replace(/^/gm, "> ");
}

function feedbackFor(board: Board, step: Step): string {
  const before = (each: Step | undefined): Step | undefined =>
    each && stepsIn(board, each.lane).findLast(({ number }) => number < each.number);
  const last = before(step) ?? (step.lane ? before(board.steps[step.lane.of - 1]) : undefined);
  if (last?.result?.outcome !== "failure") return "";
  return `The step before this one, ${last.definition.name}, failed. Put right what it found:\n${quotation(last.result.output)}`;
}

/** One pass, so that nothing in the task or in an output is taken for a placeholder. */
export function filled(template: string, board: Board, step: Step): string {
  const { task, scratch } = board.setup;
  const outputOf = (name: string): string => {
    const isIt = ({ definition, result }: Step): boolean => `steps.${definition.name}` === name && result !== undefined;
    const last = stepsIn(board, step.lane).findLast(isIt) ?? board.steps.findLast(isIt);
    return last ? quotation(last.result!.output) : "";
  };
  const facts: Record<string, string> = { task, scratch, feedback: feedbackFor(board, step) };
  return template
    .replace(placeholder, (_, name: string) => facts[name.toLowerCase()] ?? outputOf(name.toLowerCase()))
    .trim();
}

function reviewNote(run: number, changes: Changes | undefined, isPlain: boolean): string {
  if (!changes) return "Change no file.";
  const { base, snapshot, files, count, alteredTests, place } = changes;
  const how = isPlain
    ? `runs diff ${run}, in the command tool`
    : `git diff ${base.slice(0, 12)} ${snapshot.slice(0, 12)}`;
  return [
    `The work is snapshot ${snapshot.slice(0, 12)} of ${place.checkout}. Read it with: ${how}`,
    `Changed: ${namedPaths(files.map(changeText), count) || "nothing"}`,
    ...alteredLines(alteredTests),
    "Change no file there: that would void the review.",
  ].join("\n");
}

const fallback = 'If you have no report tool, run report --summary "…" [--failed] with the command tool.';

export function promptFor(
  board: Board,
  step: Step,
  body: string,
  changes: Changes | undefined,
  isPlain: boolean,
): string {
  const { id, scratch } = board.setup;
  const { name, attempts, isReview, isReadOnly } = step.definition as AgentStep;
  const attempt = step.attempt > 1 ? ` (attempt ${step.attempt}${attempts ? ` of ${attempts}` : ""})` : "";
  const again = step.given ? " It was begun before and cut short, so look at what is there already." : "";
  const ending = isReview
    ? "End by calling report: with a summary to approve, or with failed = true and your objections as the summary."
    : `End by calling report with a summary, and failed = true if you could not do it. ${isReadOnly ? `The work is in ${placeFor(board, step).cwd}. Change no file.` : "You hold the stick until then. Do not pass it."}`;
  const frame = (text: string): string =>
    [
      `The operator started run ${id}, and its step "${name}"${attempt} is yours.${again}`,
      text,
      ...(isReview ? [reviewNote(id, changes, isPlain)] : []),
      `${ending} ${fallback} There, runs show ${id} gives the earlier steps. Scratch files go in ${scratch}`,
    ].join("\n\n");
  const bytesFree = messageBytesMax - Buffer.byteLength(frame(cutMark));
  return frame(
    Buffer.byteLength(body) > bytesFree ? Buffer.from(body).toString("utf8", 0, bytesFree - 3) + cutMark : body,
  );
}

export function reminderFor({ setup }: Board, { definition }: Step): string {
  return `Run ${setup.id} waits for your report on its step "${definition.name}". Finish the step, then call report. If you stop again without it, the step fails. ${fallback}`;
}
