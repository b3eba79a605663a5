import { messageBytesMax } from "../shared/limits.js";
import { checkAddressee, checkedMentionsIn, mentionsIn } from "../shared/mentions.js";
import { bareName, everyone } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { plainText, quoted } from "../shared/text.js";
import { members, memberWithId, operatorId, systemId } from "./members.js";
import { isoTime, type Store } from "./store.js";
import type { Handoff, Member, Message, Receipt, Urgency } from "./types.js";

export interface Post {
  readonly author: number;
  readonly kind: Message["kind"];
  readonly text: string;
  readonly recipients: readonly { readonly member: Member; readonly urgency: Urgency }[];
  readonly replyTo?: number;
  readonly handoff?: Handoff;
  /** Whose act this is, for the brake, if not the author's. */
  readonly causedBy?: number;
}

export function post(
  store: Store,
  { author, kind, text, recipients, replyTo, handoff, causedBy = author }: Post,
): number {
  const id = store.run(
    "INSERT INTO messages (at, author, kind, text, handoff, reply_to) VALUES (?, ?, ?, ?, ?, ?)",
    store.now,
    author,
    kind,
    text,
    handoff ? JSON.stringify(handoff) : null,
    replyTo ?? null,
  );
  const chain = chainAfter(store, causedBy);
  for (const { member, urgency } of recipients) {
    const sql = "INSERT INTO receipts (message, member, urgency, chain, reason) VALUES (?, ?, ?, ?, ?)";
    store.run(sql, id, member.id, urgency, chain, firstReason(member, urgency));
  }
  store.append({ type: "message" }, author, id);
  return id;
}

/** An outside member is most likely a model too. We cannot see its progress, so only the hourly budget holds it. */
function chainAfter(store: Store, member: number): number {
  const sql = "SELECT CASE kind WHEN 'agent' THEN chain + 1 WHEN 'outside' THEN 1 ELSE 0 END AS chain FROM members";
  return store.get<{ chain: number }>(`${sql} WHERE id = ?`, member)!.chain;
}

/** Null where the agent's waker is about to give one. */
function firstReason({ name, kind, presence }: Member, urgency: Urgency): string | null {
  if (presence === "exited") return `${name} has exited`;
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

export interface Saying {
  readonly author: number;
  readonly text: string;
  /** Names, with `!` in front to steer. If given, mentions in the text are just text. */
  readonly to?: readonly string[];
  readonly quiet?: boolean;
  readonly channel?: string;
  readonly replyTo?: number;
}

export function say(store: Store, saying: Saying): Message {
  checkChannel(saying.channel);
  const text = checkedText(saying.text);
  const { author, replyTo } = saying;
  const present = members(store);
  const names = present.map(({ name }) => name);
  const named = saying.to
    ? saying.to.map((name) => ({ name: bareName(name.replace(/^!/, "")), steers: name.startsWith("!") }))
    : checkedMentionsIn(text, names);
  for (const { name } of named) checkAddressee(name, names);
  // A reply to oneself, to a notice or to someone who has left goes to the room, or nobody would get it.
  const answered = replyTo === undefined ? undefined : messageWithId(store, replyTo).from;
  const asker = present.find(({ id, name }) => name === answered && id !== author);
  const addressed = asker ? [...named, { name: asker.name, steers: false }] : named;

  const urgencyFor = (member: Member): Urgency | undefined => {
    const mentions = addressed.filter(({ name }) => name === member.name || name === everyone);
    if (addressed.length > 0 && mentions.length === 0) return undefined;
    if (saying.quiet) return "quiet";
    if (mentions.some(({ steers }) => steers)) return "steer";
    return mentions.length > 0 || author === operatorId ? "wake" : "quiet";
  };
  const recipients = present.flatMap((member) => {
    const urgency = member.id === author ? undefined : urgencyFor(member);
    return urgency ? [{ member, urgency }] : [];
  });
  return messageWithId(store, post(store, { author, kind: "text", text, recipients, replyTo }));
}

/** Posts an agent's last words as its reply. They wake only an agent that asked it directly, not by `@everyone`. */
export function postAnswer(store: Store, answer: { author: number; text: string; to: readonly number[] }): void {
  const text = plainText(answer.text).trim();
  if (!text) return;
  const questions = answer.to.map((id) => messageWithId(store, id));
  const direct = questions.filter(({ kind, text }) => kind === "text" && mentionsIn(text, []).length === 0);
  const askers = direct.map(({ from }) => from);
  const recipients = members(store)
    .filter(({ name }) => askers.includes(name))
    .map((member) => ({ member, urgency: "wake" as const }));
  // A character takes up to three bytes for each of its UTF-16 units.
  const kept =
    Buffer.byteLength(text) > messageBytesMax ? `${text.slice(0, messageBytesMax / 3 - 20)}\n[cut short]` : text;
  post(store, { author: answer.author, kind: "answer", text: kept, recipients, replyTo: answer.to.at(-1) });
}

function checkedText(raw: string): string {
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

function checkChannel(channel = "general"): void {
  if (channel.replace(/^#/, "").toLowerCase() === "general") return;
  throw new Refusal(`There is no channel ${quoted(channel)}. This room has only #general.`);
}

interface MessageRow extends Omit<Message, "at" | "handoff" | "receipts"> {
  readonly at: number;
  readonly handoff: string | null;
}

const selectMessages = `SELECT m.id, name AS "from", m.kind, channel, text, at, reply_to AS replyTo, handoff
  FROM messages m JOIN members ON members.id = author`;

function messageOf(store: Store, row: MessageRow): Message {
  const receipts = store.all<Receipt>(
    `SELECT name AS "to", state, reason, urgency, outcome FROM receipts JOIN members ON id = member
     WHERE message = ? ORDER BY member`,
    row.id,
  );
  return { ...row, at: isoTime(row.at), handoff: row.handoff ? JSON.parse(row.handoff) : null, receipts };
}

export function messageWithId(store: Store, id: number): Message {
  const row = store.get<MessageRow>(`${selectMessages} WHERE m.id = ?`, id);
  if (!row) throw new Refusal(`There is no message ${id}. Look its id up with history.`);
  return messageOf(store, row);
}

export interface HistoryQuery {
  readonly query?: string;
  readonly channel?: string;
  readonly limit: number;
  readonly cursor?: string;
}

/** Newest first. `next` is the cursor for the page after, or null at the end. */
export function history(
  store: Store,
  { query = "", channel, limit, cursor }: HistoryQuery,
): { messages: Message[]; next: string | null } {
  checkChannel(channel);
  if (cursor !== undefined && !/^\d{1,15}$/.test(cursor)) {
    throw new Refusal(`${quoted(cursor)} is no cursor. Pass the "next" of the page before.`, true);
  }
  // SQLite's own lower() is several times faster, and knows only ASCII.
  const contains = /^\p{ASCII}*$/u.test(query) ? "instr(lower(text), lower(?))" : "instr(folded(text), folded(?))";
  const rows = store.all<MessageRow>(
    `${selectMessages} WHERE m.id < ? AND ${contains} ORDER BY m.id DESC LIMIT ?`,
    cursor === undefined ? Number.MAX_SAFE_INTEGER : Number(cursor),
    query,
    limit + 1,
  );
  const messages = rows.slice(0, limit).map((row) => messageOf(store, row));
  return { messages, next: rows.length > limit ? String(messages.at(-1)!.id) : null };
}
