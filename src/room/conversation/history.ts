import { systemId } from "../members/members.js";
import { substring } from "../search/query.js";
import { matching } from "../search/search.js";
import { idBefore } from "../storage/cursor.js";
import type { Store } from "../storage/store.js";
import type { Message } from "../types.js";
import { channelNamed, generalId } from "./channels.js";
import { messageFor, messageWithId } from "./messages.js";

interface HistoryQuery {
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

/** Newest first. `next` is the cursor for the page after, or null at the end. */
export function history(store: Store, request: HistoryQuery): { messages: Message[]; next: string | null } {
  const { reader = systemId, query = "", channel, thread, limit } = request;
  const before = idBefore(request.cursor);
  const root = thread === undefined ? undefined : (messageFor(store, reader, thread).thread ?? thread);
  if (query) {
    const { ids, next } = matching(store, substring(query), {
      ...request,
      reader,
      channel: channel || undefined,
      thread: root,
    });
    return { messages: ids.map((id) => messageWithId(store, id)), next };
  }
  const idsWhere = (condition: string, value: number): number[] => {
    const sql = `SELECT id FROM messages m WHERE ${condition} AND id < ? ORDER BY id DESC LIMIT ?`;
    return store.column<number>(sql, value, before, limit + 1);
  };
  let ids: number[];
  if (root !== undefined) ids = [...idsWhere("thread = ?", root), ...idsWhere("id = ?", root)];
  else ids = idsWhere("channel = ?", channel ? channelNamed(store, reader, channel).id : generalId);
  const messages = ids.slice(0, limit).map((id) => messageWithId(store, id));
  return { messages, next: ids.length > limit ? String(messages.at(-1)!.id) : null };
}
