// The messages of one channel or thread: some pages of its history, kept up to date by events.
import { signal } from "@preact/signals";
import { pageMessagesMax } from "../../shared/limits.js";
import { call } from "./api.js";
import { keyOf } from "./room.js";
import { onEvent } from "./session.js";
import type { Message, RoomEvent } from "./types.js";

const pageSize = 50;

export type Place = { readonly channel: string; readonly thread?: number };

interface Page {
  /** The oldest first. */
  readonly messages: readonly Message[];
  readonly next: string | null;
  /** It is a stretch round an old message, and new ones do not follow it. */
  readonly isPast?: boolean;
}

export class Feed {
  readonly page = signal<Page | undefined>();
  readonly error = signal<string | undefined>();
  /** Events that came while a page was on its way, and that it may not show yet. */
  private early: RoomEvent[] | undefined;

  /** `at` is a message that the first page must hold. */
  constructor(
    readonly place: Place,
    readonly at?: number,
  ) {}

  /** Returns the way to stop following. */
  follow(): () => void {
    const open = (): Promise<void> => this.load(() => this.firstPage());
    open();
    return onEvent((event) => {
      // A direct conversation does not exist until its first message, nor a private channel for an outsider.
      if (this.error.value && /^(connected|channel)$/.test(event.type)) open();
      if (this.early) this.early.push(event);
      else this.apply(event);
    });
  }

  async loadEarlier(): Promise<void> {
    const page = this.page.value;
    if (!page?.next || this.early) return;
    await this.load(async () => {
      const earlier = await this.fetch(page.next!);
      return { ...page, ...earlier, messages: [...earlier.messages, ...page.messages] };
    });
  }

  forgetOldest(): void {
    const page = this.page.value;
    if (!page || page.messages.length <= pageMessagesMax || this.early) return;
    const messages = page.messages.slice(pageSize - pageMessagesMax);
    this.page.value = { ...page, messages, next: `${messages[0]!.id}` };
  }

  private async firstPage(): Promise<Page> {
    const latest = await this.fetch(undefined, this.at ? pageMessagesMax - pageSize : pageSize);
    if (!this.at || !latest.next || latest.messages[0]!.id <= this.at) return latest;
    return { ...(await this.fetch(`${this.at + pageSize}`, 2 * pageSize)), isPast: true };
  }

  private async fetch(cursor: string | undefined, limit = pageSize): Promise<Page> {
    const { channel, thread } = this.place;
    const { messages, next } = await (thread
      ? call<Page>("thread", { id: thread, cursor, limit })
      : call<Page>("history", { channel, cursor, limit }));
    return { messages: messages.toReversed(), next };
  }

  private async load(page: () => Promise<Page>): Promise<void> {
    this.early ??= [];
    try {
      this.page.value = await page();
      this.error.value = undefined;
    } catch (error) {
      this.error.value = (error as Error).message;
    }
    const early = this.early ?? [];
    this.early = undefined;
    for (const event of early) this.apply(event);
  }

  private apply({ type, message: id, body, receipt }: RoomEvent): void {
    if (receipt) {
      this.change(id!, (message) => ({
        ...message,
        receipts: [...message.receipts.filter(({ to }) => to !== receipt.to), receipt],
      }));
    }
    if (!body) return;
    this.change(body.id, () => body);
    const page = this.page.value;
    if (type !== "message" || !page || !this.belongs(body)) return;
    if (!page.isPast && body.id > (page.messages.at(-1)?.id ?? 0)) {
      this.page.value = { ...page, messages: [...page.messages, body] };
    }
    if (body.thread) this.countReplies(body.thread);
  }

  private belongs({ id, channel, thread: root }: Message): boolean {
    const { thread } = this.place;
    return thread ? id === thread || root === thread : keyOf(channel) === this.place.channel;
  }

  private async countReplies(id: number): Promise<void> {
    if (this.place.thread || !this.page.value?.messages.some((message) => message.id === id)) return;
    const root = await call<Message>("message", { id }).catch(() => undefined);
    this.change(id, (message) => ({ ...message, replies: Math.max(message.replies, root?.replies ?? 0) }));
  }

  private change(id: number, changed: (message: Message) => Message): void {
    const page = this.page.value;
    const index = page?.messages.findLastIndex((message) => message.id === id) ?? -1;
    if (page && index >= 0)
      this.page.value = { ...page, messages: page.messages.with(index, changed(page.messages[index]!)) };
  }
}
