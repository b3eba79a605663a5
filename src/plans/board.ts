import type {
  Asking,
  Changes,
  Ending,
  Entry,
  Given,
  Lane,
  LaneResult,
  Recorded,
  Result,
  Setup,
  Wait,
} from "./entries.js";
import { isRace, type PlanStep, stepNamed } from "./plan.js";

interface Clock {
  elapsedMs: number;
  /** What counts against the time limit. */
  countedMs: number;
  isCounting: boolean;
}

export interface Step extends Clock {
  readonly number: number;
  readonly definition: PlanStep;
  readonly lane: Lane | null;
  readonly attempt: number;
  wait: Wait | null;
  asking?: Asking;
  answer?: { readonly choice: string; readonly text?: string | undefined };
  given?: Given;
  isReminded?: boolean;
  report?: { readonly summary: string; readonly failed: boolean };
  result?: Result;
  turns?: readonly number[] | undefined;
}

export interface Board extends Clock {
  readonly setup: Setup;
  readonly steps: Step[];
  /** By checkout, once it is set up: the snapshot that the run's work starts from. */
  readonly bases: Map<string, string | null>;
  /** Its agents are at their prompts. */
  isReady: boolean;
  wait: Wait | null;
  ending?: (Ending & { readonly changes: readonly Changes[] }) | undefined;
}

export function isSameLane(a: Lane | null, b: Lane | null): boolean {
  return a?.of === b?.of && a?.first === b?.first && a?.agent === b?.agent;
}

export function openSteps({ steps }: Board): Step[] {
  return steps.filter(({ result }) => !result);
}

/** The last test step that has ended: its verdict stands, whatever an earlier one counted. */
export function lastTestIn(steps: readonly Step[]): Result | undefined {
  return steps.findLast(({ definition, result }) => result && definition.kind === "command" && definition.isTest)
    ?.result;
}

export function lastRaceIn({ steps }: Board): readonly LaneResult[] {
  return steps.findLast(({ definition, result }) => result && isRace(definition))?.result?.lanes ?? [];
}

/** In an interactive run, the operator has said stop before it. */
export function isStopped({ answer, definition }: Step): boolean {
  return answer?.choice === "stop" && definition.kind !== "ask";
}

/** Those that wait for the operator's answer, the oldest first. */
export function askingSteps(board: Board): Step[] {
  return board.ending ? [] : openSteps(board).filter(({ asking, answer }) => asking && !answer);
}

const newClock = (): Clock => ({ elapsedMs: 0, countedMs: 0, isCounting: false });

/** No clock runs while all that it times waits out a usage limit. A step's starts when it has its input. */
function setClocks(board: Board): void {
  const open = openSteps(board);
  const working = open.filter(({ definition }) => definition.kind !== "fan-out");
  const isLimited = working.length > 0 && working.every(({ wait }) => wait?.kind === "limit");
  board.isCounting = !board.ending && !isLimited;
  for (const step of open) {
    const { kind } = step.definition;
    const isUnderWay = kind === "fan-out" || kind === "ask" || step.given !== undefined;
    step.isCounting = board.isCounting && isUnderWay && step.wait?.kind !== "limit";
  }
}

function pass(board: Board, ms: number): void {
  for (const clock of board.ending ? [] : [board, ...openSteps(board)]) {
    clock.elapsedMs += ms;
    if (clock.isCounting) clock.countedMs += ms;
  }
}

function apply(board: Board, entry: Entry): void {
  const step = "step" in entry && entry.step !== null ? board.steps[entry.step - 1] : undefined;
  switch (entry.type) {
    case "resumed":
      // Whoever resumes a run that had ended gives it its time anew.
      if (board.ending) for (const clock of [board, ...openSteps(board)]) clock.countedMs = 0;
      Object.assign(board, { ending: undefined, isReady: false, wait: null });
      for (const open of openSteps(board)) {
        open.wait = null;
        if (isStopped(open)) open.asking = open.answer = undefined;
      }
      break;
    case "ready":
      Object.assign(board, { isReady: true, wait: null });
      break;
    case "prepared":
      board.bases.set(entry.checkout, entry.snapshot);
      break;
    case "waiting":
      (step ?? board).wait = entry.wait;
      break;
    case "began": {
      const { name, lane } = entry;
      const earlier = board.steps.filter((each) => each.definition.name === name && isSameLane(each.lane, lane));
      const definition = stepNamed(board.setup.plan, name)!;
      board.steps.push({
        ...newClock(),
        number: entry.step,
        definition,
        lane,
        attempt: earlier.length + 1,
        wait: null,
      });
      break;
    }
    case "asked":
      step!.asking = entry.asking;
      break;
    case "answered":
      step!.answer = { choice: entry.choice, text: entry.text };
      break;
    case "given":
      Object.assign(step!, { given: entry.given, isReminded: false });
      break;
    case "reminded":
      step!.isReminded = true;
      break;
    case "reported":
      step!.report = { summary: entry.summary, failed: entry.failed };
      break;
    case "ended":
      Object.assign(step!, { result: entry.result, turns: entry.turns, wait: null });
      break;
    case "finished":
      board.ending = { state: entry.state, reason: entry.reason, changes: entry.changes };
      break;
  }
}

/** The time before a `resumed` entry is time with no server, and passes on no clock. */
export function boardOf(setup: Setup, entries: readonly Recorded[], now: number): Board {
  const board: Board = { ...newClock(), setup, steps: [], bases: new Map(), isReady: false, wait: null };
  let last = entries[0]?.at ?? now;
  setClocks(board);
  for (const entry of entries) {
    if (entry.type !== "resumed") pass(board, Math.max(0, entry.at - last));
    last = entry.at;
    apply(board, entry);
    setClocks(board);
  }
  pass(board, Math.max(0, now - last));
  return board;
}
