// Sends the room's events to every open stream. Those that are up to date share one read of the log.

import type { Feed } from "../room/guests/feed.js";
import type { Room } from "../room/rules.js";
import { coalesced } from "../shared/flow/coalesced.js";
import { type Sse, sseText } from "./sse.js";

interface Reader {
  readonly member: number;
  readonly stream: Sse;
  /** The last event that it was sent, or was not allowed to see. */
  after: number;
}

export class EventHub {
  private readonly upToDate = new Set<Reader>();
  private readonly sendNews = coalesced(() => this.sendFeed());

  constructor(private readonly room: Room) {
    room.listen(() => this.sendNews());
  }

  /** Past events are sent as fast as the reader takes them. After that it is dropped if it falls behind. */
  async follow(member: number, stream: Sse, after: number): Promise<void> {
    const reader = { member, stream, after };
    while (!stream.isOver) {
      const feed = await this.room.feed({ after: reader.after, readers: [member] });
      deliver(feed, [reader]);
      if (feed.isLatest) break;
      await stream.drained();
    }
    this.upToDate.add(reader);
    stream.onEnd(() => this.upToDate.delete(reader));
    await this.sendNews();
  }

  private async sendFeed(): Promise<void> {
    const readers = [...this.upToDate];
    if (readers.length === 0) return;
    try {
      const feed = await this.room.feed({
        after: Math.min(...readers.map(({ after }) => after)),
        readers: [...new Set(readers.map(({ member }) => member))],
      });
      deliver(feed, readers);
      if (!feed.isLatest) void this.sendNews();
    } catch (error) {
      console.error(error);
      for (const { stream } of readers) stream.drop();
    }
  }
}

function deliver({ items, last }: Feed, readers: readonly Reader[]): void {
  const texts = items.map(({ event, readers }) => ({
    id: event.id,
    text: sseText(event, { id: event.id }),
    audience: new Set(readers),
  }));
  for (const reader of readers) {
    const own = texts.filter(({ id, audience }) => id > reader.after && audience.has(reader.member));
    if (own.length > 0) reader.stream.write(own.map(({ text }) => text).join(""));
    reader.after = Math.max(reader.after, last);
  }
}
