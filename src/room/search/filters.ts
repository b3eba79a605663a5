// Which messages a search looks at. Search by words and by meaning share it.

import { channelNamed, readable } from "../conversation/channels.js";
import { authorNamed } from "../members/members.js";
import { lastIdBefore } from "../storage/by-time.js";
import { idBefore } from "../storage/cursor.js";
import type { Store } from "../storage/store.js";
import { facet, hasAttachment } from "./indexing.js";

export interface Filters {
  readonly reader: number;
  readonly from?: string | undefined;
  readonly channel?: string | undefined;
  /** The id of its first message. */
  readonly thread?: number | undefined;
  readonly kind?: string | undefined;
  /** Milliseconds, both included. */
  readonly since?: number | undefined;
  readonly until?: number | undefined;
  readonly attachments?: boolean | undefined;
  /** The `next` of the page before. */
  readonly cursor?: string | undefined;
}

export interface Scope {
  /** An SQL condition on a message `m`, and its values. */
  readonly condition: string;
  readonly values: readonly (string | number)[];
  readonly facets: readonly string[];
  /** The ids that its messages lie between. */
  readonly after: number;
  readonly before: number;
}

/** Messages that a clock set back may have put out of order. */
const disorderMax = 1000;

export function scopeOf(store: Store, filters: Filters): Scope {
  const { reader, from, channel, thread, kind, since, until, attachments, cursor } = filters;
  const conditions = [readable("m.channel"), "m.deleted_at IS NULL"];
  const values: (string | number)[] = [reader];
  const facets: string[] = [];
  const narrow = (condition: string, value: string | number, term?: string): void => {
    conditions.push(condition);
    values.push(value);
    if (term) facets.push(term);
  };
  const equal = (column: "author" | "channel" | "kind", value: string | number): void =>
    narrow(`m.${column} = ?`, value, facet(column, value));
  if (from !== undefined) equal("author", authorNamed(store, from).id);
  if (channel !== undefined) equal("channel", channelNamed(store, reader, channel).id);
  if (thread !== undefined) narrow("coalesce(m.thread, m.id) = ?", thread, facet("thread", thread));
  if (kind !== undefined) equal("kind", kind);
  if (since !== undefined) narrow("m.at >= ?", since);
  if (until !== undefined) narrow("m.at <= ?", until);
  if (attachments) narrow(`${hasAttachment} = ?`, 1, facet("attachment"));
  const end = until === undefined ? Infinity : lastIdBefore(store, "messages", until + 1) + 1 + disorderMax;
  return {
    condition: conditions.join(" AND "),
    values,
    facets,
    after: since === undefined ? 0 : lastIdBefore(store, "messages", since) - disorderMax,
    before: Math.min(end, idBefore(cursor)),
  };
}
