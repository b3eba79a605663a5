// Decides when to wake one agent. It looks when mail or the pane's state changes, or a timed hold ends. It never polls.
import { EventEmitter, once } from "node:events";
import type { Pane } from "../../panes/pane.js";
import type { Provider } from "../../providers/provider.js";
import type { Verdict } from "../../providers/verdict.js";
import type { BrakeSettings, Outlook } from "../room/mail/brake.js";
import type { Room } from "../room/rules.js";
import type { Member } from "../room/types.js";
import { wakeAttemptsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { Handshake } from "./handshake.js";
import { type Hold, holdFor, keyQuietMs } from "./holds.js";
import type { Tracker } from "./tracker.js";
import { reminder, UsageLimit } from "./usage-limit.js";
import { Wake, type WakeOutcome } from "./wake.js";
import { erasing, squashed, wakeLine } from "./wake-line.js";

interface WakerTarget {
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

export class Waker extends EventEmitter<{ changed: []; ended: [outcome: WakeOutcome] }> {
  /** Why mail waits now. */
  hold: Hold | undefined;
  failed = 0;
  /** Mail will start a turn as soon as the pane allows. */
  isDue = false;
  /** Mail that should go in at the next tool call. */
  steering = 0;
  readonly limit = new UsageLimit();
  private readonly handshake = new Handshake();
  private wake: Wake | undefined;
  /** The line we typed last. Only this text is ever ours to erase. */
  private ownLine: { readonly text: string; readonly typedAt: number } | undefined;
  private lastKeyAt = 0;
  private wakeEndedAt = 0;
  private busyUntil = 0;
  private timer: NodeJS.Timeout | undefined;
  private reviews = 0;
  private isClosed = false;

  constructor(private readonly target: WakerTarget) {
    super();
    target.tracker.on("changed", (before) => this.onVerdict(target.tracker.verdict, before));
  }

  /** When the operator or a wake last typed here. */
  get lastInputAt(): number {
    return Math.max(this.lastKeyAt, this.ownLine?.typedAt ?? 0);
  }

  /** All of the operator's typing passes here, so that it never mixes with a wake. */
  type(bytes: Buffer): boolean {
    this.lastKeyAt = Date.now();
    this.wake?.holdKeys(bytes);
    return this.wake !== undefined || this.target.pane.write(bytes);
  }

  /** The CLI has acted on a wake: it took the line, or came for its mail. */
  wakeTaken(): void {
    this.wake?.taken();
    this.busyUntil = Math.min(this.busyUntil, Date.now() + keyQuietMs);
  }

  sawMcpRequest(method: unknown): void {
    if (this.handshake.sawRequest(method) && this.hold) this.review();
  }

  review(): void {
    const { room, member, brake } = this.target;
    const review = ++this.reviews;
    void room.outlook({ member: member.id, settings: brake }).then((outlook) => {
      if (review === this.reviews && !this.isClosed) this.decide(outlook);
    });
  }

  /** Makes `isDue` count mail that was sent a moment ago, whose review is still on its way. */
  async catchUp(): Promise<void> {
    const { room, member, brake } = this.target;
    const outlook = await room.outlook({ member: member.id, settings: brake });
    this.publish(this.hold, outlook);
  }

  /**
   * The operator's own wake. It goes into a screen that no rule knows, but never into a known draft or dialog.
   * Resolves to why it was not submitted, if it was not.
   */
  async wakeNow(): Promise<string | undefined> {
    const { room, member, brake } = this.target;
    await room.retry(member.id);
    const outlook = await room.outlook({ member: member.id, settings: brake });
    if (outlook.count === 0) throw new Refusal(`${member.name} has no unread mail. Send it a message instead.`);
    if (this.isClosed) return "has exited";
    this.busyUntil = 0;
    this.decide(outlook, true);
    if (!this.wake) return this.hold?.reason ?? "still has the last wake in its prompt";
    const [outcome] = await once(this, "ended");
    return outcome === "submitted" ? undefined : "did not show the line in a prompt";
  }

  close(): void {
    this.isClosed = true;
    this.wake?.abandon();
    clearTimeout(this.timer);
    this.removeAllListeners();
  }

  private onVerdict(verdict: Verdict, before: Verdict): void {
    if (verdict.state === "working") this.busyUntil = 0;
    if (verdict.prompt !== undefined) this.handshake.sawPrompt();
    this.limit.see(verdict);
    const isNews = verdict.state !== before.state || verdict.wakeable !== before.wakeable || verdict.state === "limit";
    if ((isNews || this.leftover(verdict)) && !this.wake) this.review();
  }

  private decide(outlook: Outlook, isAskedFor = false): void {
    // Two agents could steer each other for ever without a single wake.
    this.steering = outlook.brake === "chain" ? 0 : outlook.steering;
    if (this.wake) return;
    const now = Date.now();
    const { room, member, tracker } = this.target;
    clearTimeout(this.timer);
    const verdict = outlook.waking > 0 ? tracker.look() : tracker.verdict;
    if (this.leftover(verdict)) return this.eraseLeftover(now);
    if (outlook.waking === 0) {
      this.publish(undefined, outlook);
      return this.remindAfterLimit(now);
    }
    if (now < this.busyUntil) {
      this.publish(this.hold, outlook);
      return this.reviewAt(this.busyUntil);
    }

    const hold = holdFor({
      ...{ now, verdict, outlook, lastKeyAt: this.lastKeyAt, limit: this.limit },
      stateSince: this.target.tracker.stateSince,
      connectedAt: this.handshake.endsAt,
      isAskedFor,
      isInForeground: () => this.target.isInForeground(),
    });
    this.publish(hold, outlook);
    if (hold) {
      if (hold.until) this.reviewAt(hold.until);
      const isOwnTurn = verdict.state === "working" && outlook.attempts > 0 && outlook.brake === null;
      if (!isOwnTurn) void room.hold({ member: member.id, reason: `${member.name} ${hold.reason}` });
    } else if (outlook.attempts >= wakeAttemptsMax) {
      void room.fail({ member: member.id, reason: `${member.name} did not read it after ${wakeAttemptsMax} wakes` });
    } else this.startWake(outlook, now);
  }

  private remindAfterLimit(now: number): void {
    const { remindAt } = this.limit;
    if (remindAt === undefined) return;
    if (now < remindAt) return this.reviewAt(remindAt);
    this.limit.reminded();
    void this.target.room.remind({ member: this.target.member.id, text: reminder });
  }

  private startWake(outlook: Outlook, now: number): void {
    const { room, member, tracker } = this.target;
    // After a wake that brought nothing, or on a screen that has changed, the hook may be what is broken.
    const needsInbox =
      !this.target.canHookCarry(outlook.chars) || outlook.attempts > 0 || tracker.verdict.prompt !== "";
    this.ownLine = { text: wakeLine(outlook.count, needsInbox), typedAt: now };
    this.wake = new Wake(this.ownLine.text, this.target, (outcome) => this.onWakeEnded(outcome));
    void room.countWake(member.id);
  }

  private onWakeEnded(outcome: WakeOutcome): void {
    const { isTaken, mayStillBeTaken } = this.wake!;
    this.wake = undefined;
    this.wakeEndedAt = Date.now();
    this.emit("ended", outcome);
    if (this.isClosed) return;
    if (outcome === "called-off") void this.target.room.wakeCalledOff(this.target.member.id);
    // Backspaces and held keys need a moment to show, and a submitted line may need a long one.
    this.busyUntil = Date.now() + (isTaken ? 0 : mayStillBeTaken ? uptakeMsMax : keyQuietMs);
    this.review();
  }

  /** Our line is back in the prompt, or was never submitted: alone, or at the end with no key pressed since. */
  private leftover({ state, prompt }: Verdict): boolean {
    if (!this.ownLine || state !== "draft") return false;
    const [shown, own] = [squashed(prompt), squashed(this.ownLine.text)];
    return shown === own || (shown.endsWith(own) && this.lastKeyAt < this.ownLine.typedAt);
  }

  private eraseLeftover(now: number): void {
    const quietAt = Math.max(this.lastKeyAt, this.wakeEndedAt) + keyQuietMs;
    if (now < quietAt) return this.reviewAt(quietAt);
    if (!this.leftover(this.target.tracker.look())) return;
    const toEndOfLine = this.lastKeyAt > this.ownLine!.typedAt ? "\x05" : "";
    this.target.pane.write(toEndOfLine + erasing(this.ownLine!.text.length));
    this.ownLine = undefined;
    this.busyUntil = now + keyQuietMs;
    this.reviewAt(this.busyUntil);
  }

  private reviewAt(time: number): void {
    this.timer = setTimeout(() => this.review(), Math.min(time - Date.now() + 1, timerMsMax));
  }

  private publish(hold: Hold | undefined, { failed, waking, brake }: Outlook): void {
    const isDue = waking > 0 && brake === null;
    const isOtherHold = hold?.reason !== this.hold?.reason || hold?.remedy !== this.hold?.remedy;
    const isChanged = isOtherHold || failed !== this.failed || isDue !== this.isDue;
    this.isDue = isDue;
    this.hold = hold;
    this.failed = failed;
    if (isChanged) this.emit("changed");
  }
}
