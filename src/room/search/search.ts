// Finding messages, newest first. The index proposes candidates, and their text decides.
import { messageWithId } from "../conversation/messages.js";
import type { Store } from "../storage/store.js";
import type { Message } from "../types.js";
import { type Filters, type Scope, scopeOf } from "./filters.js";
import { indexQuery, searchedText } from "./indexing.js";
import { type Excerpt, excerptOf, holdsAll, type Phrase, phrasesOf } from "./query.js";

export interface Hit extends Excerpt, Pick<Message, "id" | "from" | "channel" | "kind" | "at" | "thread"> {
  /** In a search by meaning: the cosine similarity, from -1 to 1. */
  readonly score?: number;
}

const batchRows = 200;
/** One call reads no more candidates than this, so that other calls get their turn. It then gives a cursor. */
const readsMax = 4000;

/** The newest ids in a range. FTS5 ignores a bound that is no integer, and numbers are bound as floats. */
const newest = (id: string, source: string): string =>
  `SELECT * FROM (SELECT ${id} AS id FROM ${source} ${id} > CAST(? AS INTEGER) AND ${id} < CAST(? AS INTEGER)
   ORDER BY ${id} DESC LIMIT ${batchRows})`;
const indexed = `${newest("rowid", "message_terms WHERE message_terms MATCH ? AND")} UNION ${newest("message", "unindexed WHERE")}`;

/** The text is null for a message out of scope. */
function candidates(store: Store, match: string, scope: Scope, before: number): { id: number; text: string | null }[] {
  const range = [scope.after, before];
  return store.all(
    `SELECT c.id, iif(${scope.condition}, ${searchedText}, NULL) AS text
     FROM (SELECT id FROM (${match ? indexed : newest("id", "messages WHERE")}) ORDER BY id DESC LIMIT ${batchRows}) c
     LEFT JOIN messages m ON m.id = c.id ORDER BY c.id DESC`,
    ...scope.values,
    ...(match ? [match, ...range, ...range] : range),
  );
}

/** A page may be short and yet have a `next`. */
export function matching(
  store: Store,
  phrases: readonly Phrase[],
  { limit, ...filters }: Filters & { limit: number },
): { ids: number[]; next: string | null } {
  const scope = scopeOf(store, filters);
  const match = indexQuery(store, phrases, scope.facets);
  const ids: number[] = [];
  let { before } = scope;
  for (let reads = 0; reads < readsMax; reads += batchRows) {
    const rows = candidates(store, match, scope, before);
    for (const { id, text } of rows) {
      if (text === null || !holdsAll(text, phrases)) continue;
      if (ids.length === limit) return { ids, next: String(ids.at(-1)) };
      ids.push(id);
    }
    if (rows.length < batchRows) return { ids, next: null };
    before = rows.at(-1)!.id;
  }
  return { ids, next: String(before) };
}

export function hitOf(store: Store, id: number, phrases: readonly Phrase[]): Hit {
  const { from, channel, kind, at, thread } = messageWithId(store, id);
  const text = store.value<string>(`SELECT ${searchedText} AS text FROM messages m WHERE id = ?`, id)!;
  return { id, from, channel, kind, at, thread, ...excerptOf(text, phrases) };
}

export function search(
  store: Store,
  { query, ...filters }: Filters & { query: string; limit: number },
): { messages: Hit[]; next: string | null } {
  const phrases = phrasesOf(query);
  const { ids, next } = matching(store, phrases, filters);
  return { messages: ids.map((id) => hitOf(store, id, phrases)), next };
}
