// An outside member has no process for us to watch. It is here for as long as it keeps calling.
import type { Room } from "../room/rules.js";
import type { Member } from "../room/types.js";

export class Attendance {
  /** One timer for each member that is online. It fires once, and an offline member costs nothing. */
  private readonly silences = new Map<number, NodeJS.Timeout>();
  private readonly underWay = new Map<number, number>();

  constructor(
    private readonly room: Room,
    private readonly silentMsMax: () => number,
  ) {
    room.listen(async (events) => {
      if (!events.some(({ type }) => type === "joined")) return;
      const joined = (await room.members()).filter(({ id }) => events.some(({ member }) => member === id));
      for (const member of joined) this.saw(member);
    });
  }

  /** A member is not silent while a request of its own runs, however long that waits. */
  sawRequest(member: Member, ended: AbortSignal): void {
    if (member.kind !== "outside" || ended.aborted) return;
    const count = (step: number): void => {
      this.underWay.set(member.id, (this.underWay.get(member.id) ?? 0) + step);
      this.saw(member);
    };
    count(1);
    ended.addEventListener("abort", () => count(-1));
  }

  private saw({ id, kind }: Member): void {
    if (kind !== "outside") return;
    if (!this.silences.has(id)) this.mark(id, false);
    clearTimeout(this.silences.get(id));
    const fallSilent = (): void => {
      if (this.underWay.get(id)) return;
      this.silences.delete(id);
      this.mark(id, true);
    };
    this.silences.set(id, setTimeout(fallSilent, this.silentMsMax()).unref());
  }

  private mark(member: number, isOffline: boolean): void {
    this.room.setOffline({ member, isOffline }).catch(console.error);
  }
}
