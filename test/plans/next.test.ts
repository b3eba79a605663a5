// The state machine alone, on a clock of the test's own.
import fc from "fast-check";
import { expect, test } from "vitest";
import { boardOf } from "../../src/plans/board.js";
import { builtInPlans } from "../../src/plans/files/built-in.js";
import { parsePlan } from "../../src/plans/files/plan-file.js";
import { msToNextLimit, nextIn, passedLimitMs } from "../../src/plans/next.js";

const minute = 60_000;

class DryRun {
  now = 0;
  readonly entries = [];
  readonly setup;

  constructor(text, roles = ["author"]) {
    const agents = roles.map((role, at) => ({ name: `agent${at}`, goesBy: [role] }));
    this.setup = { plan: parsePlan({ path: "p.toml", text }), agents, timeoutMs: 30 * minute };
    this.add({ type: "ready" });
  }

  get board() {
    return boardOf(this.setup, this.entries, this.now);
  }

  add(...entries) {
    this.entries.push(...entries.map((entry) => ({ ...entry, at: this.now })));
  }

  /** Records what needs no work, and returns what comes after that. */
  next() {
    for (let next = nextIn(this.board); ; next = nextIn(this.board)) {
      if (next.do !== "record") return next;
      this.add(next.entry);
    }
  }

  end(step, isSuccess, more = {}) {
    const result = { outcome: isSuccess ? "success" : "failure", summary: "so", output: "so", ...more };
    this.add({ type: "ended", step: step.number, result });
  }
}

const casts = { fix: ["author"], review: ["author", "reviewer", "reviewer"], race: ["racer", "racer", "racer"] };

test.each(Object.keys(casts))("%s ends within its caps, and the same with crashes as without", (name) => {
  const play = (moves, hasCrashes) => {
    const run = new DryRun(builtInPlans[name], casts[name]);
    for (const [isSuccess, lane, crashes] of moves) {
      if (crashes && hasCrashes) {
        run.now += 600 * minute;
        run.add({ type: "resumed" }, { type: "ready" });
      }
      const next = run.next();
      if (next.do === "finish") return { ...next.ending, steps: run.board.steps };
      run.end(next.steps[lane % next.steps.length], isSuccess);
    }
    throw new Error("The run did not end.");
  };
  const moves = fc.array(fc.tuple(fc.boolean(), fc.nat(2), fc.boolean()), { minLength: 30, maxLength: 30 });
  fc.assert(
    fc.property(moves, (each) => {
      const { state, steps } = play(each, true);
      expect(play(each, false)).toMatchObject({ state, steps });
      for (const { attempt, definition } of steps) expect(attempt).toBeLessThanOrEqual(definition.attempts ?? 8);
      const hasPassed = steps.some(({ definition, result }) => definition.isTest && result.outcome === "success");
      if (state === "succeeded") expect(hasPassed).toBe(true);
    }),
    { seed: 8, numRuns: 50 },
  );
});

test("a run that has used its attempts fails with the last cause", () => {
  const run = new DryRun(builtInPlans.fix);
  for (let step = 0; step < 10; step++) run.end(run.next().steps[0], step % 2 === 0);
  expect(run.next().ending).toEqual({ state: "failed", reason: "implement has had its 5 attempts. test: so" });
});

test("approvals of different snapshots send the work back", () => {
  const run = new DryRun(builtInPlans.review, casts.review);
  const review = (...snapshots) => {
    for (const _ of ["implement", "test"]) run.end(run.next().steps[0], true);
    for (const [at, step] of run.next().steps.entries()) run.end(step, true, { snapshot: snapshots[at] });
    return run.next();
  };
  expect(review("a", "b").steps).toMatchObject([{ definition: { name: "implement" }, attempt: 2 }]);
  expect(review("b", "b").ending.state).toBe("succeeded");
});

test("no clock runs during a usage limit or without a server, and a resumed run has its time anew", () => {
  const run = new DryRun('[steps.a]\nagent = "author"\nprompt = "x"\ntimeout = "20m"');
  run.next();
  run.add({ type: "given", step: 1, given: {} });
  run.now += 15 * minute;
  run.add({ type: "waiting", step: 1, wait: { kind: "limit", text: "" } });
  run.now += 300 * minute;
  expect(msToNextLimit(run.board)).toBe(Infinity);
  run.add({ type: "waiting", step: 1, wait: { kind: "operator", text: "" } });
  run.now += 900 * minute;
  run.add({ type: "resumed" }, { type: "ready" });
  expect(msToNextLimit(run.board)).toBe(5 * minute);
  run.now += 5 * minute;
  expect(passedLimitMs(run.board, run.next().steps[0])).toBe(20 * minute);
  run.now += 10 * minute;
  expect(run.next().ending.state).toBe("timed out");
  run.add({ type: "finished", ...run.next().ending }, { type: "resumed" }, { type: "ready" });
  expect(msToNextLimit(run.board)).toBe(20 * minute);
});

test("a fan-out's time limit stops its lanes, and none begins another step", () => {
  const run = new DryRun(
    '[steps.f]\nfan_out = ["a"]\ntimeout = "1m"\n[steps.a]\nrun = "x"\nfailure = "a"\nattempts = 9',
  );
  const [step] = run.next().steps;
  run.now += minute;
  expect(passedLimitMs(run.board, step)).toBe(minute);
  run.end(step, false);
  expect(run.next().ending.state).toBe("failed");
  expect(run.board.steps).toHaveLength(2);
});
