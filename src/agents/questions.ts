// What an agent was asked in its current turn and where, so that what it says goes back to the same place.
import type { Letter } from "../room/types.js";
import { operatorName } from "../shared/names.js";

export class Questions {
  /** Those that it has not answered in their own channel. */
  private owed: Letter[] = [];
  private asked: Letter[] = [];
  hasReadPrivate = false;

  /** The id of the channel for what it says without naming one. A private one wins, so that a slip leaks nothing. */
  get channel(): number | undefined {
    const written = this.asked.filter(({ kind }) => kind === "text");
    const channels = new Set(written.map(({ channelId }) => channelId));
    return this.privateChannel ?? (channels.size === 1 ? written[0]!.channelId : undefined);
  }

  /** Where it was last asked in private, whether or not it has answered there. */
  get privateChannel(): number | undefined {
    return this.asked.findLast(({ kind, isPrivate }) => kind === "text" && isPrivate)?.channelId;
  }

  add(letters: readonly Letter[]): void {
    const asking = letters.filter(({ kind, urgency }) => urgency !== "quiet" && kind !== "answer");
    // A follower need not answer each reply of a peer. A private one stays, so that no answer to it goes out in public.
    this.owed.push(
      ...asking.filter(({ cause, from, isPrivate }) => cause !== "thread" || from === operatorName || isPrivate),
    );
    this.asked.push(...asking);
    this.hasReadPrivate ||= letters.some(({ isPrivate, kind }) => isPrivate && kind !== "notice");
  }

  answeredIn(channel: number): void {
    this.owed = this.owed.filter(({ channelId }) => channelId !== channel);
  }

  /** Returns the ids of those that had no answer. */
  settle(): number[] {
    return this.owed.splice(0).map(({ id }) => id);
  }
}
