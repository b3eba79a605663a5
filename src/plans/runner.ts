// Drives one run: asks what comes next, does it, records it, and asks again.
import type { Report, Seat } from "../agents/seat.js";
import { Leftovers } from "../recovery/leftovers.js";
import type { Recording, StoredRun } from "../room/runs.js";
import { durationText } from "../shared/durations.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { oneLine } from "../shared/text.js";
import type { Ui } from "../ui/ui.js";
import { type Board, boardOf, openSteps, type Step } from "./board.js";
import { allChanges } from "./changes.js";
import type { Ending, Entry, Recorded, Result, Setup } from "./entries.js";
import { Job } from "./job.js";
import { msToNextLimit, nextIn, passedLimitMs } from "./next.js";
import { stepNamed } from "./plan.js";
import { Pulse } from "./pulse.js";
import { agentStep } from "./steps/agent-step.js";
import { askStep } from "./steps/ask-step.js";
import { commandStep } from "./steps/command-step.js";
import { prepare } from "./steps/preparation.js";
import { summaryOf } from "./story.js";
import { Stage } from "./window/stage.js";
import { RunView } from "./window/view.js";

/** The next step is given its turn within a few commits, unless it must wait for the operator or the stick. */
const handOverMsMax = 100;

type Worked = Result & Pick<Recording, "review">;

export class Runner {
  readonly setup: Setup;
  readonly entries: Recorded[];
  readonly pulse = new Pulse();
  readonly stage: Stage;
  /** By agent: the job whose step it has. An agent has one at a time. */
  readonly assignees = new Map<string, Job>();
  /** Resolves when the run has ended, or was left for the next server. */
  driven: Promise<void> | undefined;
  private readonly view: RunView;
  private readonly jobs = new Map<Job, Promise<void>>();
  private halting = new AbortController();
  /** Why it is to end before its plan says so. */
  private cause: Ending | undefined;

  constructor(
    readonly ui: Ui,
    { setup, entries }: StoredRun,
  ) {
    this.setup = setup;
    this.entries = [...entries];
    this.stage = new Stage(ui, setup);
    this.view = new RunView(this);
  }

  get board(): Board {
    return boardOf(this.setup, this.entries, Date.now());
  }

  /** Aborts when the run ends or is left. */
  get signal(): AbortSignal {
    return this.halting.signal;
  }

  get mark(): string {
    return `${this.ui.team.site.environment.marks.agent}-run-${this.setup.id}`;
  }

  /** Resolves once its window is open. The run goes on from whatever its blackboard says. */
  async start(isShown: boolean): Promise<void> {
    this.halting = new AbortController();
    this.cause = undefined;
    const opened = this.stage.open(this.view, isShown).then(() => this.view.showIn(this.stage.view!));
    this.driven = opened
      .catch((error) => this.fail(error))
      .then(() => this.drive())
      .catch(console.error)
      .finally(() => {
        this.driven = undefined;
        this.pulse.beat();
      });
    await opened;
  }

  /** Without an ending, the run stays open for the next server. */
  async halt(ending?: Ending): Promise<void> {
    this.cause ??= ending;
    this.halting.abort();
    await this.driven;
  }

  async record(entry: Entry, also: Omit<Recording, "run" | "entry"> = {}): Promise<void> {
    this.heard(await this.ui.team.site.room.recordInRun({ ...also, run: this.setup.id, entry }));
  }

  heard(entry: Recorded): void {
    this.entries.push(entry);
    this.pulse.beat();
    this.view.changed();
  }

  private async drive(): Promise<void> {
    const { team } = this.ui;
    const seats = this.setup.agents.flatMap(({ name }) => this.listenTo(name) ?? []);
    const beat = (): void => this.pulse.beat();
    const onChanged = (seat: Seat): void => void (seats.includes(seat) && beat());
    const onRemoved = (): void =>
      this.stage.view ? beat() : void this.halt({ state: "cancelled", reason: "its view was closed" });
    team.on("changed", onChanged).on("removed", onRemoved);
    const stopListening = team.site.room.listen(beat);
    const { signal } = this.halting;
    const ending = await this.pulse
      .until(signal, (lookAgainIn) => this.advance(lookAgainIn))
      .catch((error) => {
        if (!signal.aborted) this.fail(error);
        return this.cause;
      });
    this.halting.abort();
    team.off("changed", onChanged).off("removed", onRemoved);
    stopListening();
    for (const seat of seats) seat.onReport = undefined;
    for (const job of this.jobs.keys()) job.stop();
    await Promise.all(this.jobs.values());
    if (ending) await this.finish(ending);
  }

