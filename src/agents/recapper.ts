// Owes an agent the room's recap whenever its context is new. The recap rides on a hook or a call, and wakes nobody.
import type { HookEvent } from "../../providers/provider.js";
import type { Room } from "../room/rules.js";
import { recapBytesMax } from "../shared/limits.js";
import { recapText } from "../shared/texts/recap-text.js";

export class Recapper {
  private isDue: boolean;
  /** It went out, and nothing has shown yet that it arrived. */
  private isUnconfirmed = false;

  constructor(
    private readonly room: Room,
    private readonly member: number,
    private conversation: string | undefined,
  ) {
    this.isDue = conversation === undefined;
  }

  /** Another conversation follows a /clear. A compacted one has lost its detail. */
  saw({ type, conversation = this.conversation }: HookEvent): void {
    if (type !== "abort") this.isUnconfirmed = false;
    if (type === "compacted" || conversation !== (this.conversation ?? conversation)) this.isDue = true;
    this.conversation = conversation;
  }

  /** The CLI took the prompt back, with what we had added to it. */
  sawPromptReturn(): void {
    this.isDue ||= this.isUnconfirmed;
  }

  /** A text for the model, with the recap before it if that is due and both fit. Else it waits for the next. */
  async before(text: string, bytesMax: number, signal: AbortSignal): Promise<string> {
    if (!this.isDue) return text;
    // A room that cannot answer now must not cost the model the text.
    const recap = await this.room.recap(this.member).catch(console.error);
    if (!recap) return text;
    const both = [recapText(recap, recapBytesMax), text].filter(Boolean).join("\n\n");
    if (!this.isDue || signal.aborted || Buffer.byteLength(both) > bytesMax) return text;
    this.isDue = false;
    this.isUnconfirmed = true;
    return both;
  }
}
