import * as z from "zod";
import { fullPage } from "../shared/flow/pages.js";
import { handoffTextMax } from "../shared/limits.js";
import { pageText } from "../shared/texts/message-text.js";
import { defineCommand, forAnyone } from "./command.js";
import { flag, list, messageId, paging, text } from "./fields.js";
import { inbox } from "./inbox.js";
import { who } from "./members.js";
import { send, sendingFields, sentText } from "./sending.js";

const say = defineCommand({
  ...forAnyone,
  name: "say",
  summary: "Send a message to the room. @name wakes that member, and !@name reaches it in mid-task.",
  positional: "<text...>",
  isProse: true,
  input: z.strictObject({
    ...sendingFields,
    channel: text("NAME", "Or @NAME for a direct message. Default: where you were asked, or else general."),
    reply_to: messageId
      .optional()
      .meta({ description: "The id of the message you answer, in its thread.", value: "ID" }),
    to: list("NAME", "Send it to this member, whatever the text mentions."),
    literal: flag("Take no @name in the text as a mention."),
  }),
  tool: ["text", "channel", "reply_to"],
  isRepeatable: true,
  run: (context, { reply_to: replyTo, literal, to = literal ? [] : undefined, ...rest }) =>
    send(context, { ...rest, replyTo, to }),
  show: sentText,
});

const ack = defineCommand({
  ...forAnyone,
  name: "ack",
  summary: "Mark a message as dealt with. Optional, and it wakes nobody.",
  positional: "<id>",
  input: z.strictObject({
    id: messageId,
    outcome: z.string().max(handoffTextMax).optional().meta({ description: "What came of it.", value: "TEXT" }),
  }),
  tool: ["id", "outcome"],
  async run({ room, caller }, input) {
    await room.ack({ member: caller.member.id, ...input });
    return { id: input.id, state: "acked" };
  },
});

/** For the line that asks for the page before. */
function channelFlag(messages: readonly { channel: string }[]): string {
  const [only, another] = new Set(messages.map(({ channel }) => channel));
  return only === "general" || another ? "" : ` --channel ${only}`;
}

const history = defineCommand({
  ...forAnyone,
  name: "history",
  summary: "Look up earlier messages.",
  input: z.strictObject({
    query: text("TEXT", "Only those that contain this."),
    channel: text("NAME", "Or @NAME. Default: general, and for a query all."),
    ...paging,
  }),
  tool: ["query", "channel", "limit", "cursor"],
  run: ({ room, caller, signal }, query) =>
    fullPage(query, signal, (rest) => room.history({ ...query, ...rest, reader: caller.member.id })),
  show: (page) => pageText(page, `history${channelFlag(page.messages)}`),
});

export const messageCommands = [say, inbox, ack, history, who];
