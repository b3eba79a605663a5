// One running agent CLI, joined to its member of the room: what its hooks mean, and what they are answered.

import { EventEmitter } from "node:events";
import type { Pane } from "../../panes/pane.js";
import type { StatusReport } from "../../panes/signals.js";
import type { HookAnswer, HookEvent, Provider } from "../../providers/provider.js";
import { type PaneState, signalsAtLaunch, type Verdict } from "../../providers/verdict.js";
import type { BrakeSettings } from "../room/mail/brake.js";
import type { Room } from "../room/rules.js";
import type { Member, RoomEvent } from "../room/types.js";
import { hookCharsMax, inboxCharsMax } from "../shared/limits.js";
import { Courier, type Delivery } from "./courier.js";
import { Guard, type GuardOptions } from "./guard.js";
import { ModelTurn } from "./model-turn.js";
import { whoWaits } from "./needs.js";
import { Recapper } from "./recapper.js";
import { Tracker } from "./tracker.js";
import { isWakeLine, wakeMark } from "./wake-line.js";
import { Waker } from "./waker.js";

export interface AgentOptions extends GuardOptions {
  readonly provider: Provider;
  readonly role?: string | undefined;
  readonly pane: Pane;
  readonly brake: BrakeSettings;
  /** The conversation that it resumes. */
  readonly conversation?: string | undefined;
  /** The process group that the CLI runs in. */
  group(): number | undefined;
}

const stalledStates: readonly PaneState[] = ["blocked", "limit"];

export class Agent extends EventEmitter<{ changed: [] }> {
  member: Member;
  readonly provider: Provider;
  readonly role: string | undefined;
  readonly pane: Pane;
  readonly room: Room;
  readonly brake: BrakeSettings;
  readonly tracker: Tracker;
  readonly waker: Waker;
  readonly courier: Courier;
  readonly guard: Guard;
  private readonly recapper: Recapper;
  private readonly turn: ModelTurn;
  /** Those who wait for the stick that it holds. */
  holdsUp: readonly string[] = [];
  /** The conversation to resume, once it has had a prompt. */
  conversation: string | undefined;
  private followed: string | undefined;
  private readonly stopListening: () => void;

  constructor(private readonly options: AgentOptions) {
    super();
    ({ member: this.member, provider: this.provider, role: this.role } = options);
    ({ pane: this.pane, room: this.room, brake: this.brake } = options);
    const { provider, role, checkout } = options;
    this.turn = new ModelTurn(this.room, this.member.id);
    this.guard = new Guard(options);
    const { isUnguarded } = this;
    const audience = () => ({ name: this.member.name, provider: provider.name, role, checkout, isUnguarded });
    const isResumed = options.conversation !== undefined;
    this.conversation = options.conversation;
    this.courier = new Courier(this.room, this.member.id, audience, isResumed);
    this.recapper = new Recapper(this.room, this.member.id, options.conversation);
    this.tracker = new Tracker(this.pane, provider, signalsAtLaunch(provider, isResumed));
    this.waker = new Waker(this);
    this.tracker.on("changed", (before) => this.onVerdict(before)).on("report", (report) => this.onReport(report));
    this.waker.on("changed", () => this.emit("changed"));
    this.stopListening = this.room.listen((events) => this.onEvents(events));
    this.waker.review();
  }

  get verdict(): Verdict {
    return this.tracker.verdict;
  }

  /** Its last words, which stand in for a handoff if it sits on the stick. Anyone can read a handoff. */
  get publicAnswer(): string {
    return this.turn.publicAnswer;
  }

  get askedIn(): number | undefined {
    return this.turn.questions.channel;
  }

  get hasHadPrompt(): boolean {
    return this.turn.startedAt > 0;
  }

  /** Nothing stops its edits, and none of them takes the stick. */
  get isUnguarded(): boolean {
    return this.provider.lacksToolHooks === true || this.options.settings.enforce === "off";
  }

  setHoldsUp(waiting: readonly string[]): void {
    if (waiting.join() === this.holdsUp.join()) return;
    this.holdsUp = waiting;
    this.emit("changed");
  }

  isInForeground(): boolean {
    const group = this.options.group();
    return group !== undefined && group === this.pane.foregroundGroup();
  }

  canHookCarry(chars: number): boolean {
    return this.provider.hookCarriesMail && chars <= this.courier.hookCharsFree();
  }

  async inbox(signal: AbortSignal): Promise<Delivery> {
    this.waker.wakeTaken();
    const delivery = this.received(await this.courier.byInbox(this.provider.inboxPage, signal));
    const bytesMax = this.provider.inboxPage?.bytes ?? inboxCharsMax;
    return { ...delivery, text: await this.recapper.before(delivery.text, bytesMax, signal) };
  }

