import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { channelNamed, generalId, readable } from "./channels.js";
import { systemId } from "./members.js";
import { messageFor, messageWithId } from "./messages.js";
import type { Store } from "./store.js";
import type { Message } from "./types.js";

export interface HistoryQuery {
  /** Default: one who may read only what is public. */
  readonly reader?: number;
  readonly query?: string | undefined;
  /** Default: #general, and for a query every channel that the reader may read. */
  readonly channel?: string | undefined;
  /** The id of any message in it. */
  readonly thread?: number | undefined;
  readonly limit: number;
  readonly cursor?: string | undefined;
}

export function idBefore(cursor: string | undefined): number {
  if (cursor === undefined) return Number.MAX_SAFE_INTEGER;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw new Refusal(`${quoted(cursor)} is no cursor. Pass the "next" of the page before.`, true);
}

/** Newest first. `next` is the cursor for the page after, or null at the end. */
export function history(store: Store, request: HistoryQuery): { messages: Message[]; next: string | null } {
  const { reader = systemId, query = "", channel, thread, limit } = request;
  const before = idBefore(request.cursor);
  // SQLite's own lower() is several times faster, and knows only ASCII.
  const contains = /^\p{ASCII}*$/u.test(query) ? "instr(lower(text), lower(?))" : "instr(folded(text), folded(?))";
  const idsWhere = (condition: string, value: number): number[] => {
    const sql = `SELECT id FROM messages m WHERE ${condition} AND id < ? AND ${contains} ORDER BY id DESC LIMIT ?`;
    return store.all<{ id: number }>(sql, value, before, query, limit + 1).map(({ id }) => id);
  };
  let ids: number[];
  if (thread !== undefined) {
    const root = messageFor(store, reader, thread).thread ?? thread;
    ids = [...idsWhere("thread = ?", root), ...idsWhere("id = ?", root)];
  } else if (channel) ids = idsWhere("channel = ?", channelNamed(store, reader, channel).id);
  else ids = query ? idsWhere(readable("m.channel"), reader) : idsWhere("channel = ?", generalId);
  const messages = ids.slice(0, limit).map((id) => messageWithId(store, id));
  return { messages, next: ids.length > limit ? String(messages.at(-1)!.id) : null };
}
