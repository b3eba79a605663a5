// The room's runs, as commands reach them through `server.runs()`. It is loaded when the first is asked for.
import type { RunInput } from "../commands/runs.js";
import type { StoredRun } from "../room/runs.js";
import { runsAtOnceMax } from "../shared/limits.js";
import { bareName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import type { Ui } from "../ui/ui.js";
import { answer } from "./answering.js";
import { boardOf } from "./board.js";
import { allChanges, patchOf } from "./changes.js";
import type { Ending } from "./entries.js";
import type { Plan } from "./plan.js";
import { overviewOf, recordOf } from "./records.js";
import { Runner } from "./runner.js";
import { setUpRun } from "./setting-up.js";
import { isResumable, linesOf, summaryOf } from "./story.js";

export interface Progress {
  readonly id: number;
  readonly lines: readonly string[];
  /** The `after` of the next call. */
  readonly next: number;
  /** A suspended run is open, and waits for the room's next server. */
  readonly state: Ending["state"] | "running" | "suspended";
  readonly summary: string;
}

export class Runs {
  /** Those that are under way, or whose window is still open. */
  private readonly runners = new Map<number, Runner>();

  constructor(private readonly ui: Ui) {}

  async start(input: RunInput, plan: Plan, cwd: string, isAttended: boolean): Promise<number> {
    if (this.active.length >= runsAtOnceMax)
      throw new Refusal(`${runsAtOnceMax} runs are under way, which is the limit. Wait for one, or cancel it.`);
    const unattended = await this.clearAway(input.use?.map(bareName) ?? []);
    const busy = this.active.flatMap(({ setup }) => setup.places.map(({ checkout }) => checkout));
    let runner: Runner;
    await setUpRun(this.ui, { input, plan, cwd, isAttended, busy }, async (setup, notes, variables) => {
      runner = this.runnerOf(await this.room.addRun({ setup, notes }));
      runner.stage.variables = variables;
    });
    await runner!.start(isAttended);
    await Promise.all(unattended.map(({ stage }) => stage.close()));
    return runner!.setup.id;
  }

  /** Goes on with the runs that the last server left open, or else stops them. */
  async recover(goesOn: boolean): Promise<void> {
    for (const id of (await this.room.runIds({ limit: runsAtOnceMax, state: "running" })).reverse()) {
      if (this.runners.has(id)) continue;
      const runner = this.runnerOf(await this.room.runNumbered(id));
      await runner.record({ type: "resumed" });
      // One whose panes cannot be opened says why on its blackboard.
      if (goesOn) await runner.start(false).catch(() => {});
      else await runner.finish({ state: "stopped", reason: "its room was not restored" });
    }
  }

  async resume(given: number | undefined, isShown: boolean): Promise<number> {
    const stored = await this.stored(given);
    const { id, places } = stored.setup;
    const runner = this.runnerOf(stored);
    const { board } = runner;
    if (runner.driven) throw new Refusal(`Run ${id} is under way. Follow it with: runs watch ${id}`);
    if (board.ending && !isResumable(board))
      throw new Refusal(`Run ${id} has ${board.ending.state}, so its plan has no step left. Start a new run.`);
    const other = this.active.find(({ setup }) =>
      setup.places.some((place) => places.some(({ checkout }) => checkout === place.checkout)),
    );
    if (other) throw new Refusal(`Run ${other.setup.id} is working in the same folder. Wait for it, or cancel it.`);
    await runner.record({ type: "resumed" });
    await runner.start(isShown);
    return id;
  }

  async cancel(given: number | undefined): Promise<string> {
    const runner = await this.underWay(given);
    await runner.halt({ state: "cancelled", reason: "you cancelled it" });
    return summaryOf(runner.board);
  }

  async answer(id: number, choice: string, text: string | undefined): Promise<{ step: string; choice: string }> {
    return answer(await this.underWay(id), choice, text);
  }

  /** Before the room's programs end, so that no step takes their end for its failure. */
  async close(isForGood: boolean): Promise<void> {
    const ending = isForGood ? ({ state: "stopped", reason: "the room went down" } as const) : undefined;
    await Promise.all(this.active.map((runner) => runner.halt(ending)));
  }

  async list(limit: number) {
    const runs = await Promise.all((await this.room.runIds({ limit })).map((id) => this.room.runNumbered(id)));
    return runs.map(overviewOf);
  }

  async show(id: number | undefined, only: number | undefined) {
    return recordOf(await this.stored(id), only);
  }

  async diffs(id: number | undefined, agent: string | undefined) {
    const { setup, entries } = await this.stored(id);
    const { site } = this.ui.team;
    const board = boardOf(setup, entries, Date.now());
    const all = board.ending?.changes ?? (await allChanges(site, board));
    const wanted = all.filter(({ place }) => agent === undefined || place.agent === agent.toLowerCase());
    if (agent !== undefined && wanted.length === 0)
      throw new Refusal(`${quoted(agent)} had no worktree of its own in run ${setup.id}. Leave the name out.`);
    return Promise.all(wanted.map(async (changes) => ({ ...changes.place, patch: await patchOf(site, changes) })));
  }

  /** Waits until the blackboard has more than `after` entries, or, unless it `outlastsEnd`, the run has ended. */
  async progress(
    { id: given, after, outlastsEnd }: { id?: number | undefined; after: number; outlastsEnd: boolean },
    signal: AbortSignal,
  ): Promise<Progress> {
    const runner = given === undefined ? undefined : this.runners.get(given);
    await runner?.pulse
      .until(signal, () => runner.entries.length > after || !(runner.driven || outlastsEnd) || undefined)
      .catch(() => {});
    const { setup, entries } = runner ?? (await this.stored(given));
    const board = boardOf(setup, entries, Date.now());
    const lines = entries.slice(after).flatMap((entry) => linesOf(board, entry, this.ui.roomName));
    const state = board.ending?.state ?? (this.runners.get(setup.id)?.driven ? "running" : "suspended");
    return { id: setup.id, lines, next: entries.length, state, summary: summaryOf(board) };
  }

  private get room() {
    return this.ui.team.site.room;
  }

  private get active(): Runner[] {
    return [...this.runners.values()].filter(({ driven }) => driven);
  }

  /** Without a number, the latest. */
  private async stored(id: number | undefined): Promise<StoredRun> {
    return this.room.runNumbered(id ?? (await this.room.lastRunId()));
  }

  private async underWay(given: number | undefined): Promise<Runner> {
    const { id } = (await this.stored(given)).setup;
    const runner = this.runners.get(id);
    if (!runner?.driven) throw new Refusal(`Run ${id} is not under way. See: runs show ${id}`);
    return runner;
  }

  private runnerOf(stored: StoredRun): Runner {
    const runner = this.runners.get(stored.setup.id) ?? new Runner(this.ui, stored);
    this.runners.set(stored.setup.id, runner);
    return runner;
  }

  /**
   * Closes the panes of ended runs that nobody will come back to, which frees their agents' names. Returns those runs:
   * their views must stay until the next run has a pane, since a room with none would end.
   */
  private async clearAway(wanted: readonly string[]): Promise<Runner[]> {
    const ended = [...this.runners.values()].filter(({ driven }) => !driven);
    for (const { stage, setup } of ended) if (stage.ownSeats.length === 0) this.runners.delete(setup.id);
    const isLeftAlone = ({ setup, stage }: Runner): boolean =>
      (!setup.isAttended || stage.ownSeats.length === 1) &&
      !(stage.isShown && this.ui.latestViewer) &&
      stage.ownSeats.every(({ state, name, onReport }) => state !== "draft" && !onReport && !wanted.includes(name));
    const unattended = ended.filter(isLeftAlone);
    await Promise.all(unattended.map(({ stage }) => stage.close(true)));
    return unattended;
  }
}
