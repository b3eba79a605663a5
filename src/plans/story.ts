// A run in words: its progress lines, its summary and its replay.
import { durationText } from "../shared/durations.js";
import { roomFlag } from "../shared/places.js";
import { counted, oneLine } from "../shared/text.js";
import { changeText, namedPaths, visible } from "../shared/texts/file-lists.js";
import { type Board, lastRaceIn, lastTestIn, type Step } from "./board.js";
import type { Asking, Changes, Recorded } from "./entries.js";
import { pickedIn, stepsIn } from "./next.js";
import { alteredLines } from "./testing/altered.js";

export const marks = { success: "✓", failure: "✗", skipped: "–" };

export function whoIn({ given, lane }: Step): string {
  return given?.agent ?? lane?.agent ?? "";
}

export function attemptOf({ attempt, definition }: Step): string {
  return definition.attempts ? `${attempt}/${definition.attempts}` : attempt > 1 ? `#${attempt}` : "";
}

function titleOf(step: Step, who = whoIn(step)): string {
  return [step.definition.name, attemptOf(step), who && `(${who})`].filter(Boolean).join(" ");
}

export function questionOf(step: Step): string {
  return step.definition.kind === "ask" ? step.asking!.text : `Go on with ${titleOf(step)}?`;
}

const filesText = ({ files, count }: Changes): string => namedPaths(files.map(changeText), count, 8) || "nothing";

export interface Contender {
  readonly agent: string;
  readonly isSuccess: boolean;
  readonly facts: readonly string[];
  readonly changes: Changes | undefined;
}

/** The agents of the last race, to be shown side by side. */
export function contendersIn(board: Board, asking: Asking): Contender[] {
  return lastRaceIn(board).map((lane) => {
    const { agent, isSuccess } = lane;
    const changes = asking.changes?.find(({ place }) => place.agent === agent);
    const facts = [
      `${isSuccess ? "✓" : "✗"} ${lastTestIn(stepsIn(board, lane))?.summary ?? (isSuccess ? "succeeded" : "failed")}`,
      changes ? `${counted(changes.count, "file")}: ${filesText(changes)}` : "",
      alteredLines(changes?.alteredTests).join(""),
    ];
    return { agent: agent!, isSuccess, facts, changes };
  });
}

/** What the entry adds to the progress, if anything. With a room, it says how to do what is needed of the operator. */
export function linesOf(board: Board, entry: Recorded, room: string | undefined): string[] {
  const { id } = board.setup;
  const step = ("step" in entry && entry.step !== null ? board.steps[entry.step - 1] : undefined)!;
  const flag = room === undefined ? undefined : roomFlag(room);
  const advice = (text: string): string[] => (flag ? [`  ${text} ${flag}`] : []);
  switch (entry.type) {
    case "note":
      return [entry.text];
    case "resumed":
      return [`Run ${id} is resumed.`];
    case "waiting": {
      const { wait } = entry;
      if (!wait) return [];
      if (wait.kind === "other") return [`${titleOf(step)} ${wait.text}`];
      return [
        `! ${wait.kind === "limit" ? "The clock is stopped" : "Needs you"}: ${wait.text}`,
        ...advice("Attach with: agentmux attach"),
      ];
    }
    case "asked": {
      const { asking } = entry;
      const rows = asking.changes ? contendersIn(board, asking) : [];
      return [
        `! Needs you: ${oneLine(questionOf({ ...step, asking }), 1000)}`,
        ...(step.definition.kind === "ask" ? [] : [`  ${oneLine(asking.text)}`]),
        ...rows.map(({ agent, facts }) => `  ${agent}: ${facts.filter(Boolean).join("; ")}`),
        ...(asking.changes ? advice(`Read the diffs with: agentmux runs diff ${id}`) : []),
        ...advice(
          `Answer with: agentmux runs answer ${id} ${asking.choices.map((choice) => choice.split(" ")[0]).join("|")}`,
        ),
        ...advice("Or attach with: agentmux attach"),
      ];
    }
    case "answered":
      return step.definition.kind === "ask" ? [] : [`  You said ${entry.choice}.`];
    case "given": {
      const { agent, input } = entry.given;
      return [`▶ ${titleOf(step, agent)}${agent ? "" : `: ${oneLine(input)}`}`];
    }
    case "reminded":
      return [`  ${whoIn(step)} stopped with no report, and is reminded.`];
    case "ended": {
      const { outcome, summary, tests, alteredTests } = entry.result;
      return [
        `${marks[outcome]} ${titleOf(step)}, ${durationText(step.elapsedMs)}: ${summary}`,
        ...(tests?.failures.slice(0, 5).map(({ name }) => `    ✗ ${name}`) ?? []),
        ...alteredLines(alteredTests).map((line) => `  ${line}`),
      ];
    }
    default:
      return [];
  }
}

