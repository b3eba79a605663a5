import { EventEmitter } from "node:events";
import type { Pane } from "../../panes/pane.js";
import type { Signal, StatusReport } from "../../panes/signals.js";
import type { HookEvent, Provider } from "../../providers/provider.js";
import {
  afterHook,
  afterReport,
  isSurelyWorking,
  judge,
  noSignals,
  type Signals,
  type Verdict,
} from "../../providers/verdict.js";
import { contained } from "../shared/flow/contained.js";

/** How stale the shown state may be. The waker never leans on it: it looks afresh before each key. */
const lookDelayMs = 150;

interface TrackerEvents {
  /** The state, its evidence or the prompt's text is different from before. */
  changed: [before: Verdict];
  report: [report: StatusReport];
}

/** Knows what state an agent's CLI is in, from its reports, its hooks and its screen. */
export class Tracker extends EventEmitter<TrackerEvents> {
  verdict: Verdict = { state: "starting", evidence: "no output yet", wakeable: false, signals: noSignals };
  stateSince = Date.now();
  private hasNewReport = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly pane: Pane,
    private readonly provider: Provider,
    private signals: Signals,
  ) {
    super();
    pane.on("signal", this.onSignal).on("output", this.onOutput).on("resized", this.onOutput);
  }

  look(): Verdict {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.hasNewReport = false;
    const before = this.verdict;
    const { signals } = this;
    const verdict = contained<Verdict>(
      () => judge(this.provider, this.pane.emulator.screen(), signals),
      () => ({ state: "unknown", evidence: "a screen on which its rules failed", wakeable: false, signals }),
    );
    this.signals = verdict.signals;
    this.verdict = verdict;
    if (verdict.state !== before.state) this.stateSince = Date.now();
    const fields = ["state", "evidence", "detail", "prompt", "wakeable"] as const;
    if (fields.some((field) => verdict[field] !== before[field])) this.emit("changed", before);
    return verdict;
  }

  hook(event: HookEvent): void {
    this.signals = afterHook(this.signals, event);
    if (!this.isSettled) this.look();
  }

  close(): void {
    clearTimeout(this.timer);
    this.pane.off("signal", this.onSignal).off("output", this.onOutput).off("resized", this.onOutput);
    this.removeAllListeners();
  }

  /** A working CLI draws all the time. While its own reports say so, its screen need not be read. */
  private get isSettled(): boolean {
    return this.verdict.state === "working" && isSurelyWorking(this.signals);
  }

  private readonly onSignal = (signal: Signal): void => {
    if (signal.type !== "status") return;
    this.signals = afterReport(this.signals, signal.report);
    this.hasNewReport = true;
    this.emit("report", signal.report);
  };

  /** The screen is about to catch up with a signal. A late look would delay a wake, or miss a short turn altogether. */
  private get awaitsScreen(): boolean {
    const { report, turn } = this.signals;
    return this.hasNewReport || (this.verdict.state === "working" && (report === "ready" || turn === "announced"));
  }

  private readonly onOutput = (): void => {
    if (this.isSettled) return;
    if (this.awaitsScreen && !this.pane.emulator.isMidUpdate) this.look();
    else this.timer ??= setTimeout(this.lookLate, lookDelayMs);
  };

  /** The output that completes a frame sets the timer again. */
  private readonly lookLate = (): void => {
    this.timer = undefined;
    if (!this.pane.emulator.isMidUpdate) this.look();
  };
}
