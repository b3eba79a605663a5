// A receipt's way: queued, typed (a wake is in the prompt), handed over, and delivered at the next sign of life.

import { contextBytesMax, hookCharsMax, lettersPerCallMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { plainText } from "../../shared/text.js";
import { messageFor, messageWithId } from "../conversation/messages.js";
import { setCause } from "../memory/event-log.js";
import type { Store } from "../storage/store.js";
import type { Cause, Letter, ReceiptState, Urgency } from "../types.js";
import { withContext } from "./context.js";

/** An SQL condition. With a + before it, SQLite does not walk the index of all unread mail for it. */
export const unread = "state IN ('queued', 'typed', 'failed')";
const handed = `${unread} AND is_handed`;
const inInbox = `${unread} AND NOT is_handed`;
const wantsWake = `${inInbox} AND state != 'failed' AND urgency != 'quiet'`;
const amongMessages = "message IN (SELECT value FROM json_each(?))";
/** One call goes through no more messages than this, so that other calls get their turn. */
const sliceMessages = 500;
/** What the tags round a message add to its text, at most. */
const envelopeChars = 160;
/** A backlog is counted up to here, so that it slows nothing. */
const backlogMax = 1000;

/** Changes those of a member's receipts that meet a condition, and logs each. Returns how many there were. */
export function change(
  store: Store,
  member: number,
  set: string,
  where: string,
  ...values: (string | number | null)[]
): number {
  // Left to itself, SQLite would walk through all of a member's quiet mail to find these.
  const index = where.startsWith(wantsWake) ? "INDEXED BY waking" : where === handed ? "INDEXED BY handed" : "";
  const sql = `UPDATE receipts ${index} SET ${set} WHERE ${where} AND member = ? RETURNING message, state`;
  const changed = store.all<{ message: number; state: ReceiptState }>(sql, ...values, member);
  for (const { message, state } of changed) store.append({ type: "receipt", state }, member, message);
  return changed.length;
}

export interface Mail {
  /** Everything in the inbox, and its size in UTF-8 bytes, as far as needed to tell whether a hook can carry it. */
  readonly count: number;
  readonly chars: number;
  /** Those that ask for a wake, and of them those that should not wait for the turn's end. */
  readonly waking: number;
  readonly steering: number;
  readonly failed: number;
  /** The fewest wakes that have been typed for one of the waking ones. */
  readonly attempts: number;
  /** The lowest place in a chain of agent-to-agent wakes among the waking ones; 0 if one is in no chain. */
  readonly chain: number;
}

export function mail(store: Store, member: number): Mail {
  return store.get<Mail>(
    `SELECT * FROM
       (SELECT count(*) AS count, total(state = 'failed') AS failed
        FROM (SELECT state FROM receipts INDEXED BY unread WHERE member = ? AND ${inInbox} LIMIT ${backlogMax})),
       (SELECT total(octet_length(text) + ${envelopeChars}) AS chars FROM messages WHERE id IN (
          SELECT message FROM receipts INDEXED BY unread WHERE member = ? AND ${inInbox} LIMIT ${hookCharsMax / envelopeChars})),
       (SELECT count(*) AS waking, total(urgency = 'steer') AS steering,
          coalesce(min(wakes), 0) AS attempts, coalesce(min(chain), 0) AS chain
        FROM (SELECT urgency, wakes, chain FROM receipts INDEXED BY waking
          WHERE member = ? AND ${wantsWake} ORDER BY message DESC LIMIT ${backlogMax}))`,
    ...[member, member, member],
  )!;
}

export function hold(store: Store, { member, reason }: { member: number; reason: string }): void {
  change(store, member, "state = 'queued', reason = ?", `${wantsWake} AND reason IS NOT ?`, reason, reason);
}

export function wakeTyped(store: Store, member: number): void {
  change(store, member, "state = 'typed', reason = 'waiting for it to take the wake', wakes = wakes + 1", wantsWake);
}

/** The operator's keys came first. That is no failed attempt. */
export function wakeCalledOff(store: Store, member: number): void {
  change(store, member, "state = 'queued', wakes = wakes - 1", `${wantsWake} AND state = 'typed'`);
}

/** Failed mail wakes nobody, and stays in the inbox. */
export function fail(store: Store, { member, reason }: { member: number; reason: string }): void {
  change(store, member, "state = 'failed', reason = ?", `${wantsWake} AND wakes > 0`, reason);
}

/** Quiet mail is made to wake only if there is no other, which it would come with. */
export function retry(store: Store, member: number): void {
  const afresh = "state = 'queued', reason = NULL, wakes = 0";
  if (change(store, member, afresh, `${inInbox} AND urgency != 'quiet'`) > 0) return;
  change(store, member, `${afresh}, urgency = 'wake'`, inInbox);
}

export interface HandOver {
  readonly member: number;
  /** Whole messages are taken while they fit. */
  readonly charsMax: number;
  /** The first is taken even if it does not fit. */
  readonly atLeastOne?: boolean;
  readonly onlySteering?: boolean;
}

/** The operator's messages come first, then mentions, then replies in threads, then the rest, each in the order sent. */
export function handOver(store: Store, request: HandOver): { letters: Letter[]; remaining: number } {
  const { member, charsMax, atLeastOne, onlySteering } = request;
  // SQLite takes a partial index only if the query repeats its condition.
  const waiting = `receipts INDEXED BY ${onlySteering ? "waking" : "unread"}
    WHERE member = ? AND ${inInbox} ${onlySteering ? "AND urgency != 'quiet' AND urgency = 'steer'" : ""}`;
  const first = store.all<{ id: number; urgency: Urgency; cause: Cause; isRepeat: number }>(
    `SELECT message AS id, urgency, cause, is_repeat AS isRepeat FROM ${waiting} ORDER BY rank, message LIMIT ?`,
    member,
    lettersPerCallMax,
  );
  const letters: Letter[] = [];
  let chars = 0;
  for (const { id, isRepeat, ...receipt } of first) {
    const { receipts: _, ...message } = messageWithId(store, id);
    const files = message.attachments?.map(({ name, path }) => name + path + " ".repeat(40)).join("") ?? "";
    const size = Buffer.byteLength(message.text + message.channel + files) + envelopeChars;
    if (chars + size > charsMax && !(atLeastOne && letters.length === 0)) {
      // A long quiet message must not keep from a hook the one that the wake was for.
      if (receipt.urgency === "quiet" && !atLeastOne) continue;
      break;
    }
    chars += size;
    letters.push({ ...message, ...receipt, isRepeat: isRepeat === 1, grant: grantBy(store, member, message) });
  }
  const taken =
    "is_handed = 1, state = iif(state = 'failed', 'queued', state), reason = 'handed over, not yet confirmed'";
  const ids = JSON.stringify(letters.map(({ id }) => id));
  if (letters.length > 0) change(store, member, taken, amongMessages, ids);
  const waking = letters.find(({ urgency }) => urgency !== "quiet");
  if (waking) setCause(store, { member, message: waking.id });
  // The reader's next messages go on with the shortest chain that reached it.
  store.run(
    `UPDATE members SET chain = coalesce(
       (SELECT min(chain) FROM receipts INDEXED BY handed WHERE member = members.id AND ${unread} AND is_handed AND urgency != 'quiet'), chain)
     WHERE id = ?`,
    member,
  );
  const sql = `SELECT count(*) AS remaining FROM (SELECT 1 FROM ${waiting} LIMIT ${backlogMax})`;
  return {
    letters: withContext(store, member, letters, Math.min(contextBytesMax, charsMax - chars)),
    remaining: store.value<number>(sql, member)!,
  };
}

/** A handoff that was forwarded to a later holder was never its grant, so it has not expired for that one. */
function grantBy(store: Store, member: number, { id, kind }: Pick<Letter, "id" | "kind">): Letter["grant"] {
  if (kind !== "handoff" && kind !== "notice") return null;
  const sql =
    "SELECT iif(ended_at IS NULL, 'open', 'ended') AS state FROM turns WHERE grant_message = ? AND holder = ?";
  return store.value<"open" | "ended">(sql, id, member) ?? null;
}

export function confirm(store: Store, member: number): void {
  change(store, member, "state = 'delivered', reason = NULL, is_handed = 0", handed);
}

/** What was handed over may not have arrived: it goes back to the inbox, marked as a repeat. */
export function offerAgain(store: Store, member: number): void {
  change(store, member, "state = 'queued', reason = 'not confirmed', is_handed = 0, is_repeat = 1", handed);
}

/** The CLI took these out of the conversation again, even if they were confirmed. They wait in the inbox. */
export function takeBack(store: Store, request: { member: number; messages: readonly number[]; reason: string }): void {
  const failed = "state = 'failed', reason = ?, is_handed = 0, is_repeat = 1";
  for (const message of request.messages) {
    change(store, request.member, failed, "message = ? AND state != 'acked'", request.reason, message);
  }
}

export function cancelWakes(store: Store, member: number, reason: string): void {
  change(store, member, "state = 'cancelled', reason = ?", wantsWake, reason);
}

/** Cancels a member's unread mail among one slice of a channel. Returns the `after` to go on with, or null at its end. */
export function cancelMailIn(store: Store, channel: number, member: number, after: number): number | null {
  const sql = `SELECT id FROM messages WHERE channel = ? AND id > ? ORDER BY id LIMIT ${sliceMessages}`;
  const slice = store.column<number>(sql, channel, after);
  const cancelled = "state = 'cancelled', reason = 'cancelled: left the channel', is_handed = 0";
  change(store, member, cancelled, `${amongMessages} AND +${unread}`, JSON.stringify(slice));
  return slice.length === sliceMessages ? slice.at(-1)! : null;
}

export function ack(store: Store, { member, id, outcome }: { member: number; id: number; outcome?: string }): void {
  messageFor(store, member, id);
  const acked = "state = 'acked', reason = NULL, is_handed = 0, outcome = coalesce(?, outcome)";
  if (change(store, member, acked, "message = ?", outcome === undefined ? null : plainText(outcome), id) === 0) {
    throw new Refusal(`Message ${id} was not sent to you, so there is nothing to acknowledge.`);
  }
}

/** Mail that is still unread stops asking for a wake. */
export function quieten(store: Store, member: number, message: number): void {
  change(
    store,
    member,
    "urgency = 'quiet', state = 'queued', reason = 'comes with its next wake'",
    `${inInbox} AND urgency != 'quiet' AND message = ?`,
    message,
  );
}

export function hasRead(store: Store, member: number, message: number): boolean {
  return !store.get(`SELECT 1 FROM receipts WHERE member = ? AND message = ? AND ${inInbox}`, member, message);
}

/** Gives a member a message that was sent to someone else, unless it wrote it or has it already. */
export function forward(store: Store, message: number, member: number, urgency: Urgency): void {
  const sql = `INSERT OR IGNORE INTO receipts (message, member, urgency, chain, reason, rank)
    SELECT id, ?, ?, 0, 'comes with the stick', ? FROM messages WHERE id = ? AND author != ? RETURNING message`;
  if (store.get(sql, member, urgency, urgency === "quiet" ? 2 : 1, message, member))
    store.append({ type: "receipt" }, member, message);
}