  async hook(payload: unknown, signal: AbortSignal): Promise<unknown> {
    const event = this.provider.readHook(payload);
    if (!event) return {};
    // A CLI that the agent started writes as the agent.
    if (!this.isOwn(event)) return this.provider.answerHook(event, await this.guard.hook(event));
    this.recapper.saw(event);
    // Neither an interrupt nor an exit says that the model got the text handed over before it.
    if (event.type === "abort" && !event.error) this.courier.sawRest();
    else if (event.type !== "end") this.courier.sawLife();
    if (event.type === "stop") return this.provider.answerHook(event, await this.onStop(event));
    const guarded = "tool" in event ? await this.guard.hook(event) : {};
    if (guarded.refusal) return this.provider.answerHook(event, guarded);
    this.tracker.hook(event);
    const { context } = await this.answer(event, signal);
    const told = [guarded.context, context].filter(Boolean).join("\n\n");
    const reachesModel =
      event.type === "prompt" ? this.provider.hookCarriesMail : event.type === "after-tool" && !event.isSubagent;
    return this.provider.answerHook(event, {
      context: reachesModel ? await this.recapper.before(told, hookCharsMax, signal) : told,
    });
  }

  close(): void {
    this.courier.close();
    this.stopListening();
    this.waker.close();
    this.tracker.close();
    this.removeAllListeners();
  }

  /**
   * A CLI that the agent itself starts can inherit its hooks. So another conversation is followed only when this
   * pane's own has ended, or something was typed here between turns.
   */
  private isOwn({ type, conversation }: HookEvent): boolean {
    const isTypedHere = this.waker.lastInputAt > (this.turn.endedAt ?? Infinity);
    if (conversation && (!this.followed || (isTypedHere && (type === "prompt" || type === "session")))) {
      this.followed = conversation;
    }
    if (conversation && conversation !== this.followed) return false;
    if (type === "end") this.followed = undefined;
    return true;
  }

  private async answer(event: HookEvent, signal: AbortSignal): Promise<HookAnswer> {
    switch (event.type) {
      case "session":
        return event.isFresh ? { context: this.courier.introduction() } : {};
      case "prompt":
        return this.onPrompt(event, signal);
      case "before-tool":
        if (!event.tool.isOurs) this.turn.noteProgress();
        return {};
      case "after-tool":
        return this.waker.steering > 0 && !event.isSubagent ? this.steer(signal) : {};
      case "abort":
        this.turn.abort();
        return {};
      default:
        return {};
    }
  }

  private async onPrompt(event: HookEvent & { type: "prompt" }, signal: AbortSignal): Promise<HookAnswer> {
    if (event.conversation && event.conversation !== this.conversation) {
      this.conversation = event.conversation;
      this.emit("changed");
    }
    const isTyped = this.waker.lastInputAt > this.turn.startedAt;
    const isWake = isWakeLine(event.text);
    this.turn.begin(isWake);
    if (!isWake) {
      if (isTyped) this.turn.noteProgress();
      if (isTyped) void this.room.setCause({ member: this.member.id, message: null });
      return {};
    }
    this.waker.wakeTaken();
    if (!this.provider.hookCarriesMail) return {};
    return { context: this.received(await this.courier.withPrompt(signal)).text };
  }

  private async steer(signal: AbortSignal): Promise<HookAnswer> {
    const delivery = this.received(await this.courier.afterTool(signal));
    return delivery.letters.length + delivery.remaining > 0 ? { context: delivery.text } : {};
  }

  private async onStop(event: HookEvent & { type: "stop" }): Promise<HookAnswer> {
    this.courier.sawTurnEnd();
    const waiting = await this.room.rest(this.member.id);
    const owesHandoff = waiting.length > 0 && this.options.settings.stop_guard;
    if (!this.turn.mayEndWith(event.answer, owesHandoff)) {
      const who = whoWaits(waiting);
      return { refusal: `You hold the stick and ${who} for it. Call stick_pass with your status and the next action.` };
    }
    await this.turn.end();
    this.tracker.hook(event);
    return {};
  }

  private received(delivery: Delivery): Delivery {
    this.turn.received(delivery.letters);
    return delivery;
  }

  private onReport({ state }: StatusReport): void {
    if (state === "idle") this.courier.sawRest();
    else if (state !== "clear") this.courier.sawActivity();
  }

  private onVerdict(before: Verdict): void {
    const { state, prompt, detail } = this.verdict;
    // First, because a handoff that was taken back is unread, and so keeps its stick.
    if (state === "draft" && prompt?.includes(wakeMark)) {
      this.courier.sawPromptReturn();
      this.recapper.sawPromptReturn();
    }
    if (state === "idle" && before.state === "working") this.turn.sawIdle();
    const wasBusy = before.state === "working" || before.state === "blocked";
    if (wasBusy && (state === "idle" || state === "draft" || state === "limit")) {
      this.turn.endedAt ??= Date.now();
      this.courier.sawRest();
      this.options.turns.toolCall(this.member.id, "all-ended");
      void this.room.rest(this.member.id);
    }
    if (state === "blocked" && before.state !== "blocked") this.guard.sawDialog("asked");
    if (state !== "blocked" && before.state === "blocked") this.guard.sawDialog("went-on");
    const isStalled = stalledStates.includes(state);
    if (isStalled !== stalledStates.includes(before.state))
      void this.room.setStalled({ member: this.member.id, isStalled });
    if (state !== before.state || detail !== before.detail) this.emit("changed");
  }

  private onEvents(events: readonly RoomEvent[]): void {
    const own = this.member.id;
    for (const { type, member, channel } of events)
      if (type === "message" && member === own) this.turn.questions.answeredIn(channel);
    const isNews = ({ type, member }: RoomEvent): boolean =>
      ["message", "paused", "resumed", "warned"].includes(type) || (type === "receipt" && member === own);
    if (events.some(isNews)) this.waker.review();
  }
}
