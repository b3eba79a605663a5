import { generalId } from "./channels.js";
import { messageWithId } from "./messages.js";
import { isoTime, type Store } from "./store.js";
import type { TimelineEntry } from "./types.js";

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
  /** Event ids, both left out of the result. */
  readonly after?: number;
  readonly before?: number;
  readonly limit: number;
}

/** The newest entries in a range, oldest first. Receipts show in their message and not as entries. */
export function timeline(
  store: Store,
  { after = 0, before = Number.MAX_SAFE_INTEGER, limit }: TimelineQuery,
): TimelineEntry[] {
  const rows = store.all<EventRow>(
    `SELECT e.*, name FROM events e LEFT JOIN members ON members.id = member
     WHERE e.channel = ? AND e.id > ? AND e.id < ? AND type != 'receipt' ORDER BY e.id DESC LIMIT ?`,
    generalId,
    after,
    before,
    limit,
  );
  return rows.reverse().map(({ detail, name, ...event }) => ({
    event: { ...event, ...JSON.parse(detail), at: isoTime(event.at) },
    name,
    message: event.message === null ? null : messageWithId(store, event.message),
  }));
}
