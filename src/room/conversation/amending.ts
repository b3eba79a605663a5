// What happens to a message after it is sent: edits and deletion, which leave a trace, reactions, and following.
import { editsMax, reactionsMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { quoted } from "../../shared/text.js";
import { unread } from "../mail/receipts.js";
import { memberWithId, operatorId } from "../members/members.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Message, ReceiptState, Urgency } from "../types.js";
import { dropAttachments } from "./attachments.js";
import { channelWithId, checkOpen, readable } from "./channels.js";
import { checkedText, messageFor, messageWithId } from "./messages.js";
import { follow } from "./threads.js";

interface Request {
  readonly member: number;
  readonly id: number;
}

function standing(store: Store, { member, id }: Request): Message {
  const message = messageFor(store, member, id);
  if (message.deleted) throw new Refusal(`Message ${id} was deleted by ${message.deleted.by}.`);
  return message;
}

function checkWritten({ id, kind }: Message): void {
  if (kind !== "text" && kind !== "answer")
    throw new Refusal(`Message ${id} is the record of a ${kind}, and stays as it is. Reply to correct it.`);
}

/** One that this member may edit, or the refusal. */
export function editable(store: Store, request: Request): Message {
  const message = standing(store, request);
  checkWritten(message);
  checkOpen(channelWithId(store, message.channelId));
  if (message.from === memberWithId(store, request.member).name) return message;
  throw new Refusal(`Message ${message.id} is ${message.from}'s, and only its author may edit it. Reply to it.`);
}

type Changed = { member: number; message: number; state: ReceiptState; urgency: Urgency };
const returning = "RETURNING member, message, state, urgency";

function logReceipts(store: Store, receipts: readonly Changed[]): void {
  for (const { member, message, state } of receipts) store.append({ type: "receipt", state }, member, message);
}

/** It wakes nobody. Those who have had the old text, and may still read it, get the new one with their next mail. */
export function edit(store: Store, request: Request & { text: string }): Message {
  const { id, channelId, text: former } = editable(store, request);
  const text = checkedText(request.text);
  if (text === former) return messageWithId(store, id);
  if (store.get("SELECT 1 FROM former_texts WHERE message = ? LIMIT 1 OFFSET ?", id, editsMax - 1))
    throw new Refusal(`Message ${id} has been edited ${editsMax} times, which is the limit. Send a new one.`);
  const keep = "INSERT INTO former_texts SELECT id, coalesce(edited_at, at), text FROM messages WHERE id = ?";
  store.run(keep, id);
  store.run("UPDATE messages SET text = ?, edited_at = ? WHERE id = ?", text, store.now, id);
  store.append({ type: "edited" }, request.member, id);
  const again = `UPDATE receipts SET state = 'queued', urgency = 'quiet', is_handed = 0, is_repeat = 0, wakes = 0,
      reason = 'edited: the new text comes with its next mail'
    WHERE message = ? AND member != ? AND (state = 'delivered' OR is_handed)
      AND ${readable("?", "receipts.member")} ${returning}`;
  logReceipts(store, store.all(again, id, operatorId, channelId));
  return messageWithId(store, id);
}

/** Of these messages, only who wrote and who deleted them is kept. */
export function erase(store: Store, ids: readonly number[], by: number): void {
  const [messages, value] = ["SELECT value FROM json_each(?)", JSON.stringify(ids)];
  const cancel = `UPDATE receipts SET state = 'cancelled', reason = 'cancelled: the message was deleted', is_handed = 0
    WHERE message IN (${messages}) AND ${unread} ${returning}`;
  const cancelled = store.all<Changed>(cancel, value);
  logReceipts(
    store,
    cancelled.filter(({ urgency }) => urgency !== "quiet"),
  );
  for (const table of ["former_texts", "reactions"])
    store.run(`DELETE FROM ${table} WHERE message IN (${messages})`, value);
  const blank = `UPDATE messages SET text = '', deleted_at = ?, deleted_by = ? WHERE id IN (${messages}) AND deleted_at IS NULL`;
  store.run(blank, store.now, by, value);
  dropAttachments(store, ids);
}

export function deleteMessage(store: Store, request: Request): Message {
  const { member, id } = request;
  const message = standing(store, request);
  checkWritten(message);
  if (member !== operatorId && message.from !== memberWithId(store, member).name)
    throw new Refusal(`Message ${id} is ${message.from}'s. Only its author or the operator may delete it.`);
  store.append({ type: "deleted" }, member, id);
  erase(store, [id], member);
  return messageWithId(store, id);
}

/** A message with the texts that it had before, oldest first. */
export function trace(store: Store, { member, id }: Request): Message & { formerly: { at: string; text: string }[] } {
  const sql = "SELECT at, text FROM former_texts WHERE message = ? ORDER BY rowid";
  const formerly = store.all<{ at: number; text: string }>(sql, id).map(({ at, text }) => ({ at: isoTime(at), text }));
  return { ...messageFor(store, member, id), formerly };
}

const emojiByName = new Map(
  Object.entries({ "+1": "👍", thumbsup: "👍", thumbsdown: "👎", eyes: "👀", check: "✅", x: "❌", tada: "🎉" }),
);

function checkedEmoji(spelling: string): string {
  const word = spelling.trim().replace(/^:(.+):$/, "$1");
  if (/^[\p{L}\p{N}_+-]{1,32}$/u.test(word)) return emojiByName.get(word.toLowerCase()) ?? word.toLowerCase();
  if (/^[\p{Emoji}\p{Emoji_Component}\p{So}]{1,12}$/u.test(word)) return word;
  throw new Refusal(`${quoted(spelling)} is no reaction. Give an emoji, or one short word such as +1.`, true);
}

export function react(store: Store, request: Request & { emoji: string; isRemoved?: boolean | undefined }): Message {
  const { member, id, isRemoved } = request;
  const { channelId, reactions = [] } = standing(store, request);
  checkOpen(channelWithId(store, channelId));
  const emoji = checkedEmoji(request.emoji);
  if (!isRemoved && reactions.length >= reactionsMax && !reactions.some((each) => each.emoji === emoji))
    throw new Refusal(`Message ${id} has ${reactionsMax} different reactions, which is the limit. Use one of them.`);
  const sql = isRemoved
    ? "DELETE FROM reactions WHERE message = ? AND emoji = ? AND member = ?"
    : "INSERT OR IGNORE INTO reactions (message, emoji, member) VALUES (?, ?, ?)";
  if (store.get(`${sql} RETURNING member`, id, emoji, member)) store.append({ type: "reacted" }, member, id);
  return messageWithId(store, id);
}

/** For the thread that the message is in or begins. Replies that wait for one who leaves it stop asking for a wake. */
export function setFollowing(
  store: Store,
  request: Request & { isFollowing: boolean },
): { thread: number; isFollowing: boolean } {
  const { member, id, isFollowing } = request;
  const thread = messageFor(store, member, id).thread ?? id;
  follow(store, thread, member, isFollowing);
  store.append({ type: isFollowing ? "followed" : "unfollowed" }, member, thread);
  const quieten = `UPDATE receipts INDEXED BY waking SET urgency = 'quiet', state = 'queued', reason = 'left the thread'
    WHERE member = ? AND ${unread} AND urgency != 'quiet' AND NOT is_handed AND cause = 'thread'
      AND (SELECT thread FROM messages WHERE id = message) = ? ${returning}`;
  if (!isFollowing) logReceipts(store, store.all(quieten, member, thread));
  return { thread, isFollowing };
}
