// The channels and direct conversations, in the sidebar's order.
import { computed } from "@preact/signals";
import { Archive, Hash, Lock } from "lucide-preact";
import type { VNode } from "preact";
import type { ChannelSummary } from "../../room/conversation/unread.js";
import { Avatar } from "../parts/avatar.js";
import { channels, keyOf, members } from "../state/room.js";
import { me } from "../state/session.js";

export interface Conversation {
  /** As in an address. */
  readonly key: string;
  readonly label: string;
  readonly mark: VNode;
  readonly unread: number;
  readonly mentions: number;
  /** Muted, archived, or not joined. */
  readonly isFaint: boolean;
}

function ofChannel(channel: ChannelSummary): Conversation {
  const { name, kind, unread, mentions, isMuted, isJoined, isArchived } = channel;
  const key = keyOf(name);
  const mark = isArchived ? <Archive /> : kind === "public" ? <Hash /> : <Lock />;
  return { key, label: key, mark, unread: isMuted ? 0 : unread, mentions, isFaint: isMuted || !isJoined || isArchived };
}

export const channelEntries = computed(() =>
  channels.value
    .filter(({ kind }) => kind !== "direct")
    .sort((a, b) => Number(a.isArchived) - Number(b.isArchived))
    .map(ofChannel),
);

/** One with each member, whether or not a word was said yet, and those with members who have left. */
export const directEntries = computed(() => {
  const begun = channels.value.filter(({ kind, isJoined }) => kind === "direct" && isJoined).map(ofChannel);
  const others = members.value.filter(({ name }) => name !== me.value.name).map(({ name }) => `@${name}`);
  return [...new Set([...others, ...begun.map(({ key }) => key)])].map((key): Conversation => {
    const { unread = 0, isFaint = false } = begun.find((each) => each.key === key) ?? {};
    const label = key.slice(1);
    return { key, label, mark: <Avatar name={label} hasDot />, unread, mentions: unread, isFaint };
  });
});

export const conversations = computed(() => [...channelEntries.value, ...directEntries.value]);
