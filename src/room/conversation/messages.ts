// Storing a message with its receipts, and reading it back.
import { messageBytesMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { plainText } from "../../shared/text.js";
import { memberWithId, operatorId, systemId } from "../members/members.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Cause, Handoff, Member, Message, Reaction, Receipt, Urgency } from "../types.js";
import { attachmentsOf } from "./attachments.js";
import { directChannel, generalId, mayRead, readable } from "./channels.js";
import { follow, partiesTo } from "./threads.js";

export interface Recipient {
  readonly member: Member;
  readonly urgency: Urgency;
  /** Default: `named`, unless it is quiet. */
  readonly cause?: Cause;
}

interface Post {
  readonly author: number;
  readonly kind: Message["kind"];
  readonly text: string;
  /** Those who may not read its channel get nothing. */
  readonly recipients: readonly Recipient[];
  /** Default: #general. A reply always goes to the channel and the thread of the message that it answers. */
  readonly channel?: number | undefined;
  readonly replyTo?: number | undefined;
  readonly handoff?: Handoff;
  readonly isForAll?: boolean;
  /** Whose act this is, for the brake, if not the author's. */
  readonly causedBy?: number;
}

export function post(store: Store, given: Post): number {
  const { author, kind, text, replyTo = null, handoff, causedBy = author } = given;
  const { channel, thread } = store.get<{ channel: number; thread: number | null }>(
    "SELECT channel, coalesce(thread, id) AS thread FROM messages WHERE id = ?",
    replyTo,
  ) ?? { channel: given.channel ?? generalId, thread: null };
  const id = store.run(
    `INSERT INTO messages (at, author, kind, text, handoff, reply_to, channel, thread, is_for_all)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[store.now, author, kind, text, handoff ? JSON.stringify(handoff) : null],
    ...[replyTo, channel, thread, Number(given.isForAll === true)],
  );
  const chain = chainAfter(store, causedBy);
  const recipients = given.recipients.filter(
    ({ member }) => channel === generalId || mayRead(store, member.id, channel),
  );
  address(store, { id, author }, recipients, chain);
  // An answer that we post for an agent is not its choice to take part.
  if (thread !== null && kind !== "answer") {
    store.run("UPDATE messages SET replies = replies + 1 WHERE id = ?", thread);
    const named = recipients.flatMap((each) => (causeOf(each) === "named" ? each.member.id : []));
    const following = [...partiesTo(store, thread)].flatMap(([member, isFollowing]) => (isFollowing ? member : []));
    for (const member of new Set([author, ...named, ...following])) follow(store, thread, member);
  }
  store.append({ type: "message" }, author, id);
  return id;
}

function causeOf({ cause, urgency }: Recipient): Cause {
  return cause ?? (urgency === "quiet" ? "channel" : "named");
}

/** Its place in the inbox: from the operator, a mention, another reason to wake, and the rest. */
function rankOf(author: number, cause: Cause, urgency: Urgency): number {
  if (author === operatorId) return 0;
  if (cause === "named" || cause === "all") return 1;
  return urgency === "quiet" ? 3 : 2;
}

/** Puts a message in these members' inboxes. One statement for all is faster than one for each. */
export function address(
  store: Store,
  message: { id: number; author: number },
  recipients: readonly Recipient[],
  chain: number,
): void {
  const rows = recipients.map((recipient) => {
    const { member, urgency } = recipient;
    const cause = causeOf(recipient);
    return [member.id, urgency, firstReason(member, urgency), cause, rankOf(message.author, cause, urgency)];
  });
  const sql = `INSERT INTO receipts (message, chain, member, urgency, reason, cause, rank)
    SELECT ?, ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM jsonb_each(?)`;
  store.run(sql, message.id, chain, JSON.stringify(rows));
}

/** A message that only these two can read. */
export function postDirect(
  store: Store,
  {
    to,
    urgency,
    kind = "text",
    ...rest
  }: Pick<Post, "author" | "text" | "causedBy"> & { to: Member; urgency: Urgency; kind?: Post["kind"] },
): number {
  const channel = directChannel(store, rest.author, to.id);
  return post(store, { ...rest, kind, channel, recipients: [{ member: to, urgency, cause: "named" }] });
}

/** An outside member is most likely a model too. We cannot see its progress, so only the hourly budget holds it. */
function chainAfter(store: Store, member: number): number {
  const sql = "SELECT CASE kind WHEN 'agent' THEN chain + 1 WHEN 'outside' THEN 1 ELSE 0 END AS chain FROM members";
  return store.value<number>(`${sql} WHERE id = ?`, member)!;
}

/** Null where the agent's waker is about to give one. */
function firstReason({ name, isOffline, kind, presence }: Member, urgency: Urgency): string | null {
  if (presence !== "here") return `${name} has ${presence}`;
  if (isOffline && kind === "agent") return `${name} is offline`;
  if (kind !== "agent") return "waits in its inbox";
  return urgency === "quiet" ? "comes with its next wake" : null;
}

export function notify(store: Store, member: Member, urgency: Urgency, text: string, causedBy = systemId): number {
  return post(store, { author: systemId, kind: "notice", text, recipients: [{ member, urgency }], causedBy });
}

/** Wakes an agent that has no mail to wake it, as when its usage limit has reset. */
export function remind(store: Store, { member, text }: { member: number; text: string }): void {
  notify(store, memberWithId(store, member), "wake", text);
}

export function checkedText(raw: string): string {
  const bytes = Buffer.byteLength(raw);
  if (bytes > messageBytesMax) {
    throw new Refusal(
      `The message has ${bytes} bytes and the limit is ${messageBytesMax / 1024} KB. Put it in a file and send the path.`,
    );
  }
  const text = plainText(raw);
  if (!text.trim()) throw new Refusal("The message is empty. Give it some text.", true);
  return text;
}

interface MessageRow extends Pick<Message, "id" | "from" | "kind" | "channel" | "channelId" | "text"> {
  readonly at: number;
  readonly replyTo: number | null;
  readonly thread: number | null;
  readonly replies: number;
  readonly handoff: string | null;
  readonly isPrivate: number;
  readonly editedAt: number | null;
  readonly deletedAt: number | null;
  readonly deletedBy: string;
}

/** A cancelled receipt is out of the inbox, and shows as one that failed for that reason. */
export const receiptColumns = `name AS "to", iif(state = 'cancelled', 'failed', state) AS state, reason, urgency, outcome`;

function unknownMessage(id: number): Refusal {
  return new Refusal(`There is no message ${id}. Look its id up with history.`);
}

/** Whoever asks. For an id that a member gave, use `messageFor`. */
export function messageWithId(store: Store, id: number): Message {
  const row = store.get<MessageRow>(
    `SELECT m.id, members.name AS "from", m.kind, (SELECT name FROM channel_names WHERE id = channel) AS channel,
       channel AS channelId, text, at, reply_to AS replyTo, thread, replies, handoff,
       (SELECT kind != 'public' FROM channels WHERE id = channel) AS isPrivate, edited_at AS editedAt,
       deleted_at AS deletedAt, (SELECT name FROM members WHERE id = deleted_by) AS deletedBy
     FROM messages m JOIN members ON members.id = author WHERE m.id = ?`,
    id,
  );
  if (!row) throw unknownMessage(id);
  const { isPrivate, editedAt, deletedAt, deletedBy, ...fields } = row;
  const [attachments, reactions] = [attachmentsOf(store, id), reactionsTo(store, id)];
  const receipts = store.json<[string, Receipt["state"], string | null, Urgency, string | null][]>(
    `SELECT json_group_array(json_array("to", state, reason, urgency, outcome))
     FROM (SELECT ${receiptColumns} FROM receipts JOIN members ON id = member WHERE message = ? ORDER BY member)`,
    id,
  );
  return {
    ...fields,
    at: isoTime(row.at),
    handoff: row.handoff ? JSON.parse(row.handoff) : null,
    ...(isPrivate === 1 && { isPrivate: true }),
    ...(editedAt !== null && { editedAt: isoTime(editedAt) }),
    ...(deletedAt !== null && { deleted: { at: isoTime(deletedAt), by: deletedBy } }),
    ...(attachments.length > 0 && { attachments }),
    ...(reactions.length > 0 && { reactions }),
    receipts: receipts.map(([to, state, reason, urgency, outcome]) => ({ to, state, reason, urgency, outcome })),
  };
}

/** One that the reader may not read is refused in the same words as one that does not exist. */
export function messageFor(store: Store, reader: number, id: number): Message {
  if (!store.get(`SELECT 1 FROM messages m WHERE id = ? AND ${readable("m.channel")}`, id, reader))
    throw unknownMessage(id);
  return messageWithId(store, id);
}

function reactionsTo(store: Store, message: number): Reaction[] {
  const rows = store.all<{ emoji: string; names: string }>(
    `SELECT emoji, group_concat(name, ' ' ORDER BY reactions.rowid) AS names FROM reactions JOIN members ON id = member
     WHERE message = ? GROUP BY emoji ORDER BY min(reactions.rowid)`,
    message,
  );
  return rows.map(({ emoji, names }) => ({ emoji, by: names.split(" ") }));
}
