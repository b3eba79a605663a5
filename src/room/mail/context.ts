// The few earlier messages that a mention brings. They come from its own channel, so its reader may read them.

import { hourMs } from "../../shared/durations.js";
import { contextMessageCharsMax, contextMessagesMax } from "../../shared/limits.js";
import type { Store } from "../storage/store.js";
import type { Cause, Letter } from "../types.js";

interface Earlier {
  readonly id: number;
  readonly from: string;
  readonly text: string;
  readonly isOwn: number;
  /** Null unless the reader has had it, is about to be woken for it, or is not to get it. */
  readonly cause: Cause | null;
}

/** Outside a thread, what was said longer ago than this is about something else. */
const recentMs = hourMs;
/** What the tags round an earlier message add to its text, at most. */
const tagBytes = 100;

const selectEarlier = `SELECT m.id, name AS "from", substr(text, 1, ${contextMessageCharsMax + 1}) AS text, author = ? AS isOwn,
    (SELECT cause FROM receipts WHERE message = m.id AND member = ? AND 
      (is_handed OR urgency != 'quiet' OR state IN ('delivered', 'acked', 'cancelled'))) AS cause
  FROM messages m JOIN members ON members.id = author WHERE deleted_at IS NULL`;

/** Nearest in meaning first: what it answers, what began the thread, then what the reader has not seen, newest first. */
function candidatesFor(store: Store, reader: number, { id, channelId, thread, replyTo, at }: Letter): Earlier[] {
  const [place, value, since] = thread ? ["thread", thread, 0] : ["channel", channelId, Date.parse(at) - recentMs];
  const latest = `SELECT id FROM messages WHERE ${place} = ? AND id < ? ORDER BY id DESC LIMIT ${contextMessagesMax}`;
  const before = store.all<Earlier>(
    `${selectEarlier} AND m.kind != 'notice' AND m.id IN (${latest}) AND at >= ? ORDER BY m.id DESC`,
    ...[reader, reader, value, id, since],
  );
  // The last mention brought what came before it.
  const told = before.findIndex(({ cause }) => cause === "named");
  const unseen = before.slice(0, told < 0 ? undefined : told).filter(({ isOwn, cause }) => !isOwn && !cause);
  const anchors = `${selectEarlier} AND m.id IN (?, ?) ORDER BY m.id DESC`;
  return [...store.all<Earlier>(anchors, reader, reader, replyTo, thread), ...unseen];
}

/** `bytesMax` is for all of them together. No message comes twice. */
export function withContext(store: Store, reader: number, letters: readonly Letter[], bytesMax: number): Letter[] {
  const given = new Set(letters.map(({ id }) => id));
  let bytesFree = bytesMax;
  return letters.map((letter) => {
    const isMention = letter.cause === "named" || letter.cause === "all" || letter.cause === "thread";
    if (letter.kind !== "text" || !isMention) return letter;
    const context: Pick<Earlier, "id" | "from" | "text">[] = [];
    for (const { id, from, text: whole } of candidatesFor(store, reader, letter)) {
      const characters = [...whole];
      const text = characters.length > contextMessageCharsMax ? `${characters.slice(0, -2).join("")}…` : whole;
      const bytes = Buffer.byteLength(text) + tagBytes;
      if (given.has(id) || bytes > bytesFree || context.length === contextMessagesMax) continue;
      given.add(id);
      bytesFree -= bytes;
      context.push({ id, from, text });
    }
    return context.length > 0 ? { ...letter, context: context.sort((a, b) => a.id - b.id) } : letter;
  });
}
