// Events for many readers at once. Each is read once, with what it refers to and who may hear of it.

import { mayRead } from "../conversation/channels.js";
import { messageWithId, receiptColumns } from "../conversation/messages.js";
import { systemId } from "../members/members.js";
import type { LoggedEvent } from "../memory/event-log.js";
import { lastId } from "../storage/by-time.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Message, Receipt } from "../types.js";

export interface FedEvent extends Pick<LoggedEvent, "id" | "at" | "type" | "member" | "channel" | "message"> {
  /** The message as it is now, so one that was deleted since has no text. */
  readonly body?: Message;
  /** For a `receipt` event, in place of the body. */
  readonly receipt?: Receipt | undefined;
  readonly [detail: string]: unknown;
}

export interface Feed {
  readonly items: readonly { readonly event: FedEvent; readonly readers: readonly number[] }[];
  /** Where to read on from. */
  readonly last: number;
  readonly isLatest: boolean;
}

interface Row extends Pick<FedEvent, "id" | "type" | "member" | "channel" | "message"> {
  readonly at: number;
  readonly memberId: number;
  readonly channelId: number;
  readonly detail: string;
}

/** One call reads no more than this, so that other calls get their turn. */
const sliceEvents = 200;
const sliceChars = 256 * 1024;

/** To tell everyone of everyone's quiet mail would cost the square of their number. */
const isNews = ({ urgency, state }: Receipt): boolean => urgency !== "quiet" || state === "acked";

export const lastEventId = (store: Store): number => lastId(store, "events");

export function feed(store: Store, { after, readers }: { after: number; readers: readonly number[] }): Feed {
  const rows = store.all<Row>(
    `SELECT e.id, e.at, e.type, members.name AS member, channel_names.name AS channel, e.message, e.detail,
       e.member AS memberId, e.channel AS channelId
     FROM events e LEFT JOIN members ON members.id = e.member LEFT JOIN channel_names ON channel_names.id = e.channel
     WHERE e.id > ? ORDER BY e.id LIMIT ${sliceEvents}`,
    after,
  );
  const audiences = new Map<number, readonly number[]>();
  const items: Feed["items"][number][] = [];
  let [last, chars] = [after, 0];
  for (const { detail, memberId, channelId, ...row } of rows) {
    if (chars > sliceChars) break;
    last = row.id;
    const audience = audiences.get(channelId) ?? audienceOf(store, channelId, readers);
    audiences.set(channelId, audience);
    if (audience.length === 0) continue;
    const fields = { ...row, at: isoTime(row.at) };
    const event: FedEvent = { ...fields, ...JSON.parse(detail), ...fields, ...subjectOf(store, row, memberId) };
    chars += event.body?.text.length ?? 0;
    const isOwnAffair = event.receipt && !isNews(event.receipt);
    items.push({ event, readers: isOwnAffair ? audience.filter((reader) => reader === memberId) : audience });
  }
  return { items, last, isLatest: last >= lastEventId(store) || rows.length === 0 };
}

function audienceOf(store: Store, channel: number, readers: readonly number[]): readonly number[] {
  return mayRead(store, systemId, channel) ? readers : readers.filter((reader) => mayRead(store, reader, channel));
}

function subjectOf(store: Store, { type, message }: Pick<Row, "type" | "message">, member: number) {
  if (message === null) return {};
  if (type !== "receipt") {
    const body = messageWithId(store, message);
    return { body: { ...body, receipts: body.receipts.filter(isNews) } };
  }
  const sql = `SELECT ${receiptColumns} FROM receipts JOIN members ON id = member WHERE message = ? AND member = ?`;
  return { receipt: store.get<Receipt>(sql, message, member) };
}
