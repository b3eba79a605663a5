// Receipts without their messages' text: listing them, and trying one again or calling it off.
import type { Page } from "../../shared/flow/pages.js";
import { Refusal } from "../../shared/refusal.js";
import { mayRead, readable } from "../conversation/channels.js";
import { messageFor, messageWithId, receiptColumns } from "../conversation/messages.js";
import { memberEverNamed, memberWithId, operatorId } from "../members/members.js";
import { lastId } from "../storage/by-time.js";
import { idBefore } from "../storage/cursor.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Receipt, ReceiptState } from "../types.js";
import { change, unread } from "./receipts.js";

export interface Delivery extends Receipt {
  readonly message: number;
  readonly at: string;
  readonly from: string;
  /** Null, as is the outcome, where the operator may not read the message. */
  readonly channel: string | null;
  readonly wakes: number;
}

export interface DeliveryQuery {
  readonly member: number;
  readonly id?: number | undefined;
  readonly to?: string | undefined;
  readonly state?: ReceiptState | undefined;
  /** Of messages, each of which comes with all its receipts that match. */
  readonly limit: number;
  readonly cursor?: string | undefined;
}

/** The operator is told how every delivery stands, so that none is stuck unseen. */
function known(store: Store, member: number, id: number) {
  return member === operatorId ? messageWithId(store, id) : messageFor(store, member, id);
}

/** One call looks at no more messages than this, so that other calls get their turn. */
const sliceMessages = 500;

/** Newest first, with one list for each message. A page may be short and yet have a `next`. */
export function deliveries(store: Store, query: DeliveryQuery): Page<Delivery[]> {
  const { member, id, state = null, limit } = query;
  if (id !== undefined) known(store, member, id);
  const before = id === undefined ? Math.min(idBefore(query.cursor), lastId(store, "messages") + 1) : id + 1;
  const first = id ?? Math.max(1, before - sliceMessages);
  const to = query.to === undefined ? null : memberEverNamed(store, query.to).id;
  const matches = "r.member = coalesce(?, r.member) AND coalesce(iif(state = 'cancelled', 'failed', state) = ?, 1)";
  const found = store.all<{ id: number; channel: number }>(
    `SELECT id, channel FROM messages m WHERE id >= ? AND id < ? AND (? OR ${readable("m.channel")})
       AND EXISTS (SELECT 1 FROM receipts r WHERE message = m.id AND ${matches}) ORDER BY id DESC LIMIT ?`,
    ...[first, before, Number(member === operatorId), member],
    ...[to, state, limit + 1],
  );
  const listed = found.slice(0, limit).map(({ id, channel }) => {
    const rows = store.all<Omit<Delivery, "at"> & { at: number }>(
      `SELECT message, at, (SELECT name FROM members WHERE id = author) AS "from",
         (SELECT name FROM channel_names WHERE id = channel) AS channel, ${receiptColumns}, wakes
       FROM receipts r JOIN members ON members.id = r.member JOIN messages m ON m.id = message
       WHERE message = ? AND ${matches} ORDER BY r.member`,
      ...[id, to, state],
    );
    const hidden = !mayRead(store, member, channel) && { channel: null, outcome: null };
    return rows.map((row) => ({ ...row, at: isoTime(row.at), ...hidden }));
  });
  if (found.length > limit) return { messages: listed, next: String(found[limit - 1]!.id) };
  return { messages: listed, next: id === undefined && first > 1 ? String(first) : null };
}

interface Request {
  readonly member: number;
  readonly id: number;
  /** Default: every recipient that it applies to. */
  readonly to?: string | undefined;
}

/** Changes the receipts of a message that meet a condition, and returns whose they are. */
function changeEach(
  store: Store,
  { member, id, to }: Request,
  set: string,
  where: string,
  value: string | number,
): string[] {
  const { from, deleted, channelId } = known(store, member, id);
  if (member !== operatorId && from !== memberWithId(store, member).name)
    throw new Refusal(`Message ${id} is ${from}'s. Only its author or the operator may retry or cancel it.`);
  if (deleted) throw new Refusal(`Message ${id} was deleted.`);
  const recipients =
    to === undefined
      ? store.column<number>("SELECT member FROM receipts WHERE message = ?", id)
      : [memberEverNamed(store, to).id];
  return recipients
    .filter((each) => mayRead(store, each, channelId))
    .filter((each) => change(store, each, set, `message = ? AND ${where}`, value, id) > 0)
    .map((each) => memberWithId(store, each).name);
}

/** Quiet mail is made to wake only a member that is named. An agent's retry counts for the brake like its message. */
export function retryDelivery(store: Store, request: Request): { id: number; to: string[] } {
  const { member, id } = request;
  const afresh = `state = 'queued', reason = NULL, wakes = 0, chain = chain * ?,
    urgency = iif(urgency = 'quiet' AND ${request.to === undefined ? 0 : 1}, 'wake', urgency)`;
  const waits = request.to === undefined ? "(urgency != 'quiet' OR state = 'cancelled')" : "1";
  const where = `state NOT IN ('delivered', 'acked') AND NOT is_handed AND ${waits}`;
  const to = changeEach(store, request, afresh, where, Number(member !== operatorId));
  if (to.length > 0) return { id, to };
  throw new Refusal(`Message ${id} has no wake to try again. See how it stands with: deliveries ${id}`);
}

/** The message stays in the history. */
export function cancelDelivery(store: Store, request: Request): { id: number; to: string[] } {
  const { member, id } = request;
  const reason = `cancelled by ${memberWithId(store, member).name}`;
  const to = changeEach(store, request, "state = 'cancelled', reason = ?", `${unread} AND NOT is_handed`, reason);
  if (store.get("SELECT 1 FROM turns WHERE ended_at IS NULL AND grant_message = ?", id))
    throw new Refusal(
      `Message ${id} gives the stick, so its holder must hear of it. The operator moves the stick with: stick next`,
    );
  if (to.length > 0) return { id, to };
  throw new Refusal(`Message ${id} waits for nobody, so it is too late to cancel. See: deliveries ${id}`);
}
