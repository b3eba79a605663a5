// The open requests of guests and browsers. They are cut when their ticket, role or name changes.
import type { ServerResponse } from "node:http";
import type { Holder } from "../room/guests/rules.js";
import type { Room } from "../room/rules.js";
import { requestsPerMemberMax } from "../shared/limits.js";
import { HttpRefusal } from "./http-refusal.js";

interface Visit {
  /** Of the ticket. */
  readonly hash: string;
  readonly holder: Holder;
  readonly response: ServerResponse;
  readonly over: AbortController;
}

export class Visits {
  private readonly open = new Set<Visit>();

  constructor(private readonly room: Room) {
    room.listen((events) => {
      if (events.some(({ type }) => ["left", "access", "renamed"].includes(type))) this.recheck().catch(console.error);
    });
  }

  add(visit: Visit): void {
    const { id, name } = visit.holder.member;
    if ([...this.open].filter(({ holder }) => holder.member.id === id).length >= requestsPerMemberMax)
      throw new HttpRefusal(429, `${name} has ${requestsPerMemberMax} requests open, the limit. End one first.`);
    this.open.add(visit);
    visit.response.once("close", () => this.open.delete(visit));
  }

  /** Whoever still has a ticket connects again, and is then judged by the new role. */
  async recheck(): Promise<void> {
    const visits = [...this.open];
    const holders = await this.room.holdersOf(visits.map(({ hash }) => hash));
    for (const [at, { holder, over, response }] of visits.entries()) {
      if (holders[at]?.role === holder.role && holders[at].member.name === holder.member.name) continue;
      // Streams and waits end at this. A call that is under way, such as the one that made the change, gets its answer.
      over.abort();
      if (!response.req.complete) response.destroy();
    }
  }
}
