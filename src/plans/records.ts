// A stored run as `runs` and `runs show` give it.
import type { StoredRun } from "../room/runs.js";
import { Refusal } from "../shared/refusal.js";
import { askingSteps, boardOf, openSteps } from "./board.js";
import { questionOf, replayOf, whoIn } from "./story.js";

export function overviewOf({ setup, entries }: StoredRun) {
  const board = boardOf(setup, entries, Date.now());
  const { ending, elapsedMs, wait } = board;
  const [asking] = askingSteps(board);
  const open = ending ? [] : openSteps(board);
  const waits = [wait, ...open.map((step) => step.wait)].flatMap((each) => (each && !ending ? each.text : []));
  return {
    id: setup.id,
    plan: setup.plan.name,
    task: setup.task,
    state: ending?.state ?? ("running" as const),
    reason: ending?.reason ?? null,
    startedAt: new Date(entries[0]!.at).toISOString(),
    elapsedMs,
    openSteps: open.map(({ definition }) => definition.name),
    waitsFor: asking ? questionOf(asking) : (waits[0] ?? null),
  };
}

/** With a number, of that step alone. */
export function recordOf({ setup, entries }: StoredRun, only: number | undefined) {
  const board = boardOf(setup, entries, Date.now());
  if (only !== undefined && !board.steps[only - 1])
    throw new Refusal(`Run ${setup.id} has no step ${only}. See: runs show ${setup.id}`);
  const steps = board.steps.map((step) => {
    const { number, definition, attempt, elapsedMs, given, asking, result, turns = [] } = step;
    const input = given?.input ?? asking?.text ?? null;
    const open = { outcome: null, summary: null, output: null };
    return {
      step: number,
      name: definition.name,
      agent: whoIn(step) || null,
      attempt,
      elapsedMs,
      input,
      ...(result ?? open),
      turns,
    };
  });
  const isWanted = (step: unknown): boolean => only === undefined || step === only;
  return {
    ...overviewOf({ setup, entries }),
    // An agent's variables may hold secrets.
    agents: setup.agents.map(({ name, goesBy: [role] }) => ({ name, role })),
    places: setup.places,
    scratch: setup.scratch,
    changes: board.ending?.changes ?? null,
    steps: steps.filter(({ step }) => isWanted(step)),
    entries: entries
      .filter((entry) => isWanted("step" in entry && entry.step))
      .map((entry) => ({ ...entry, at: new Date(entry.at).toISOString() })),
    text: replayOf(board, entries, only),
  };
}
