// What has happened since an agent's model last took a prompt: what it was asked, whether it worked, and its answer.
import type { Room } from "../room/rules.js";
import type { Letter } from "../room/types.js";
import { Questions } from "./questions.js";

export class ModelTurn {
  startedAt = 0;
  /** Undefined while it runs. */
  endedAt: number | undefined = 0;
  questions = new Questions();
  private answer = "";
  private hasMadeProgress = false;
  /** The stop guard asks once. The CLIs' own flag for that is also set by the user's hooks, and by some always. */
  private wasAskedToHandOff = false;

  constructor(
    private readonly room: Room,
    private readonly member: number,
  ) {}

  get publicAnswer(): string {
    return this.questions.hasReadPrivate ? "" : this.answer;
  }

  begin(isWake: boolean): void {
    // A prompt in mid-turn joins that turn, which still owes its answer. Some CLIs make one of the stop guard's words.
    if (this.endedAt !== undefined && !this.wasAskedToHandOff) this.questions = new Questions();
    if (!this.wasAskedToHandOff) this.answer = "";
    if (isWake) this.wasAskedToHandOff = false;
    this.startedAt = Date.now();
    this.endedAt = undefined;
    this.hasMadeProgress = false;
  }

  received(letters: readonly Letter[]): void {
    this.questions.add(letters);
    // Mail sets the length of the chain, so progress has to be shown anew after it.
    if (letters.length > 0) this.hasMadeProgress = false;
  }

  noteProgress(): void {
    if (!this.hasMadeProgress) void this.room.progress({ member: this.member, since: this.startedAt });
    this.hasMadeProgress = true;
  }

  /** Takes the model's last words. False if it is to be sent back to hand off first. */
  mayEndWith(answer: string, owesHandoff: boolean): boolean {
    // What it says to the stop guard adds to its answer: often it is just "Done".
    this.answer = this.wasAskedToHandOff ? `${this.answer}\n\n${answer}` : answer;
    this.wasAskedToHandOff = owesHandoff && !this.wasAskedToHandOff;
    return !this.wasAskedToHandOff;
  }

  /** Posts its answer wherever it was asked and has said nothing. */
  async end(): Promise<void> {
    const owed = this.questions.settle();
    this.endedAt = Date.now();
    const { privateChannel } = this.questions;
    if (owed.length > 0)
      await this.room.postAnswer({ author: this.member, text: this.answer, to: owed, privateChannel });
  }

  abort(): void {
    this.endedAt = Date.now();
    this.questions.settle();
  }

  /** With no hook at its prompt, coming to rest is the only sign that one turn's questions are done with. */
  sawIdle(): void {
    if (this.startedAt === 0) this.questions = new Questions();
  }
}
