// Erasing a channel, a slice of its messages at a time, so that the room's other calls get their turn.

import type { Store } from "../storage/store.js";
import type { Channel } from "../types.js";
import { erase } from "./amending.js";
import { ownChannel } from "./channel-admin.js";
import { channelWithId, shownTo } from "./channels.js";

const sliceMessages = 100;
const countedMax = 10_000;

interface DoomedChannel extends Channel {
  readonly messages: number;
  /** It has more messages than were counted. */
  readonly hasMore: boolean;
}

/** What a member would end, or the refusal. */
export function channelToDelete(store: Store, request: { member: number; channel: string }): DoomedChannel {
  const channel = shownTo(store, request.member, ownChannel(store, request, "deleted"));
  const sql = "SELECT count(*) AS count FROM (SELECT 1 FROM messages WHERE channel = ? LIMIT ?)";
  const count = store.value<number>(sql, channel.id, countedMax + 1)!;
  return { ...channel, messages: Math.min(count, countedMax), hasMore: count > countedMax };
}

/**
 * For an id from `channelToDelete`. Returns the `after` to go on with, or null once the channel is gone. That comes
 * last, so a deletion that was cut short can be run again. The rows stay, since events refer to them.
 */
export function eraseChannel(store: Store, request: { member: number; id: number; after: number }): number | null {
  const { member, id, after } = request;
  const { name, kind } = channelWithId(store, id);
  const sql = "SELECT id FROM messages WHERE channel = ? AND id > ? ORDER BY id LIMIT ?";
  const slice = store.column<number>(sql, id, after, sliceMessages);
  erase(store, slice, member);
  if (slice.length === sliceMessages) return Math.max(...slice);
  store.run("DELETE FROM channel_members WHERE channel = ?", id);
  store.run(
    "UPDATE channels SET kind = 'deleted', name = NULL, topic = '', first = NULL, second = NULL WHERE id = ?",
    id,
  );
  store.append({ type: "channel", channel: id, change: "deleted" }, member);
  // Nobody can read the channel's own events any more.
  if (kind === "public") store.append({ type: "channel-deleted", name }, member);
  return null;
}
