import * as z from "zod";
import type { Message, Receipt } from "../room/types.js";
import { handoffTextMax, historyPageMax } from "../shared/limits.js";
import { fullPage } from "../shared/pages.js";
import { clockTime } from "../shared/text.js";
import { defineCommand } from "./command.js";
import { flag, list, text } from "./fields.js";

/** Models often quote a number. */
const messageId = z.coerce.number().int().min(1);
const channel = text("NAME", "Default: general.");

function receiptText({ to, state, reason }: Receipt): string {
  return `${to} ${state}${reason ? ` (${reason})` : ""}`;
}

export function messageText(message: Omit<Message, "receipts"> & Partial<Pick<Message, "receipts">>): string {
  const { id, at, from, handoff, receipts = [] } = message;
  const heading = `#${id} ${clockTime(at)} ${from}${handoff ? ` hands the stick to ${handoff.to ?? "nobody"}` : ""}`;
  const body = message.text.trimEnd().replace(/^/gm, "  ");
  return [heading, body, ...receipts.map((receipt) => `  → ${receiptText(receipt)}`)].join("\n");
}

export const say = defineCommand({
  name: "say",
  summary: "Send a message to the room. @name wakes that member, and !@name reaches it in mid-task.",
  positional: "<text...>",
  input: z.strictObject({
    text: z.string(),
    channel,
    reply_to: messageId.optional().meta({ description: "The id of the message you answer.", value: "ID" }),
    to: list("NAME", "Send it to this member, whatever the text mentions."),
    quiet: flag("Wake nobody."),
  }),
  runs: "server",
  callers: "anyone",
  tool: ["text", "channel", "reply_to"],
  async run({ room, caller }, { reply_to: replyTo, ...saying }) {
    const { id, receipts } = await room.say({ author: caller.member.id, replyTo, ...saying });
    return { id, to: receipts.filter(({ urgency }) => urgency !== "quiet").map(({ to }) => to) };
  },
  show: ({ id, to }) => `Sent #${id}${to.length > 0 ? ` to ${to.join(", ")}` : ", waking nobody"}.`,
});

export const ack = defineCommand({
  name: "ack",
  summary: "Mark a message as dealt with. Optional, and it wakes nobody.",
  positional: "<id>",
  input: z.strictObject({
    id: messageId,
    outcome: z.string().max(handoffTextMax).optional().meta({ description: "What came of it.", value: "TEXT" }),
  }),
  runs: "server",
  callers: "anyone",
  tool: ["id", "outcome"],
  async run({ room, caller }, input) {
    await room.ack({ member: caller.member.id, ...input });
    return { id: input.id, state: "acked" };
  },
});

export const history = defineCommand({
  name: "history",
  summary: "Look up earlier messages.",
  input: z.strictObject({
    query: text("TEXT", "Only those that contain this."),
    channel,
    limit: z.int().min(1).max(historyPageMax).default(20).meta({ description: "Default: 20." }),
    cursor: z.coerce.string().optional().meta({ description: "The `next` of the page before.", value: "CURSOR" }),
  }),
  runs: "server",
  callers: "anyone",
  tool: ["query", "channel", "limit", "cursor"],
  run: ({ room, caller, signal }, query) =>
    fullPage(query, signal, (rest) => room.history({ ...query, ...rest, reader: caller.member.id })),
  show: ({ messages, next }) =>
    [...(next ? [`Earlier: history --cursor ${next}`] : []), ...messages.toReversed().map(messageText)].join("\n") ||
    "No messages.",
});
