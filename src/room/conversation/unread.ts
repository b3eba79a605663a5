// What each member has not read yet, by channel. Counting stops at a limit, so it costs the same in any room.
import { unreadCountMax } from "../../shared/limits.js";
import { unread } from "../mail/receipts.js";
import { operatorId, systemId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Channel } from "../types.js";
import { channelsKnownTo } from "./channels.js";

export interface ChannelSummary extends Omit<Channel, "owner" | "isArchived"> {
  readonly isArchived: boolean;
  readonly isJoined: boolean;
  readonly isMuted: boolean;
  /** Those who are here now. */
  readonly members: readonly string[];
  readonly unread: number;
  readonly mentions: number;
}

/** Mentions stand at the front of an inbox, and only so much of it is looked at. */
const mentionsMax = 3 * unreadCountMax;

export function channels(store: Store, member: number): ChannelSummary[] {
  const mentions = store.all<{ channel: number; count: number }>(
    `SELECT channel, count(*) AS count FROM messages WHERE id IN (
       SELECT message FROM (SELECT message, cause FROM receipts INDEXED BY unread WHERE member = ? AND ${unread} AND rank <= 1
         ORDER BY rank DESC, message DESC LIMIT ${mentionsMax}) WHERE cause IN ('named', 'all')) GROUP BY channel`,
    member,
  );
  return channelsKnownTo(store, member).flatMap(({ owner: _, ...channel }) => {
    const sql = "SELECT is_muted AS isMuted, read_to AS readTo FROM channel_members WHERE channel = ? AND member = ?";
    const own = store.get<{ isMuted: number; readTo: number }>(sql, channel.id, member);
    if (channel.kind === "direct" && !isWorthListing(store, channel.id, member)) return [];
    const inside = `SELECT name FROM channel_members JOIN members ON id = member WHERE channel = ? AND presence != 'left'`;
    return {
      ...channel,
      isArchived: channel.isArchived === 1,
      isJoined: own !== undefined,
      isMuted: own?.isMuted === 1,
      members: store.column<string>(inside, channel.id),
      unread: own ? countUnread(store, member, channel.id, own.readTo) : 0,
      mentions: Math.min(unreadCountMax, mentions.find((each) => each.channel === channel.id)?.count ?? 0),
    };
  });
}

/** Others' conversations count once something was said, and the room's own notes to a member never do. */
function isWorthListing(store: Store, channel: number, member: number): boolean {
  const sql = `SELECT 1 FROM channels c WHERE id = ? AND (? IN (first, second)
    OR (? NOT IN (first, second) AND EXISTS (SELECT 1 FROM messages WHERE channel = c.id LIMIT 1)))`;
  return store.get(sql, channel, member, systemId) !== undefined;
}

/** The operator reads whole channels. Any other member reads only what was sent to it. */
function countUnread(store: Store, member: number, channel: number, readTo: number): number {
  const sql = `SELECT count(*) AS count
    FROM (SELECT id, author, deleted_at FROM messages WHERE channel = ? AND id > ? ORDER BY id DESC LIMIT ${unreadCountMax}) m
    WHERE author != ? AND deleted_at IS NULL
      AND coalesce((SELECT ${unread} FROM receipts WHERE message = m.id AND member = ?), ?)`;
  return store.value<number>(sql, channel, readTo, member, member, Number(member === operatorId))!;
}

/** One call marks no more messages than this, so that other calls get their turn. */
const sliceMessages = 500;

/**
 * For a member that sees its mail some other way, as the operator does in the console. It logs no event.
 * Returns false while there is more to mark.
 */
export function markRead(
  store: Store,
  place: { member: number; channel: number; thread?: number | undefined },
): boolean {
  const { member, channel, thread } = place;
  const mark = (messages: readonly number[]): void => {
    const sql = `UPDATE receipts SET state = 'delivered', reason = NULL, is_handed = 0
      WHERE message IN (SELECT value FROM json_each(?)) AND +member = ? AND ${unread}`;
    store.run(sql, JSON.stringify(messages), member);
  };
  const idsWhere = (rest: string, ...values: number[]): number[] =>
    store.column<number>(`SELECT id FROM messages WHERE ${rest} LIMIT ${sliceMessages}`, ...values);
  const sql = "SELECT read_to AS readTo FROM channel_members WHERE channel = ? AND member = ?";
  const readTo = store.value<number>(sql, channel, member);
  if (thread !== undefined) {
    mark([thread, ...idsWhere("thread = ? AND id > ? ORDER BY id DESC", thread, readTo ?? 0)]);
    return true;
  }
  // A mention can lie below the mark: it came before the member joined, or was tried again.
  const mentions = `SELECT message FROM receipts INDEXED BY unread WHERE member = ? AND ${unread} AND rank <= 1
    ORDER BY rank DESC, message DESC LIMIT ${mentionsMax}`;
  mark(idsWhere(`id IN (${mentions}) AND +channel = ?`, member, channel));
  if (readTo === undefined) {
    // One who only looks in has no mark, and is sent little but mentions.
    mark(idsWhere("channel = ? ORDER BY id DESC", channel));
    return true;
  }
  const slice = idsWhere("channel = ? AND id > ? ORDER BY id", channel, readTo);
  if (slice.length === 0) return true;
  mark(slice);
  store.run("UPDATE channel_members SET read_to = ? WHERE channel = ? AND member = ?", slice.at(-1)!, channel, member);
  return slice.length < sliceMessages;
}
