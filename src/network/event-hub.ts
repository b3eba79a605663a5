// Sends the room's events to every open stream. Those that are up to date share one read of the log.
import type { Feed } from "../room/guests/feed.js";
import type { Room } from "../room/rules.js";
import { type Sse, sseText } from "./sse.js";

interface Reader {
  readonly member: number;
  readonly stream: Sse;
  /** The last event that it was sent or passed over for. */
  after: number;
}

export class EventHub {
  private readonly upToDate = new Set<Reader>();
  private isSending = false;
  private hasNews = false;

  constructor(private readonly room: Room) {
    room.listen(() => this.sendNews());
  }

  /** The past goes at the reader's own pace. From then on it must keep up. */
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

  private async sendNews(): Promise<void> {
    this.hasNews = true;
    if (this.isSending) return;
    this.isSending = true;
    while (this.hasNews && this.upToDate.size > 0) {
      this.hasNews = false;
      const readers = [...this.upToDate];
      try {
        const feed = await this.room.feed({
          after: Math.min(...readers.map(({ after }) => after)),
          readers: [...new Set(readers.map(({ member }) => member))],
        });
        deliver(feed, readers);
        this.hasNews ||= !feed.isLatest;
      } catch (error) {
        console.error(error);
        for (const { stream } of readers) stream.drop();
      }
    }
    this.isSending = false;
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
