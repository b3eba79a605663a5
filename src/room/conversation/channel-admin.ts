// Making, joining and changing channels.
import { channelsMax, topicCharsMax } from "../../shared/limits.js";
import { channelLabel, checkedName } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { oneLine } from "../../shared/text.js";
import { cancelMailIn } from "../mail/receipts.js";
import { memberEverNamed, memberNamed, members, memberWithId, operatorId, systemId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Channel, ChannelChange } from "../types.js";
import {
  admit,
  channelKnownAs,
  channelNamed,
  channelWithId,
  checkOpen,
  generalId,
  membersOf,
  shownTo,
} from "./channels.js";
import { post } from "./messages.js";

interface Request {
  readonly member: number;
  readonly channel: string;
}

/** Logs a change, and returns the channel as it now is. */
function changed(store: Store, { id }: Channel, what: ChannelChange, member: number, by?: number): Channel {
  const other = by !== undefined && by !== member && { by: memberWithId(store, by).name };
  store.append({ type: "channel", channel: id, change: what, ...other }, member);
  return shownTo(store, by ?? member, channelWithId(store, id));
}

function freeChannelName(store: Store, spelling: string): string {
  const name = checkedName(spelling.replace(/^#/, ""));
  if (/^\d+$/.test(name)) throw new Refusal(`#${name} would read as a message's id. Put a letter in the name.`, true);
  if (store.get("SELECT 1 FROM channels WHERE name = ?", name))
    throw new Refusal(`The name #${name} is taken. Choose another.`);
  return name;
}

function checkedTopic(topic: string): string {
  if (topic.length <= topicCharsMax) return oneLine(topic, topicCharsMax);
  throw new Refusal(`The topic has ${topic.length} characters and the limit is ${topicCharsMax}. Shorten it.`);
}

function checkNotGeneral({ id }: Channel, verb: string): void {
  if (id === generalId) throw new Refusal(`#general is for everyone, and cannot be ${verb}. You can mute it.`);
}

function checkNotDirect({ kind }: Channel, verb: string): void {
  if (kind === "direct") throw new Refusal(`A direct conversation cannot be ${verb}. Use a private channel.`);
}

/** For what only the channel's maker and the operator may do. */
export function ownChannel(store: Store, { member, channel: spelling }: Request, verb: string): Channel {
  const channel = channelKnownAs(store, member, spelling);
  checkNotGeneral(channel, verb);
  if (member === operatorId || member === channel.owner) return channel;
  throw new Refusal(`${channelLabel(channel.name)} can be ${verb} only by its maker or the operator. Ask them.`);
}

interface NewChannel extends Request {
  readonly isPrivate?: boolean | undefined;
  readonly topic?: string | undefined;
  readonly invited?: readonly string[] | undefined;
}

/** The operator is in every public channel from its start. */
export function createChannel(store: Store, { member, isPrivate, topic = "", ...given }: NewChannel): Channel {
  if (store.value<number>("SELECT count(name) FROM channels")! >= channelsMax)
    throw new Refusal(`This room has ${channelsMax} channels, which is the limit. Delete one first.`);
  const sql = "INSERT INTO channels (name, kind, topic, owner) VALUES (?, ?, ?, ?)";
  const name = freeChannelName(store, given.channel);
  const id = store.run(sql, name, isPrivate ? "private" : "public", checkedTopic(topic), member);
  admit(store, id, member);
  if (!isPrivate) admit(store, id, operatorId);
  changed(store, channelWithId(store, id), "created", member);
  return invite(store, { member, channel: name, names: given.invited ?? [] });
}

/** Only the operator can come into a private one uninvited, and never unnoticed. */
export function joinChannel(store: Store, { member, channel: spelling }: Request): Channel {
  const channel = channelKnownAs(store, member, spelling);
  if (!admit(store, channel.id, member)) return channel;
  if (channel.kind !== "public") {
    const others = members(store).filter(({ id }) => id !== member);
    const recipients = others.map((each) => ({ member: each, urgency: "quiet" as const }));
    const text = `The operator has joined ${channelLabel(channel.name)} and can read all of it.`;
    post(store, { author: systemId, kind: "notice", text, recipients, channel: channel.id, isForAll: true });
  }
  return changed(store, channel, "joined", member);
}

export function invite(store: Store, { member, names, ...request }: Request & { names: readonly string[] }): Channel {
  const channel = channelNamed(store, member, request.channel);
  checkNotDirect(channel, "opened to others");
  checkOpen(channel);
  const invited = names.flatMap((name) => (/^@?everyone$/i.test(name) ? members(store) : memberNamed(store, name)));
  for (const { id } of invited) if (admit(store, channel.id, id)) changed(store, channel, "joined", id, member);
  return channel;
}

export interface Leaving extends Request {
  /** Someone else to take out. */
  readonly name?: string | undefined;
  readonly after?: number;
}

/** Unread private mail is first cancelled, a slice at a time. A number is the `after` to call again with. */
export function leaveChannel(store: Store, { name, after = 0, ...request }: Leaving): Channel | number {
  const channel =
    name === undefined ? channelNamed(store, request.member, request.channel) : ownChannel(store, request, "cleared");
  const { id, name: leaver } = name === undefined ? memberWithId(store, request.member) : memberEverNamed(store, name);
  checkNotGeneral(channel, "left");
  if (store.get("SELECT 1 FROM channels WHERE id = ? AND ? IN (first, second)", channel.id, id))
    throw new Refusal("A direct conversation cannot be left. You can mute it.");
  if (!membersOf(store, channel.id).has(id))
    throw new Refusal(`${leaver} is not in ${channelLabel(channel.name)}. channels lists who is.`);
  const next = channel.kind === "public" ? null : cancelMailIn(store, channel.id, id, after);
  if (next !== null) return next;
  store.run("DELETE FROM channel_members WHERE channel = ? AND member = ?", channel.id, id);
  return changed(store, channel, "left", id, request.member);
}

export function muteChannel(store: Store, { member, isMuted, ...request }: Request & { isMuted: boolean }): Channel {
  const channel = channelNamed(store, member, request.channel);
  if (!membersOf(store, channel.id).has(member))
    throw new Refusal(`You are not in ${channelLabel(channel.name)}. Run: channel join ${channel.name}`);
  const sql = "UPDATE channel_members SET is_muted = ? WHERE channel = ? AND member = ?";
  store.run(sql, Number(isMuted), channel.id, member);
  return changed(store, channel, isMuted ? "muted" : "unmuted", member);
}

export function setTopic(store: Store, { member, topic, ...request }: Request & { topic: string }): Channel {
  const channel = channelNamed(store, member, request.channel);
  checkOpen(channel);
  store.run("UPDATE channels SET topic = ? WHERE id = ?", checkedTopic(topic), channel.id);
  return changed(store, channel, "topic", member);
}

export function renameChannel(store: Store, { name, ...request }: Request & { name: string }): Channel {
  const channel = ownChannel(store, request, "renamed");
  checkNotDirect(channel, "renamed");
  store.run("UPDATE channels SET name = ? WHERE id = ?", freeChannelName(store, name), channel.id);
  return changed(store, channel, "renamed", request.member);
}

export function archiveChannel(store: Store, { isArchived, ...request }: Request & { isArchived: boolean }): Channel {
  const channel = ownChannel(store, request, isArchived ? "archived" : "reopened");
  checkNotDirect(channel, "archived");
  store.run("UPDATE channels SET is_archived = ? WHERE id = ?", Number(isArchived), channel.id);
  return changed(store, channel, isArchived ? "archived" : "reopened", request.member);
}
