// What the console shows of one channel or thread.

import { isoTime, type Store } from "../storage/store.js";
import type { TimelineEntry } from "../types.js";
import { generalId } from "./channels.js";
import { messageFor, messageWithId } from "./messages.js";

interface EventRow {
  readonly id: number;
  readonly at: number;
  readonly type: string;
  readonly member: number | null;
  readonly message: number | null;
  readonly detail: string;
  readonly name: string | null;
}

export interface TimelineQuery {
  /** Its id. Default: #general. The caller has made sure that the reader may read it. */
  readonly channel?: number;
  /** Only the messages of the thread that begins with this one. */
  readonly thread?: number | undefined;
  /** Ids of entries' events, both left out of the result. */
  readonly after?: number | undefined;
  readonly before?: number | undefined;
  readonly limit: number;
  /** Take the oldest in the range, and not the newest. */
  readonly isFromStart?: boolean;
}

const selectEvents = "SELECT e.*, name FROM events e LEFT JOIN members ON members.id = e.member";
const noEnd = Number.MAX_SAFE_INTEGER;

function rowsOf(store: Store, query: TimelineQuery): EventRow[] {
  const { channel = generalId, thread, after = 0, before = noEnd, limit } = query;
  const order = query.isFromStart ? "ASC" : "DESC";
  if (thread === undefined) {
    const sql = `${selectEvents} WHERE e.channel = ? AND e.id > ? AND e.id < ? AND type != 'receipt'
      AND type NOT IN ('edited', 'deleted', 'reacted', 'followed', 'unfollowed') ORDER BY e.id ${order} LIMIT ?`;
    return store.all(sql, channel, after, before, limit);
  }
  const messageOf = (event: number) => store.value<number>("SELECT message FROM events WHERE id = ?", event);
  const replies = `SELECT id FROM messages WHERE thread = ? AND id > ? AND id < ? ORDER BY id ${order} LIMIT ?`;
  return store.all(
    `${selectEvents} WHERE type = 'message' AND message IN (SELECT ? UNION ALL SELECT id FROM (${replies}))
     AND +e.id > ? AND +e.id < ? ORDER BY message ${order} LIMIT ?`,
    ...[thread, thread, messageOf(after) ?? 0, messageOf(before) ?? noEnd, limit],
    ...[after, before, limit],
  );
}

/** Oldest first. Receipts, edits and reactions show in their message and not as entries. */
export function timeline(store: Store, query: TimelineQuery): TimelineEntry[] {
  return rowsOf(store, query)
    .sort((a, b) => a.id - b.id)
    .map(({ detail, name, ...event }) => ({
      event: { ...event, ...JSON.parse(detail), at: isoTime(event.at) },
      name,
      message: event.type === "message" ? messageWithId(store, event.message!) : null,
    }));
}

/** Where a message stands in the timelines. */
export function locate(
  store: Store,
  { member, id }: { member: number; id: number },
): { channel: number; event: number } {
  const { channelId } = messageFor(store, member, id);
  const sql = "SELECT id FROM events WHERE type = 'message' AND message = ?";
  return { channel: channelId, event: store.value<number>(sql, id)! };
}
