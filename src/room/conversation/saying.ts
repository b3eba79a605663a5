// Messages that members write, and the answers that we post for agents.

import { messageBytesMax } from "../../shared/limits.js";
import { channelLabel, operatorName, wholeChannel } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { plainText } from "../../shared/text.js";
import { members, memberWithId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Cause, Message, Receipt } from "../types.js";
import { coordinatorsChannel, resumeWorker } from "../workers/news.js";
import { type Address, addressed } from "./addressing.js";
import { attach, type Upload } from "./attachments.js";
import { admit, channelNamed, channelWithId, checkOpen, generalId, mayRead } from "./channels.js";
import { checkedText, messageFor, messageWithId, post, type Recipient } from "./messages.js";
import { followersOf } from "./threads.js";

export interface Saying extends Omit<Address, "channel" | "answered"> {
  readonly channel?: string | undefined;
  /** The id of the channel that it goes to if neither `channel` nor `replyTo` is given. Default: #general. */
  readonly usualChannel?: number | undefined;
  readonly replyTo?: number | undefined;
  readonly files?: readonly Upload[];
}

interface Said extends Pick<Message, "id" | "channel"> {
  /** Only of those that it wakes. A sender is not told of the rest, who may be hundreds. */
  readonly receipts: readonly Pick<Receipt, "to" | "urgency">[];
}

export function say(store: Store, { files = [], ...saying }: Saying): Said {
  const { author, replyTo } = saying;
  const usualChannel = saying.usualChannel ?? coordinatorsChannel(store, memberWithId(store, author)) ?? generalId;
  const answered = replyTo === undefined ? undefined : messageFor(store, author, replyTo);
  const named = saying.channel ? channelNamed(store, author, saying.channel) : undefined;
  const channel = named ?? channelWithId(store, answered?.channelId ?? usualChannel);
  if (answered && answered.channelId !== channel.id)
    throw new Refusal(`Message ${replyTo} is in ${channelLabel(answered.channel)}. Leave the channel out of a reply.`);
  if (!mayRead(store, author, channel.id))
    throw new Refusal("You are no longer in the channel where you were asked. Name another.");
  checkOpen(channel);
  const text = checkedText(saying.text.trim() ? saying.text : files.map(({ name }) => name).join(", "));
  const { recipients, isForAll } = addressed(store, { ...saying, text, channel, answered });
  if (!answered && admit(store, channel.id, author))
    store.append({ type: "channel", channel: channel.id, change: "joined" }, author);
  const id = post(store, { author, kind: "text", text, recipients, channel: channel.id, replyTo, isForAll });
  attach(store, id, files);
  const woken = recipients.filter(({ urgency }) => urgency !== "quiet").sort((a, b) => a.member.id - b.member.id);
  for (const { member } of woken) if (member.coordinator === author) resumeWorker(store, member.id);
  return { id, channel: channel.name, receipts: woken.map(({ member, urgency }) => ({ to: member.name, urgency })) };
}

const withheld = "[The same turn answered a private message, so its last words are not posted here. Ask again.]";

/**
 * Posts an agent's last words as its reply, in each channel where it was asked. If a question was private, the words
 * go to that channel alone, and `privateChannel` is that of one which has had its answer already.
 * They wake only an agent that asked directly, not by `@everyone` or a thread.
 */
export function postAnswer(
  store: Store,
  answer: { author: number; text: string; to: readonly number[]; privateChannel?: number | undefined },
): void {
  const { author } = answer;
  const text = plainText(answer.text).trim();
  if (!text) return;
  // A character takes up to three bytes for each of its UTF-16 units.
  const kept =
    Buffer.byteLength(text) > messageBytesMax ? `${text.slice(0, messageBytesMax / 3 - 20)}\n[cut short]` : text;
  const questions = answer.to.map((id) => messageWithId(store, id));
  const secret = answer.privateChannel ?? questions.findLast(({ isPrivate }) => isPrivate)?.channelId;
  for (const channel of new Set(questions.map(({ channelId }) => channelId))) {
    if (!mayRead(store, author, channel) || channelWithId(store, channel).isArchived) continue;
    const here = questions.filter(({ channelId }) => channelId === channel);
    // One answer for each thread that it was asked in, and one for the rest of the channel.
    for (const thread of new Set(here.map((question) => question.thread))) {
      const asked = here.filter((question) => question.thread === thread);
      const words = secret === undefined || secret === channel ? kept : withheld;
      const recipients = readersOfAnswer(store, author, asked).filter(({ member }) => member.id !== author);
      post(store, { author, kind: "answer", text: words, recipients, replyTo: asked.at(-1)!.id });
    }
  }
}

function readersOfAnswer(store: Store, author: number, questions: readonly Message[]): Recipient[] {
  const direct = questions.filter(({ id, kind, from }) => {
    const sql = "SELECT cause FROM receipts WHERE message = ? AND member = ?";
    const cause = store.value<Cause>(sql, id, author);
    return kind === "text" && cause !== "all" && (cause !== "thread" || from === operatorName);
  });
  const { thread, channelId } = questions[0]!;
  // What the room asks of a worker, it asks for the coordinator.
  const self = memberWithId(store, author);
  const askers =
    channelId === coordinatorsChannel(store, self) && !questions.some(({ from }) => from === operatorName)
      ? [memberWithId(store, self.coordinator!)]
      : members(store).filter(({ name }) => direct.some(({ from }) => from === name));
  const followers = thread === null ? [] : followersOf(store, thread);
  return [
    ...askers.map((member): Recipient => ({ member, urgency: "wake" })),
    ...followers
      .filter(({ id }) => !askers.some((asker) => asker.id === id))
      .map((member): Recipient => ({ member, urgency: "quiet", cause: "thread" })),
  ];
}

export type Reach = Record<"plain" | "always" | "channel", string[]>;

/** Whom a message in a place would wake: one that names nobody, one that names anybody, and one with `@channel`. */
export function reach(store: Store, place: { member: number; channel: number; thread?: number | undefined }): Reach {
  const channel = channelWithId(store, place.channel);
  const answered = place.thread === undefined ? undefined : messageWithId(store, place.thread);
  const wokenBy = (...to: string[]): string[] =>
    !mayRead(store, place.member, channel.id)
      ? []
      : addressed(store, { author: place.member, text: "", to, channel, answered })
          .recipients.filter(({ urgency }) => urgency !== "quiet")
          .map(({ member }) => member.name);
  return { plain: wokenBy(), always: wokenBy(memberWithId(store, place.member).name), channel: wokenBy(wholeChannel) };
}
