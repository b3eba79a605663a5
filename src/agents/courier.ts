// Hands an agent its mail, and confirms it only once the agent shows life afterwards.
import type { HandOver } from "../room/receipts.js";
import type { Room } from "../room/rules.js";
import type { Letter } from "../room/types.js";
import { envelope } from "../shared/envelope.js";
import { hookCharsMax, inboxCharsMax } from "../shared/limits.js";
import { type Audience, briefing, standingInstructions } from "./instructions.js";

export interface Delivery {
  readonly letters: Letter[];
  readonly remaining: number;
  /** What the model reads. */
  readonly text: string;
}

/** Room for the notes that close an envelope. */
const noteChars = 400;

export class Courier {
  private isUnconfirmed = false;
  private toldInstructions = "";

  constructor(
    private readonly room: Room,
    private readonly member: number,
    private readonly audience: () => Audience,
  ) {}

  /** Everything that a new conversation is told. */
  introduction(): string {
    this.toldInstructions = standingInstructions(this.audience());
    return [briefing(this.audience()), this.toldInstructions].join("\n\n").trim();
  }

  /** A resumed conversation keeps the instructions it began with, whatever they were. */
  forgetWhatWasTold(): void {
    this.toldInstructions = "";
  }

  hookCharsFree(): number {
    return hookCharsMax - noteChars - this.instructionNews().text.length;
  }

  byHook(onlySteering: boolean, signal: AbortSignal): Promise<Delivery> {
    return this.deliver({ charsMax: this.hookCharsFree(), onlySteering }, signal);
  }

  byInbox(signal: AbortSignal): Promise<Delivery> {
    return this.deliver({ charsMax: inboxCharsMax, atLeastOne: true }, signal);
  }

  sawLife(): void {
    if (this.isUnconfirmed) void this.room.confirm(this.member);
    this.isUnconfirmed = false;
  }

  /** The text did not reach the conversation after all. Returns whether there was any. */
  recall(): boolean {
    const wasUnconfirmed = this.isUnconfirmed;
    if (wasUnconfirmed) void this.room.offerAgain(this.member);
    this.isUnconfirmed = false;
    return wasUnconfirmed;
  }

  private async deliver(request: Omit<HandOver, "member">, signal: AbortSignal): Promise<Delivery> {
    const { letters, remaining } = await this.room.handOver({ member: this.member, ...request });
    if (letters.length === 0) return { letters, remaining, text: envelope(letters, remaining) };
    this.isUnconfirmed = true;
    // The CLI gave up on the request before our answer went out.
    if (signal.aborted) this.recall();
    const news = this.instructionNews();
    this.toldInstructions = news.current;
    return { letters, remaining, text: news.text + envelope(letters, remaining) };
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
