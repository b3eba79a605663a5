// Before the first step, and again after a crash: the worktrees are set up, and the agents come to their prompts.
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { startMsMax } from "../../agents/needs.js";
import type { Seat } from "../../agents/seat.js";
import { Refusal } from "../../shared/refusal.js";
import { oneLine } from "../../shared/text.js";
import type { Place } from "../entries.js";
import type { Job } from "../job.js";
import { lastWordsOf, waitOf } from "./seats.js";

async function setUp(job: Job, { checkout, cwd, worktree }: Place): Promise<void> {
  const { site, runner } = job;
  const { worktree_setup: command, worktree_setup_seconds: secondsMax } = site.settings;
  if (!existsSync(cwd)) throw new Refusal(`${cwd} is gone`);
  if (job.board.bases.has(checkout)) return;
  if (worktree && command) {
    await runner.record({ type: "note", text: `Setting up ${worktree}: ${oneLine(command)}` });
    const overdue = AbortSignal.timeout(secondsMax * 1000);
    const signal = AbortSignal.any([job.signal, overdue]);
    // The user's own shell, as for any other worktree.
    const { environment } = job;
    const { code, output } = await runner.stage.withCommandPane(checkout, (pane) =>
      pane.run(command, environment, signal, environment.SHELL || undefined),
    );
    job.signal.throwIfAborted();
    const cause = overdue.aborted ? `was ended after ${secondsMax} s` : `failed with code ${code}`;
    if (code !== 0 || overdue.aborted)
      throw new Refusal(`the set-up of ${worktree} ${cause}: ${oneLine(output.slice(-300), 300)}`);
  }
  // A run works without snapshots, and then cannot say what it changed.
  await runner.record({ type: "prepared", checkout, snapshot: await site.turns.snapshot(checkout).catch(() => null) });
}

export async function prepare(job: Job): Promise<void> {
  const { runner } = job;
  const { places, agents, scratch } = job.board.setup;
  await mkdir(scratch, { recursive: true, mode: 0o700 });
  const failed = (await Promise.allSettled(places.map((place) => setUp(job, place)))).find(
    (each) => each.status === "rejected",
  );
  if (failed) throw failed.reason;
  await Promise.all(agents.map(({ name }) => runner.stage.start(name)));
  const seats = agents.flatMap(({ name }) => runner.stage.agent(name) ?? []);
  let brought: Seat | undefined;
  await job.until(async (lookAgainIn) => {
    const dead = job.board.steps.length === 0 && seats.find(({ state }) => state === "exited");
    if (dead) throw new Refusal(`${dead.name} exited as it started: ${oneLine(lastWordsOf(dead).slice(-300), 300)}`);
    const blocked = seats.find(({ state }) => state === "blocked");
    if (blocked !== brought) runner.stage.bring(blocked ?? runner.stage.view);
    brought = blocked;
    await job.waitsFor(blocked ? waitOf(blocked) : null);
    // A screen that no rule knows is the step's to report, once mail waits for it.
    const starting = seats.filter(({ state }) => state === "starting" || state === "unknown");
    const leftMs = Math.max(0, ...starting.map(({ startedAt }) => startedAt + startMsMax - Date.now()));
    if (leftMs > 0) lookAgainIn(leftMs);
    return blocked || leftMs > 0 ? undefined : true;
  });
  await runner.record({ type: "ready" });
}
