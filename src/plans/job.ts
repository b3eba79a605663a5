// What a step, or a run's preparation, works with while it is under way.
import type { Site } from "../agents/site.js";
import type { Giving } from "../room/runs.js";
import type { Env } from "../shared/socket/protocol.js";
import { askingSteps, type Board, isStopped, type Step } from "./board.js";
import type { Asking, Wait } from "./entries.js";
import type { Runner } from "./runner.js";

export class Job {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;

  /** `number` is null for the preparation. */
  constructor(
    readonly runner: Runner,
    readonly number: number | null,
  ) {}

  get site(): Site {
    return this.runner.ui.team.site;
  }

  get board(): Board {
    return this.runner.board;
  }

  get step(): Step {
    return this.board.steps[this.number! - 1]!;
  }

  /** All that its commands start has this mark, so it can be ended: with the step, with the run, or after a crash. */
  get mark(): string {
    return `${this.runner.mark}-${this.number ?? 0}`;
  }

  get environment(): Env {
    return { ...this.site.environment.current, AGENTMUX_ORIGIN: this.mark };
  }

  stop(): void {
    this.controller.abort();
  }

  until<Answer>(
    look: (lookAgainIn: (ms: number) => void) => Answer | undefined | Promise<Answer | undefined>,
  ): Promise<Answer> {
    return this.runner.pulse.until(this.signal, look);
  }

  async waitsFor(wait: Wait | null): Promise<void> {
    const known = (this.number === null ? this.board : this.step).wait;
    if (wait?.text !== known?.text) await this.runner.record({ type: "waiting", step: this.number, wait });
  }

  /** Returns whether it went out. If not, the step shows whose stick it waits for. */
  async give(giving: Omit<Giving, "run" | "step">): Promise<boolean> {
    const given = await this.site.room.giveStep({ ...giving, run: this.board.setup.id, step: this.number! });
    if (typeof given !== "string") this.runner.heard(given);
    await this.waitsFor(
      typeof given === "string" ? { kind: "other", text: `waits for the stick, which ${given} holds` } : null,
    );
    return typeof given !== "string";
  }

  /** A step asks once. After a crash its question, or its answer, is still there. */
  async ask(asking: () => Asking | Promise<Asking>): Promise<NonNullable<Step["answer"]>> {
    if (!this.step.asking) await this.runner.record({ type: "asked", step: this.number!, asking: await asking() });
    if (askingSteps(this.board).some(({ number }) => number === this.number))
      this.runner.stage.bring(this.runner.stage.view, this.step.asking!.changes !== undefined);
    // A stop is for the runner, which ends the run and this job with it.
    return this.until(() => (isStopped(this.step) ? undefined : this.step.answer));
  }

  /** The step's input as the operator wants it, in an interactive run. Undefined if they skip the step. */
  async agreed(input: string): Promise<string | undefined> {
    if (!this.board.setup.isInteractive) return input;
    const { choice, text } = await this.ask(() => ({ text: input, choices: ["go", "skip", "edit", "stop"] }));
    return choice === "skip" ? undefined : (text ?? input);
  }
}

export const skipped = { outcome: "skipped", summary: "skipped by the operator", output: "" } as const;