export function isResumable({ ending }: Board): boolean {
  return ending !== undefined && ending.state !== "succeeded" && ending.state !== "failed";
}

function workOf(board: Board): Changes[] {
  const picked = pickedIn(board);
  return board.ending?.changes.filter(({ place }) => !picked || place.agent === picked) ?? [];
}

/** The one worktree that an ended run has left work in. */
export function treeToMerge(board: Board): string | undefined {
  const trees = workOf(board).flatMap(({ place, count }) => (count > 0 && place.worktree) || []);
  return trees.length === 1 ? trees[0] : undefined;
}

export function summaryOf(board: Board): string {
  const { setup, ending, steps, elapsedMs } = board;
  const time = durationText(elapsedMs);
  if (!ending) return `Run ${setup.id} has been going for ${time}.`;
  const picked = pickedIn(board);
  const skipped = new Set(
    steps.flatMap(({ result, definition }) => (result?.outcome === "skipped" ? definition.name : [])),
  );
  const racers = setup.places.flatMap(({ agent }) => agent ?? []);
  const tests = lastTestIn(
    steps.filter(({ lane }) => !lane?.agent || lane.agent === picked || !racers.includes(lane.agent)),
  );
  const unpicked = setup.places.flatMap(({ agent, worktree }) =>
    picked && agent && agent !== picked ? worktree! : [],
  );
  const verb = ending.state === "cancelled" ? "was cancelled" : ending.state;
  return [
    `Run ${setup.id} ${verb} after ${time} and ${counted(steps.length, "step")}${ending.state === "succeeded" ? "." : `: ${ending.reason}`}`,
    ...(tests ? [`Tests: ${tests.summary}`] : []),
    ...(skipped.size > 0 ? [`! You skipped: ${[...skipped].join(", ")}`] : []),
    ...workOf(board).flatMap((changes) => {
      const { worktree, cwd, agent } = changes.place;
      return [
        `Changed in ${worktree ?? visible(cwd)}: ${filesText(changes)}`,
        ...alteredLines(changes.alteredTests),
        ...(worktree && changes.count > 0
          ? [`Read it with: runs diff ${setup.id}${agent ? ` ${agent}` : ""}`, `Bring it in with: merge ${worktree}`]
          : []),
      ];
    }),
    ...(unpicked.length > 0 ? [`Not picked, and kept: ${unpicked.join(", ")}. See: worktree list`] : []),
    ...(isResumable(board) ? [`Go on with: runs resume ${setup.id}`] : []),
  ].join("\n");
}

const indented = (text: string): string => text.replace(/^/gm, "    ");

/** With a step's number, its whole input and output. */
export function replayOf(board: Board, entries: readonly Recorded[], only: number | undefined): string {
  const { id, plan, task, scratch } = board.setup;
  const lines = entries.flatMap((entry) => {
    const number = "step" in entry ? entry.step : null;
    if (only !== undefined && number !== only) return [];
    const [first, ...rest] = linesOf(board, entry, undefined);
    const time = new Date(entry.at).toTimeString().slice(0, 8);
    const told =
      first === undefined
        ? []
        : [`${time} ${`${number ?? ""}`.padStart(2)} ${first}`, ...rest.map((line) => `            ${line}`)];
    if (entry.type === "given" && only !== undefined) return [...told, indented(entry.given.input)];
    if (entry.type !== "ended") return told;
    const { output, summary } = entry.result;
    const turns =
      only !== undefined && entry.turns?.length ? [`Turns, for diff and undo: ${entry.turns.join(", ")}`] : [];
    return [...told, ...(only !== undefined && output !== summary ? [indented(output)] : []), ...turns];
  });
  if (only !== undefined) return lines.join("\n");
  const more = `A step's input, output and turns: runs show ${id} --step N`;
  return [
    `Run ${id}, plan ${plan.name}: ${task}`,
    `Scratch folder: ${scratch}`,
    "",
    ...lines,
    "",
    summaryOf(board),
    more,
  ].join("\n");
}
