// What comes next in a run: a pure function of its board. A resumed run asks it just as a fresh one does.
import { durationText } from "../shared/durations.js";
import { counted } from "../shared/text.js";
import { type Board, isSameLane, isStopped, type Step } from "./board.js";
import type { Ending, Entry, Lane, Place, Result } from "./entries.js";
import { type FanOutStep, stepNamed } from "./plan.js";

type Next =
  | { readonly do: "finish"; readonly ending: Ending }
  | { readonly do: "record"; readonly entry: Entry }
  | { readonly do: "prepare" }
  /** These steps are under way. Those that are overdue are to be stopped. */
  | { readonly do: "work"; readonly steps: readonly Step[] };

type TrackEnd = { readonly do: "end"; readonly isSuccess: boolean; readonly reason: string };

const isOver = ({ definition, countedMs }: Step): boolean => countedMs >= (definition.timeoutMs ?? Infinity);

/** The time limit that a step has passed: its own, or its fan-out's. */
export function passedLimitMs(board: Board, step: Step): number | undefined {
  return [step, step.lane && board.steps[step.lane.of - 1]].find((each) => each && isOver(each))?.definition.timeoutMs;
}

/** How long until a time limit is reached, if nothing is recorded meanwhile. */
export function msToNextLimit(board: Board): number {
  const timed = board.steps.filter((step) => !step.result && step.isCounting && !isOver(step));
  const left = timed.map(({ definition, countedMs }) => (definition.timeoutMs ?? Infinity) - countedMs);
  return Math.min(board.isCounting ? board.setup.timeoutMs - board.countedMs : Infinity, ...left);
}

export function agentsCalled({ setup }: Board, name: string): string[] {
  return setup.agents.filter(({ goesBy }) => goesBy.includes(name)).map((agent) => agent.name);
}

export function pickedIn({ steps }: Board): string | undefined {
  return steps.findLast(({ result }) => result?.picked)?.result?.picked;
}

/** A role means the lane's own agent, or the one that was picked, before it means its first. */
export function agentFor(board: Board, { lane }: Step, name: string): string {
  const agents = agentsCalled(board, name);
  return [lane?.agent, pickedIn(board)].find((agent) => agent && agents.includes(agent)) ?? agents[0]!;
}

export function placeFor(board: Board, { lane }: Step): Place {
  const { places } = board.setup;
  const own = (name: string | null | undefined) => places.find(({ agent }) => name && agent === name);
  return own(lane?.agent) ?? own(pickedIn(board)) ?? places[0]!;
}

export function stepsIn({ steps }: Board, lane: Lane | null): Step[] {
  return steps.filter((step) => isSameLane(step.lane, lane));
}

/** The run's own track, or one lane. */
function follow(board: Board, lane: Lane | null): Next | TrackEnd {
  const { plan } = board.setup;
  const steps = stepsIn(board, lane);
  const last = steps.at(-1);
  if (last && !last.result)
    return last.definition.kind === "fan-out" ? fanOut(board, last, last.definition) : { do: "work", steps: [last] };
  const edge = last?.result?.outcome === "failure" ? "failure" : "success";
  const name = last?.definition[edge] ?? lane?.first ?? plan.steps[0]!.name;
  const reason = last ? `${last.definition.name}: ${last.result!.summary}` : "";
  const next = stepNamed(plan, name);
  if (!next) return { do: "end", isSuccess: name === "done", reason };
  if (steps.filter(({ definition }) => definition === next).length >= (next.attempts ?? Infinity))
    return {
      do: "end",
      isSuccess: false,
      reason: `${name} has had its ${counted(next.attempts!, "attempt")}. ${reason}`,
    };
  if (lane && isOver(board.steps[lane.of - 1]!)) return { do: "end", isSuccess: false, reason: "it ran out of time" };
  return { do: "record", entry: { type: "began", step: board.steps.length + 1, name, lane } };
}

function fanOut(board: Board, step: Step, definition: FanOutStep): Next {
  const agents = definition.each ? agentsCalled(board, definition.each) : [null];
  const lanes = agents.flatMap((agent) => definition.lanes.map((first) => ({ of: step.number, first, agent })));
  const nexts = lanes.map((lane) => follow(board, lane));
  const record = nexts.find((next) => next.do === "record");
  if (record) return record;
  const steps = nexts.flatMap((next) => (next.do === "work" ? next.steps : []));
  if (steps.length > 0) return { do: "work", steps };
  const result = joined(board, definition, lanes, nexts as TrackEnd[]);
  return { do: "record", entry: { type: "ended", step: step.number, result } };
}

function joined(
  board: Board,
  { join, hasWorktrees }: FanOutStep,
  lanes: readonly Lane[],
  ends: readonly TrackEnd[],
): Result {
  const resultsIn = (lane: Lane): Result[] => stepsIn(board, lane).map(({ result }) => result!);
  const results = lanes.map((lane, at) => ({ ...lane, isSuccess: ends[at]!.isSuccess }));
  const good = results.filter(({ isSuccess }) => isSuccess);
  const isSuccess = join === "all" ? good.length === lanes.length : good.length > 0;
  const approved = new Set(good.flatMap((lane) => resultsIn(lane).at(-1)?.snapshot ?? []));
  if (isSuccess && approved.size > 1 && !hasWorktrees) {
    const summary = "the files changed between the reviews";
    return { outcome: "failure", summary, output: `The approvals do not count: ${summary}.`, lanes: results };
  }
  const told = results.filter((lane) => lane.isSuccess === isSuccess);
  return {
    outcome: isSuccess ? "success" : "failure",
    summary: `${good.length} of ${lanes.length} succeeded`,
    output: told.map((lane) => `${lane.agent ?? lane.first}: ${resultsIn(lane).at(-1)?.output ?? ""}`).join("\n\n"),
    lanes: results,
  };
}

export function nextIn(board: Board): Next {
  const next = follow(board, null);
  const finish = (state: Ending["state"], reason: string): Next => ({ do: "finish", ending: { state, reason } });
  if (next.do === "end") return finish(next.isSuccess ? "succeeded" : "failed", next.reason);
  const stopped = board.steps.find(isStopped);
  if (stopped) return finish("cancelled", `you stopped it before ${stopped.definition.name}`);
  const { timeoutMs } = board.setup;
  if (board.countedMs >= timeoutMs) return finish("timed out", `its ${durationText(timeoutMs)} are up`);
  return board.isReady ? next : { do: "prepare" };
}
