// Hands an agent its mail, and confirms it only once the agent shows life afterwards.
import type { PageSize } from "../../providers/provider.js";
import type { HandOver } from "../room/mail/receipts.js";
import type { Room } from "../room/rules.js";
import { hookCharsMax, inboxCharsMax } from "../shared/limits.js";
import { envelope, type LetterPart } from "../shared/texts/envelope.js";
import { type Audience, briefing, standingInstructions } from "./instructions.js";
import { pagesOf } from "./pages.js";

export interface Delivery {
  readonly letters: LetterPart[];
  readonly remaining: number;
  /** What the model reads. */
  readonly text: string;
}

/** Room for the notes that close an envelope. */
const noteChars = 480;
/** Long enough for an interrupted prompt to come back into the input box. */
const interruptSettleMs = 2000;

export class Courier {
  private isUnconfirmed = false;
  /** What came with the prompt of a turn that may yet be taken back. */
  private carried: number[] = [];
  /** Undefined if a change may not have arrived. */
  private toldInstructions: string | undefined = "";
  /** What is left of the last hand-over, and how many messages the room kept back from it. */
  private pages: LetterPart[][] = [];
  private keptBack = 0;
  private settleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly room: Room,
    private readonly member: number,
    private readonly audience: () => Audience,
    private readonly isResumed: boolean,
  ) {}

  /** Everything that a new conversation is told. A resumed one keeps the instructions it began with, whatever they were. */
  introduction(): string {
    const instructions = standingInstructions(this.audience());
    if (!this.isResumed) this.toldInstructions = instructions;
    return [briefing(this.audience()), instructions].join("\n\n").trim();
  }

  hookCharsFree(): number {
    return hookCharsMax - noteChars - Buffer.byteLength(this.instructionNews().text);
  }

  async withPrompt(signal: AbortSignal): Promise<Delivery> {
    const delivery = await this.deliver({ charsMax: this.hookCharsFree() }, signal);
    if (!signal.aborted) this.carried = delivery.letters.map(({ id }) => id);
    return delivery;
  }

  afterTool(signal: AbortSignal): Promise<Delivery> {
    return this.deliver({ charsMax: this.hookCharsFree(), onlySteering: true }, signal);
  }

  async byInbox(pageSize: PageSize | undefined, signal: AbortSignal): Promise<Delivery> {
    if (this.pages.length === 0) {
      const request = { member: this.member, charsMax: inboxCharsMax, atLeastOne: true };
      const { letters, remaining } = await this.room.handOver(request);
      this.pages.push(...pagesOf(letters, pageSize));
      this.keptBack = remaining;
    }
    const page = this.pages.shift() ?? [];
    return this.send(page, this.keptBack + this.pages.flat().length, signal);
  }

  /** A status report. The model may not have said a word yet. */
  sawActivity(): void {
    if (this.pages.length > 0) return;
    if (this.isUnconfirmed) void this.room.confirm(this.member);
    this.isUnconfirmed = false;
  }

  /** A hook or a call. The conversation has moved on, with our text in it. */
  sawLife(): void {
    this.carried = [];
    this.sawActivity();
  }

  /** A message of which the model read only the start was not delivered. */
  sawTurnEnd(): void {
    if (this.pages.length > 0) this.offerAgain();
  }

  /** The turn ended with no word of how. Our text is in the conversation, unless the prompt is about to come back. */
  sawRest(): void {
    this.sawTurnEnd();
    clearTimeout(this.settleTimer);
    this.settleTimer = setTimeout(() => this.sawLife(), interruptSettleMs);
  }

  /** Esc before the model's first word takes the prompt back out of the conversation, and our text with it. */
  sawPromptReturn(): void {
    if (this.carried.length === 0) return;
    const reason = `${this.audience().name} was interrupted before it read this`;
    void this.room.takeBack({ member: this.member, messages: this.carried, reason });
    this.carried = [];
    this.forgetDelivery();
  }

  close(): void {
    clearTimeout(this.settleTimer);
  }

  private async deliver(request: Omit<HandOver, "member">, signal: AbortSignal): Promise<Delivery> {
    const { letters, remaining } = await this.room.handOver({ member: this.member, ...request });
    return this.send(letters, remaining, signal);
  }

  private send(letters: LetterPart[], remaining: number, signal: AbortSignal): Delivery {
    if (letters.length === 0) return { letters, remaining, text: envelope(letters, remaining) };
    clearTimeout(this.settleTimer);
    const news = this.instructionNews();
    this.toldInstructions = news.current;
    this.isUnconfirmed = true;
    // The CLI gave up on the request before our answer went out.
    if (signal.aborted) this.offerAgain();
    return { letters, remaining, text: news.text + envelope(letters, remaining) };
  }

  private offerAgain(): void {
    void this.room.offerAgain(this.member);
    this.pages = [];
    this.forgetDelivery();
  }

  private forgetDelivery(): void {
    this.isUnconfirmed = false;
    if (this.toldInstructions) this.toldInstructions = undefined;
  }

  private instructionNews(): { current: string; text: string } {
    const current = standingInstructions(this.audience());
    if (current === this.toldInstructions) return { current, text: "" };
    return {
      current,
      text: `Your standing instructions have changed. From now on they are:\n${current || "(none)"}\n\n`,
    };
  }
}
