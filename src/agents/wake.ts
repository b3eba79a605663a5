// One attempt to put a wake line into a prompt and submit it, without ever touching a human's text.
import type { Pane } from "../../panes/pane.js";
import type { Provider } from "../../providers/provider.js";
import type { Verdict } from "../../providers/verdict.js";
import { counted } from "../shared/text.js";
import type { Tracker } from "./tracker.js";

export type WakeOutcome = "submitted" | "called-off" | "obstructed";

const mark = "[agentmux]";
/** A loaded machine can take seconds to draw the line. */
const drawMsMax = 10_000;
/** The longest that the operator's keys wait for a wake. */
const keyHoldMsMax = 300;
/** Well past the time in which a CLI takes the submit key for part of a paste. */
const resubmitMs = 400;
const submitsMax = 4;

/** It holds no message text: `!`, `/`, `@` and `$` are commands in these CLIs, and typed text has the user's authority. */
export function wakeLine(count: number, needsInbox: boolean): string {
  return `${mark} ${counted(count, "new message")}${needsInbox ? ": call inbox" : ""}`;
}

export function isWakeLine(prompt: string): boolean {
  return /^\s*\[agentmux\] \d+ new messages?(: call inbox)?\s*$/.test(prompt);
}

/** A narrow pane wraps the line at any place, so prompts are compared without their white space. */
export function squashed(text: string | undefined): string | undefined {
  return text?.replace(/\s/g, "");
}

export function erasing(length: number): string {
  return "\x7f".repeat(length);
}

export class Wake {
  private submits = 0;
  private hasRedrawn = false;
  private isPauseOver: boolean;
  private readonly heldKeys: Buffer[] = [];
  private readonly timers = new Set<NodeJS.Timeout>();
  private pauseTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly line: string,
    private readonly target: { readonly pane: Pane; readonly tracker: Tracker; readonly provider: Provider },
    private readonly ended: (outcome: WakeOutcome) => void,
  ) {
    const { pane, provider } = target;
    this.isPauseOver = provider.submitPauseMs === 0;
    pane.on("output", this.onOutput);
    pane.write(pane.emulator.modes.bracketedPaste ? `\x1b[200~${line}\x1b[201~` : line);
    this.after(drawMsMax, () => this.withdraw("obstructed"));
  }

  /** The operator's keys wait until the line is out of the prompt, by its submission or by our erasing it. */
  holdKeys(bytes: Buffer): void {
    if (this.heldKeys.push(bytes) === 1) this.after(keyHoldMsMax, () => this.withdraw("called-off"));
  }

  /** The CLI has said that it took the line, or is gone. */
  end(outcome: WakeOutcome): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.target.pane.off("output", this.onOutput);
    for (const bytes of this.heldKeys) this.target.pane.write(bytes);
    this.ended(outcome);
  }

  private readonly onOutput = (): void => {
    this.hasRedrawn = true;
    this.advance();
  };

  private advance(): void {
    const { pane, tracker, provider } = this.target;
    if (pane.emulator.isMidUpdate) return;
    const verdict = tracker.look();
    if (this.showsLineAlone(verdict)) {
      if (!this.isPauseOver) this.pauseFor(provider.submitPauseMs);
      // A CLI that has not drawn since the last submit key is only slow, and still has that key coming.
      else if (this.hasRedrawn && this.submits < submitsMax) this.submit();
    } else if (this.submits > 0) {
      if (verdict.prompt !== undefined || verdict.state !== "unknown") this.end("submitted");
    } else if (["blocked", "working", "exited"].includes(verdict.state)) this.end("obstructed");
  }

  private showsLineAlone({ state, prompt }: Verdict): boolean {
    return state === "draft" && squashed(prompt) === squashed(this.line);
  }

  private submit(): void {
    this.target.pane.write(this.target.provider.keys.submit);
    this.hasRedrawn = false;
    this.isPauseOver = false;
    this.pauseFor(resubmitMs * 2 ** this.submits++);
  }

  private pauseFor(ms: number): void {
    this.pauseTimer ??= this.after(ms, () => {
      this.pauseTimer = undefined;
      this.isPauseOver = true;
      this.advance();
    });
  }

  /**
   * Input is read in order, so these backspaces meet our line even if it is not drawn yet. One more goes for each
   * submit key that may have become a line break. The prompt was empty, so any that are left over erase nothing.
   */
  private withdraw(outcome: WakeOutcome): void {
    const { pane, tracker } = this.target;
    if (tracker.look().prompt !== undefined) pane.write(erasing(this.line.length + this.submits));
    this.end(outcome === "called-off" && this.submits > 0 ? "submitted" : outcome);
  }

  private after(ms: number, act: () => void): NodeJS.Timeout {
    const timer = setTimeout(act, ms);
    this.timers.add(timer);
    return timer;
  }
}
