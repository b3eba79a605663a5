// Decides when to wake one agent. It looks when mail or the pane's state changes, or a timed hold ends. It never polls.
import { EventEmitter } from "node:events";
import type { Pane } from "../../panes/pane.js";
import { resetTimeOf } from "../../providers/limits.js";
import type { Provider } from "../../providers/provider.js";
import type { Verdict } from "../../providers/verdict.js";
import type { BrakeSettings, Outlook } from "../room/brake.js";
import type { Room } from "../room/rules.js";
import type { Member } from "../room/types.js";
import { wakeAttemptsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { type Hold, holdFor, keyQuietMs } from "./holds.js";
import type { Tracker } from "./tracker.js";
import { erasing, squashed, Wake, type WakeOutcome, wakeLine } from "./wake.js";

export interface WakerTarget {
  readonly member: Member;
  readonly provider: Provider;
  readonly pane: Pane;
  readonly tracker: Tracker;
  readonly room: Room;
  readonly brake: BrakeSettings;
  isInForeground(): boolean;
  /** Whether the prompt hook can carry this much mail. */
  canHookCarry(chars: number): boolean;
}

/** How long a submitted wake has to show as a turn, before it is tried again. */
const uptakeMsMax = 10_000;
const timerMsMax = 2 ** 31 - 1;

export class Waker extends EventEmitter<{ changed: []; erased: [] }> {
  /** Why mail waits now. */
  hold: Hold | undefined;
  failed = 0;
  steering = 0;
  limitEndsAt: number | undefined;
  private wake: Wake | undefined;
  /** The line we typed last, until a turn has clearly taken it. Only this text is ever ours to erase. */
  private ownLine: { readonly text: string; readonly typedAt: number } | undefined;
  private lastKeyAt = 0;
  private lastWakeAt = 0;
  private busyUntil = 0;
  private isAskedFor = false;
  private timer: NodeJS.Timeout | undefined;
  private reviews = 0;
  private isClosed = false;

  constructor(private readonly target: WakerTarget) {
    super();
    target.tracker.on("changed", (before) => this.onVerdict(target.tracker.verdict, before));
  }

  /** When the operator or a wake last typed here. */
  get lastInputAt(): number {
    return Math.max(this.lastKeyAt, this.lastWakeAt);
  }

  /** All of the operator's typing passes here, so that it never mixes with a wake. */
  type(bytes: Buffer): boolean {
    this.lastKeyAt = Date.now();
    this.wake?.holdKeys(bytes);
    return this.wake !== undefined || this.target.pane.write(bytes);
  }

  /** The CLI took a prompt. */
  promptTaken(): void {
    this.wake?.end("submitted");
    this.busyUntil = 0;
  }

  review(): void {
    const { room, member, brake } = this.target;
    const review = ++this.reviews;
    void room.outlook({ member: member.id, settings: brake }).then((outlook) => {
      if (review === this.reviews && !this.isClosed) this.decide(outlook);
    });
  }

  /** The operator's own wake. It goes into a screen that no rule knows, but never into a known draft or dialog. */
  async wakeNow(): Promise<"typed" | Hold> {
    const { room, member, brake, tracker, pane, provider } = this.target;
    await room.retry(member.id);
    const outlook = await room.outlook({ member: member.id, settings: brake });
    if (outlook.count === 0) throw new Refusal(`${member.name} has no unread mail. Send it a message instead.`);
    this.isAskedFor = true;
    this.lastKeyAt = this.busyUntil = 0;
    this.lastWakeAt = Date.now();
    this.decide(outlook);
    if (this.wake) return "typed";
    const isUnknown = ["unknown", "starting"].includes(tracker.verdict.state);
    if (!isUnknown || !this.target.isInForeground()) return this.hold ?? { reason: "is being woken" };
    this.isAskedFor = false;
    pane.write(wakeLine(outlook.count, true));
    setTimeout(() => pane.write(provider.keys.submit), Math.max(provider.submitPauseMs, 200));
    this.busyUntil = Date.now() + uptakeMsMax;
    await room.countWake(member.id);
    return "typed";
  }

  close(): void {
    this.isClosed = true;
    this.wake?.end("obstructed");
    clearTimeout(this.timer);
    this.removeAllListeners();
  }

  private onVerdict(verdict: Verdict, before: Verdict): void {
    if (verdict.state === "working") {
      this.busyUntil = 0;
      this.limitEndsAt = undefined;
    }
    // The time is read once: "2:00 PM" read again after two o'clock would mean tomorrow.
    if (verdict.state === "limit" && this.limitEndsAt === undefined && verdict.detail) {
      this.limitEndsAt = resetTimeOf(verdict.detail, new Date())?.getTime();
    }
    const isNews = verdict.state !== before.state || verdict.wakeable !== before.wakeable || this.leftover(verdict);
    if (isNews && !this.wake) this.review();
  }

  private decide(outlook: Outlook): void {
    this.steering = outlook.steering;
    if (this.wake) return;
    const now = Date.now();
    const { room, member, tracker } = this.target;
    clearTimeout(this.timer);
    if (outlook.waking === 0) this.isAskedFor = false;
    const verdict = outlook.waking > 0 ? tracker.look() : tracker.verdict;
    if (this.leftover(verdict)) return this.eraseLeftover(now);
    if (outlook.waking === 0) return this.publish(undefined, outlook);
    if (now < this.busyUntil) return this.reviewAt(this.busyUntil);

    const { lastKeyAt, limitEndsAt, isAskedFor } = this;
    const isInForeground = (): boolean => this.target.isInForeground();
    const hold = holdFor({ now, verdict, outlook, lastKeyAt, limitEndsAt, isAskedFor, isInForeground });
    this.publish(hold, outlook);
    if (hold) {
      if (hold.until) this.reviewAt(hold.until);
      void room.hold({ member: member.id, reason: `${member.name} ${hold.reason}` });
    } else if (outlook.attempts >= wakeAttemptsMax) {
      void room.fail({ member: member.id, reason: `${member.name} did not read it after ${wakeAttemptsMax} wakes` });
    } else this.startWake(outlook, now);
  }

  private startWake(outlook: Outlook, now: number): void {
    const { room, member } = this.target;
    // After a wake that brought nothing, the hook may be what is broken.
    const needsInbox = !this.target.canHookCarry(outlook.chars) || outlook.attempts > 0;
    this.ownLine = { text: wakeLine(outlook.count, needsInbox), typedAt: now };
    this.isAskedFor = false;
    this.lastWakeAt = now;
    this.wake = new Wake(this.ownLine.text, this.target, (outcome) => this.onWakeEnded(outcome));
    void room.countWake(member.id);
  }

  private onWakeEnded(outcome: WakeOutcome): void {
    this.wake = undefined;
    if (this.isClosed) return;
    if (outcome === "called-off") void this.target.room.wakeCalledOff(this.target.member.id);
    const isUnderWay = this.target.tracker.verdict.state === "working";
    this.busyUntil = outcome === "submitted" && !isUnderWay ? Date.now() + uptakeMsMax : Date.now() + keyQuietMs;
    this.review();
  }

  /** Our line is back in the prompt, or was never submitted: alone, or at the end with no key pressed since. */
  private leftover({ state, prompt }: Verdict): boolean {
    if (!this.ownLine || state !== "draft") return false;
    const [shown, own] = [squashed(prompt), squashed(this.ownLine.text)!];
    return shown === own || (shown?.endsWith(own) === true && this.lastKeyAt < this.ownLine.typedAt);
  }

  private eraseLeftover(now: number): void {
    const quietAt = Math.max(this.lastKeyAt + keyQuietMs, Math.min(this.busyUntil, this.ownLine!.typedAt + keyQuietMs));
    if (now < quietAt) return this.reviewAt(quietAt);
    if (!this.leftover(this.target.tracker.look())) return;
    const toEndOfLine = this.lastKeyAt > this.ownLine!.typedAt ? "\x05" : "";
    this.target.pane.write(toEndOfLine + erasing(this.ownLine!.text.length));
    this.ownLine = undefined;
    this.busyUntil = now + keyQuietMs;
    this.emit("erased");
  }

  private reviewAt(time: number): void {
    this.timer = setTimeout(() => this.review(), Math.min(time - Date.now() + 1, timerMsMax));
  }

  private publish(hold: Hold | undefined, { failed }: Outlook): void {
    const isChanged = hold?.reason !== this.hold?.reason || failed !== this.failed;
    this.hold = hold;
    this.failed = failed;
    if (isChanged) this.emit("changed");
  }
}
