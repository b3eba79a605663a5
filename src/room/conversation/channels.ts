// Finding a channel, and the one rule for who may read it. A direct conversation is a channel of two.
import { channelLabel } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { quoted, suggestion } from "../../shared/text.js";
import { authorNamed, operatorId, systemId } from "../members/members.js";
import { lastId } from "../storage/by-time.js";
import type { Store } from "../storage/store.js";
import type { Channel } from "../types.js";

export const generalId = 1;

/**
 * An SQL condition: a member, by default given as its one parameter, may read the channel whose id is in `column`.
 * The operator is no exception, and the system's id stands for a reader of public channels only.
 */
export function readable(column: string, member = "?"): string {
  return `EXISTS (SELECT 1 FROM channels open WHERE open.id = ${column} AND (open.kind = 'public'
    OR EXISTS (SELECT 1 FROM channel_members inside WHERE inside.channel = open.id AND inside.member = ${member})))`;
}

export function mayRead(store: Store, reader: number, channel: number): boolean {
  return store.get(`SELECT 1 WHERE ${readable("?")}`, channel, reader) !== undefined;
}

const selectChannels = `SELECT c.id, n.name, kind, topic, owner, is_archived AS isArchived
  FROM channels c JOIN channel_names n USING (id)`;

export function channelWithId(store: Store, id: number): Channel {
  return store.get<Channel>(`${selectChannels} WHERE c.id = ?`, id)!;
}

/** The operator knows of a private channel, and of nothing that was written in it. */
export function shownTo(store: Store, member: number, channel: Channel): Channel {
  return channel.topic && !mayRead(store, member, channel.id) ? { ...channel, topic: "" } : channel;
}

/** Those that a member can name. The operator knows of all, so as to be able to join or end any. */
export function channelsKnownTo(store: Store, member: number): Channel[] {
  const sql = `${selectChannels} WHERE kind != 'deleted' AND (? OR ${readable("c.id")}) ORDER BY c.id`;
  return store.all<Channel>(sql, Number(member === operatorId), member).map((each) => shownTo(store, member, each));
}

/** The ids of the members that a spelling such as `@bob` or `@ada+bob` stands for, present or not. */
function pairIn(store: Store, member: number, spelling: string): [number, number] {
  const [one, other = member] = spelling.split("+", 2).map((name) => authorNamed(store, name).id);
  return [one!, other];
}

function directBetween(store: Store, one: number, other: number): number | undefined {
  const sql = "SELECT id FROM channels WHERE first = ? AND second = ?";
  return store.value<number>(sql, Math.min(one, other), Math.max(one, other));
}

/** The direct conversation of two members, which begins here if they have had none. */
export function directChannel(store: Store, one: number, other: number): number {
  const existing = directBetween(store, one, other);
  if (existing !== undefined) return existing;
  const [first, second] = [Math.min(one, other), Math.max(one, other)];
  const sql = `INSERT INTO channels (kind, owner, first, second, is_archived)
    SELECT 'direct', ?, ?, ?, max(is_removed) FROM members WHERE id IN (?, ?)`;
  const channel = store.run(sql, operatorId, first, second, first, second);
  for (const member of [one, other]) if (member !== systemId) admit(store, channel, member);
  store.append({ type: "channel", channel, change: "opened" }, one);
  return channel;
}

/** One that the member may not know of is refused in the same words as one that does not exist. */
export function channelKnownAs(store: Store, member: number, spelling: string): Channel {
  let id: number | undefined;
  const name = spelling.trim().replace(/^#/, "").normalize().toLowerCase();
  if (name.startsWith("@")) {
    const [one, other] = pairIn(store, member, name);
    if (one === other) throw new Refusal("A direct message needs someone else. Name another member.");
    const partner = one === member ? other : other === member ? one : undefined;
    const mayOpen = partner !== undefined && !store.isReadOnly;
    id = mayOpen ? directChannel(store, member, partner) : directBetween(store, one, other);
  } else id = store.value<number>("SELECT id FROM channels WHERE name = ?", name);
  if (id !== undefined && (member === operatorId || mayRead(store, member, id))) return channelWithId(store, id);
  const names = channelsKnownTo(store, member).flatMap((each) => (each.kind === "direct" ? [] : each.name));
  throw new Refusal(`There is no channel ${quoted(spelling)}. ${suggestion(name, names, "#")}`);
}

/** A channel that the reader may read: `ops`, `#ops`, or `@bob` for the direct conversation with bob. */
export function channelNamed(store: Store, reader: number, spelling: string): Channel {
  const channel = channelKnownAs(store, reader, spelling);
  if (mayRead(store, reader, channel.id)) return channel;
  throw new Refusal(
    `${channelLabel(channel.name)} is private. To read it, run: channel join ${channel.name}. Its members will be told.`,
  );
}

export function checkOpen({ name, kind, isArchived }: Channel): void {
  if (!isArchived) return;
  if (kind === "direct")
    throw new Refusal(`${name} is closed, since one of the two was removed. It can still be read.`);
  throw new Refusal(`${channelLabel(name)} is archived. Reopen it with: channel reopen ${name}`);
}

/** Makes someone a member of a channel. Returns whether they are new there. */
export function admit(store: Store, channel: number, member: number): boolean {
  const sql = "INSERT OR IGNORE INTO channel_members (channel, member, read_to) VALUES (?, ?, ?) RETURNING member";
  return store.get(sql, channel, member, lastId(store, "messages")) !== undefined;
}

/** Whether each of a channel's members has muted it, by their id. */
export function membersOf(store: Store, channel: number): Map<number, { isMuted: boolean }> {
  const sql = "SELECT json_group_array(json_array(member, is_muted)) FROM channel_members WHERE channel = ?";
  return new Map(
    store.json<[number, number][]>(sql, channel).map(([member, isMuted]) => [member, { isMuted: isMuted === 1 }]),
  );
}