  private async advance(lookAgainIn: (ms: number) => void): Promise<Ending | undefined> {
    const { board } = this;
    const next = nextIn(board);
    if (next.do === "finish") return next.ending;
    if (next.do === "record") return void (await this.record(next.entry));
    lookAgainIn(msToNextLimit(board));
    if (next.do === "prepare") return void this.jobFor(null, prepare);
    for (const step of next.steps) {
      const job = this.jobFor(step.number, (each) => this.takeStep(each));
      if (passedLimitMs(board, step) !== undefined) job.stop();
    }
    return undefined;
  }

  private jobFor(number: number | null, work: (job: Job) => Promise<void>): Job {
    const running = [...this.jobs.keys()].find((job) => job.number === number);
    if (running) return running;
    const job = new Job(this, number);
    const done = work(job).catch((error) => void (error === job.signal.reason || this.fail(error)));
    this.jobs.set(
      job,
      done.finally(() => this.jobs.delete(job)),
    );
    return job;
  }

  private work(job: Job): Promise<Worked> {
    const { definition } = job.step;
    if (definition.kind === "agent") return agentStep(job, definition);
    if (definition.kind === "command") return commandStep(job, definition);
    if (definition.kind === "ask") return askStep(job, definition);
    throw new Error("A fan-out has no work of its own.");
  }

  private async takeStep(job: Job): Promise<void> {
    const worked = await this.work(job).catch((error) => {
      if (error !== job.signal.reason) throw error;
    });
    if (this.halting.signal.aborted) return;
    const { step } = job;
    const { review, ...result } = job.signal.aborted ? await this.timedOut(job, worked ?? undefined) : worked!;
    this.shareSnapshot(step, result);
    await this.record({ type: "ended", step: step.number, result }, { review, withdrawn: step.given && [step.given] });
  }

  /**
   * Holds the checkout's queue until the next step has its turn. One snapshot then closes this step's turn and opens
   * that one, whose edits wait for it.
   */
  private shareSnapshot({ definition, given, number }: Step, { outcome }: Result): void {
    const next = stepNamed(this.setup.plan, definition[outcome === "failure" ? "failure" : "success"]);
    const takesTurn = next?.kind === "command" || (next?.kind === "agent" && !next.isReadOnly);
    if (!takesTurn || !given?.turn) return;
    const isNextGiven = () => this.board.steps.slice(number).find((step) => step.given);
    const granted = () => this.pulse.until(AbortSignal.timeout(handOverMsMax), isNextGiven);
    this.ui.team.site.turns.inQueue(given.checkout, granted).catch(() => {});
  }

  private async timedOut({ step, mark }: Job, sofar: Result | undefined): Promise<Worked> {
    await (step.definition.kind === "command" ? new Leftovers([mark]).end() : this.interrupt(step));
    const summary = `timed out after ${durationText(passedLimitMs(this.board, step)!)}`;
    return { outcome: "failure", summary, output: `It ${summary}, and was stopped.\n${sofar?.output ?? ""}`.trim() };
  }

  private async interrupt({ given, report }: Step): Promise<void> {
    const seat = given?.agent && !report ? this.stage.agent(given.agent) : undefined;
    // One that has not read its step is at other work. One that will not stop loses its stick all the same.
    if (seat?.state !== "working" || !(await this.ui.team.site.room.hasReadStep(given!))) return;
    await this.ui.run(`interrupt ${seat.name}`).catch(() => {});
  }

  private listenTo(name: string): Seat | undefined {
    const seat = this.stage.agent(name);
    if (seat) seat.onReport = (report) => this.takeReport(name, report);
    return seat;
  }

  private async takeReport(agent: string, report: Report): Promise<string> {
    const step = this.assignees.get(agent)?.step;
    const run = this.setup.id;
    if (!step || step.given?.agent !== agent || step.report)
      throw new Refusal(`You have no open step in run ${run}. End your turn: you are woken when there is one.`);
    const entry = { type: "reported", step: step.number, ...report } as const;
    this.heard(await this.ui.team.site.room.recordReport({ run, entry, given: step.given }));
    return "Recorded. Change nothing more, and end your turn: you are woken if there is another step.";
  }

  /** What goes wrong outside a step's own edges stops the run, and it can be resumed once that is put right. */
  private fail(error: unknown): void {
    const { kind, message } = failureOf(error);
    if (kind === "bug") console.error(error);
    void this.halt({ state: "stopped", reason: oneLine(message, 1000) });
  }

  async finish(ending: Ending): Promise<void> {
    const open = openSteps(this.board);
    await Promise.all([...open.map((step) => this.interrupt(step)), new Leftovers([this.mark]).end()]);
    const entry = { type: "finished", ...ending, changes: await allChanges(this.ui.team.site, this.board) } as const;
    const text = summaryOf(boardOf(this.setup, [...this.entries, { ...entry, at: Date.now() }], 0));
    const notice = { member: this.ui.team.site.operator.id, text, urgency: "quiet" } as const;
    await this.record(entry, { withdrawn: open.flatMap(({ given }) => given ?? []), notice });
  }
}
