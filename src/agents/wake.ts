// One attempt to put a wake line into a prompt and submit it, without ever touching a human's text.
import type { Pane } from "../../panes/pane.js";
import type { Provider } from "../../providers/provider.js";
import type { Verdict } from "../../providers/verdict.js";
import type { Tracker } from "./tracker.js";
import { erasing, squashed } from "./wake-line.js";

export type WakeOutcome = "submitted" | "called-off" | "obstructed";

/** A loaded machine can take seconds to draw the line. */
const drawMsMax = 10_000;
/** The longest that the operator's keys wait for a wake. */
const keyHoldMsMax = 300;
/** Well past the time in which a CLI takes the submit key for part of a paste. */
const resubmitMs = 400;
const submitsMax = 4;

export class Wake {
  /** The CLI has begun a turn with the line. */
  isTaken = false;
  private submits = 0;
  private hasRedrawn = false;
  private isPauseOver: boolean;
  private readonly heldKeys: Buffer[] = [];
  private readonly timers = new Set<NodeJS.Timeout>();
  private pauseTimer: NodeJS.Timeout | undefined;
  /** Set if no rule knows where this screen's prompt is. Then one more copy of the line anywhere is the only proof. */
  private readonly copiesBefore: number | undefined;

  constructor(
    private readonly line: string,
    private readonly target: { readonly pane: Pane; readonly tracker: Tracker; readonly provider: Provider },
    private readonly ended: (outcome: WakeOutcome) => void,
  ) {
    const { pane, provider, tracker } = target;
    this.isPauseOver = provider.submitPauseMs === 0;
    if (tracker.verdict.prompt === undefined) this.copiesBefore = this.copiesOnScreen();
    pane.on("output", this.onOutput);
    pane.write(pane.emulator.modes.bracketedPaste ? `\x1b[200~${line}\x1b[201~` : line);
    this.after(drawMsMax, () => this.withdraw("obstructed"));
  }

  /** A submit key went out, and no turn has shown for it yet. */
  get mayStillBeTaken(): boolean {
    return this.submits > 0 && !this.isTaken;
  }

  /** The operator's keys wait until the line is out of the prompt, by its submission or by our erasing it. */
  holdKeys(bytes: Buffer): void {
    if (this.heldKeys.push(bytes) > 1) return;
    this.after(keyHoldMsMax, () => this.withdraw(this.isTaken ? "submitted" : "called-off"));
  }

  /** The CLI says that it took the line. It may not have cleared its prompt yet, which would wipe held keys too. */
  taken(): void {
    if (this.submits === 0) return;
    this.isTaken = true;
    this.after(keyHoldMsMax, () => this.end("submitted"));
    this.advance();
  }

  /** The CLI is gone. Whatever has its terminal now gets nothing, not even the keys that were meant for the CLI. */
  abandon(): void {
    this.heldKeys.length = 0;
    this.end("obstructed");
  }

  private readonly onOutput = (): void => {
    this.hasRedrawn = true;
    this.advance();
  };

  private advance(): void {
    const { pane, tracker, provider } = this.target;
    if (pane.emulator.isMidUpdate) return;
    const verdict = tracker.look();
    const { state, prompt } = verdict;
    const isInPrompt = squashed(prompt).includes(squashed(this.line));
    if (!this.isTaken && this.showsLineAlone(verdict)) {
      if (!this.isPauseOver) this.pauseFor(provider.submitPauseMs);
      // A CLI that has not drawn since the last submit key is only slow, and still has that key coming.
      else if (this.hasRedrawn && this.submits < submitsMax) this.submit();
    } else if (this.submits > 0) {
      this.isTaken ||= state === "working";
      if (!isInPrompt && state !== "unknown") this.end("submitted");
    } else if (isInPrompt || state === "working" || state === "blocked" || state === "exited") {
      this.withdraw("obstructed");
    }
  }

  private showsLineAlone({ state, prompt }: Verdict): boolean {
    if (state === "draft") return squashed(prompt) === squashed(this.line);
    return (state === "unknown" || state === "starting") && this.copiesOnScreen() > (this.copiesBefore ?? Infinity);
  }

  private copiesOnScreen(): number {
    return squashed(this.target.pane.emulator.screen().rows.join("")).split(squashed(this.line)).length - 1;
  }

  private submit(): void {
    this.target.pane.write(this.target.provider.keys.submit);
    this.hasRedrawn = false;
    this.isPauseOver = false;
    this.pauseFor(resubmitMs * 2 ** this.submits++);
    // On an unknown screen, a line that was submitted cannot be told from one that was not.
    if (this.copiesBefore !== undefined) this.end("submitted");
  }

  private pauseFor(ms: number): void {
    this.pauseTimer ??= this.after(ms, () => {
      this.pauseTimer = undefined;
      this.isPauseOver = true;
      this.advance();
    });
  }

  /** One more backspace goes for each submit key that may have become a line break. */
  private withdraw(outcome: WakeOutcome): void {
    if (!this.isTaken && this.canErase()) this.target.pane.write(erasing(this.line.length + this.submits));
    this.end(outcome);
  }

  /** Input is read in order, so backspaces meet our line even if it is not drawn yet. Spare ones erase nothing. */
  private canErase(): boolean {
    const verdict = this.target.tracker.look();
    const [shown, own] = [squashed(verdict.prompt), squashed(this.line)];
    if (verdict.prompt !== undefined) return own.startsWith(shown) || (shown.includes(own) && this.submits === 0);
    // A frame that is half drawn reads as an unknown screen.
    return this.copiesBefore === undefined ? verdict.state === "unknown" : this.showsLineAlone(verdict);
  }

  private end(outcome: WakeOutcome): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.target.pane.off("output", this.onOutput);
    for (const bytes of this.heldKeys) this.target.pane.write(bytes);
    this.ended(outcome);
  }

  private after(ms: number, act: () => void): NodeJS.Timeout {
    const timer = setTimeout(act, ms);
    this.timers.add(timer);
    return timer;
  }
}
