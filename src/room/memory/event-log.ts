// The event log as a member may read it, with the message that each act followed from.
import { Refusal } from "../../shared/refusal.js";
import { oneLine } from "../../shared/text.js";
import { readable } from "../conversation/channels.js";
import { memberWithId, operatorId } from "../members/members.js";
import { lastId, lastIdBefore } from "../storage/by-time.js";
import { isoTime, type Store } from "../storage/store.js";

export interface LoggedEvent {
  readonly id: number;
  readonly at: string;
  readonly type: string;
  /** Its name today. */
  readonly member: string | null;
  readonly channel: string;
  readonly message: number | null;
  /** The message that it answers, or else the last that woke the member. */
  readonly cause: number | null;
  readonly [detail: string]: unknown;
}

export interface ReplayEntry extends LoggedEvent {
  /** The start of its message. */
  readonly excerpt: string | null;
  readonly causeFrom: string | null;
}

type EventRow = Pick<LoggedEvent, "id" | "type" | "member" | "channel" | "message" | "cause"> & {
  readonly at: number;
  readonly detail: string;
};

/** One call reads no more of the log than this, so that other calls get their turn. */
const sliceEvents = 500;
/** What befalls a member, as opposed to what it does. */
const uncaused =
  "'receipt', 'joined', 'left', 'exited', 'renamed', 'stalled', 'recovered', 'paused', 'resumed', 'flagged'";
/** A turn that it did not take itself was given to it. */
const isOwnAct = `e.type NOT IN (${uncaused}) AND e.detail ->> 'isTaken' IS NOT 0`;

/** From here on the member acts on this message, or on none: the operator has typed to it, or it has started anew. */
export function setCause(store: Store, { member, message }: { member: number; message: number | null }): void {
  if (member === operatorId) return;
  const last = "SELECT message FROM causes WHERE member = ? ORDER BY after_event DESC LIMIT 1";
  if ((store.value<number>(last, member) ?? null) === message) return;
  store.run("INSERT OR REPLACE INTO causes VALUES (?, ?, ?)", member, lastId(store, "events"), message);
}

function eventsBetween(store: Store, reader: number, after: number, last: number, condition = "1"): LoggedEvent[] {
  const rows = store.all<EventRow>(
    `SELECT e.id, e.at, e.type, members.name AS member, channel_names.name AS channel, e.message, e.detail,
       (SELECT id FROM messages cause WHERE ${readable("cause.channel")} AND id = coalesce(
         (SELECT reply_to FROM messages WHERE id = e.message AND e.type = 'message'),
         (SELECT message FROM causes WHERE member = e.member AND after_event < e.id AND ${isOwnAct}
          ORDER BY after_event DESC LIMIT 1))) AS cause
     FROM events e LEFT JOIN members ON members.id = e.member LEFT JOIN channel_names ON channel_names.id = e.channel
     WHERE e.id > ? AND e.id <= ? AND ${readable("e.channel")} AND ${condition} ORDER BY e.id`,
    ...[reader, after, last, reader],
  );
  return rows.map(({ detail, ...row }) => {
    const event = { ...row, at: isoTime(row.at) };
    return { ...event, ...JSON.parse(detail), ...event };
  });
}

/** The id to read on from, for an event's id or a time. */
function eventCursor(store: Store, since: { id: number } | { time: number }): number {
  if ("time" in since) return lastIdBefore(store, "events", since.time);
  const last = lastId(store, "events");
  if (since.id > last) throw new Refusal(`There is no event ${since.id}. The latest is ${last}.`);
  return since.id;
}

/** A slice may hold nothing for this reader and yet not be the last. */
function eventsAfter(
  store: Store,
  { reader, after }: { reader: number; after: number },
): { events: LoggedEvent[]; last: number; isLatest: boolean } {
  if (memberWithId(store, reader).presence === "left") throw new Refusal("You have left the room.");
  const latest = lastId(store, "events");
  const last = Math.min(latest, after + sliceEvents);
  return { events: eventsBetween(store, reader, after, last), last, isLatest: last === latest };
}

/** Of a receipt's steps only the last are worth a line. A change to a task is told by its message. */
const worthTelling = `e.type != 'task'
  AND (e.type != 'receipt' OR e.detail ->> 'state' IN ('delivered', 'acked', 'failed') AND e.member != ${operatorId})`;

/** One slice of the timeline, oldest first: after an event, or else up to one. `next` is where to go on in that direction. */
function replay(
  store: Store,
  { reader, after, upTo }: { reader: number; after?: number | undefined; upTo?: number | undefined },
): { entries: ReplayEntry[]; next: number | null } {
  const latest = lastId(store, "events");
  const from = after ?? (upTo ?? latest) - sliceEvents;
  const to = from + sliceEvents;
  const sql = `SELECT substr(text, 1, 400) AS text, m.kind, name FROM messages m JOIN members ON members.id = author WHERE m.id = ?`;
  const glance = (id: number | null) => store.get<{ text: string; kind: string; name: string }>(sql, id);
  const excerptOf = (message: number | null): string => {
    const { text = "", kind } = glance(message) ?? {};
    // The rest of a task's message is its brief.
    return oneLine(kind === "task" ? text.split("\n")[0]! : text, 100);
  };
  const entries = eventsBetween(store, reader, from, to, worthTelling).map((event) => ({
    ...event,
    excerpt: event.type === "message" ? excerptOf(event.message) : null,
    causeFrom: glance(event.cause)?.name ?? null,
  }));
  if (after === undefined) return { entries, next: from > 0 ? from : null };
  return { entries, next: to < latest ? to : null };
}

export const eventLogRules = { setCause, eventCursor, eventsAfter, replay };
