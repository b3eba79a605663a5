import * as z from "zod";
import type { Room } from "../room/rules.js";
import type { Letter, RoomEvent } from "../room/types.js";
import { nextEvent } from "../shared/flow/next-event.js";
import { inboxCharsMax, inboxWaitSecondsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { envelope } from "../shared/texts/envelope.js";
import { messageText } from "../shared/texts/message-text.js";
import { defineCommand, forAnyone } from "./command.js";

interface Mail {
  readonly messages: readonly Letter[];
  readonly remaining: number;
  /** For an agent: the mail as its model must read it, with any change to its instructions. */
  readonly text?: string;
}

const noMail = "No new messages.";

/** For a member that is never woken. No later sign of life can be told from it, so the answer is the delivery. */
async function pull(room: Room, member: number, waitMs: number, signal: AbortSignal): Promise<Mail> {
  const isNews = (event: RoomEvent): boolean =>
    event.type === "message" || (event.type === "receipt" && event.member === member);
  const deadline = performance.now() + waitMs;
  while (!signal.aborted) {
    const { letters, remaining } = await room.handOver({ member, charsMax: inboxCharsMax, atLeastOne: true });
    const patienceMs = deadline - performance.now();
    if (signal.aborted) await room.offerAgain(member);
    else if (letters.length === 0 && patienceMs > 0) await nextEvent(room, isNews, patienceMs, signal);
    else return room.confirm(member).then(() => ({ messages: letters, remaining }));
  }
  throw new Refusal("The wait was called off. The mail is still in the inbox.");
}

export const inbox = defineCommand({
  ...forAnyone,
  name: "inbox",
  summary: "Read your new messages, ten at a time.",
  input: z.strictObject({
    wait: z
      .number()
      .min(0)
      .max(inboxWaitSecondsMax)
      .optional()
      .meta({ description: "Seconds to wait for one.", value: "SECONDS" }),
  }),
  tool: [],
  async run({ room, caller, signal }, { wait = 0 }): Promise<Mail> {
    if (!caller.agent) return pull(room, caller.member.id, wait * 1000, signal);
    if (wait > 0) throw new Refusal("You need not wait for mail. End your turn: you are woken when it comes.");
    const { letters, remaining, text } = await caller.agent.inbox(signal);
    return { messages: letters, remaining, text };
  },
  show({ messages, remaining, text }) {
    const more = remaining > 0 ? [`${remaining} more: run inbox again.`] : [];
    return text ?? ([...messages.map(messageText), ...more].join("\n") || noMail);
  },
  tell: ({ messages, remaining, text }) => text ?? (messages.length > 0 ? envelope(messages, remaining) : noMail),
});
