import * as z from "zod";
import { fullPage } from "../shared/flow/pages.js";
import { channelLabel } from "../shared/names.js";
import { clockTime, oneLine, table } from "../shared/text.js";
import { defineCommand, forAnyone } from "./command.js";
import { messageId, paging, text } from "./fields.js";

const target = z.strictObject({
  id: messageId.meta({ description: "A message's id." }),
  to: text("NAME", "Only for this recipient."),
});

const deliveries = defineCommand({
  ...forAnyone,
  name: "deliveries",
  summary: "List receipts, without the messages' text.",
  positional: "[id]",
  input: z.strictObject({
    id: messageId.optional().meta({ description: "Only those of this message." }),
    to: text("NAME", "Only those of this recipient."),
    state: z.enum(["queued", "typed", "delivered", "acked", "failed"]).optional(),
    ...paging,
  }),
  async run({ room, caller, signal }, query) {
    const member = caller.member.id;
    const { messages, next } = await fullPage(query, signal, (rest) => room.deliveries({ member, ...query, ...rest }));
    return { deliveries: messages.flat(), next };
  },
  show({ deliveries, next }) {
    const rows = deliveries
      .toSorted((a, b) => a.message - b.message)
      .map(({ message, at, from, to, channel, state, reason, outcome }) => {
        const where =
          channel === "general" ? "" : channel?.startsWith("@") ? "direct" : channel && channelLabel(channel);
        const who = `${from} → ${to}${where === "" ? "" : ` (${where ?? "private"})`}`;
        return [`#${message} ${clockTime(at)}`, who, state, oneLine(reason ?? outcome ?? "")];
      });
    return (next ? `Earlier: the same with --cursor ${next}\n` : "") + (table(rows) || "No deliveries.");
  },
});

const retry = defineCommand({
  ...forAnyone,
  name: "deliveries retry",
  summary: "Wake again for a message of yours that failed, was cancelled or still waits.",
  positional: "<id>",
  input: target,
  run: ({ room, caller }, input) => room.retryDelivery({ member: caller.member.id, ...input }),
  show: ({ id, to }) => `#${id} is queued again for ${to.join(", ")}.`,
});

const cancel = defineCommand({
  ...forAnyone,
  name: "deliveries cancel",
  summary: "Take a message of yours out of the inboxes where it still waits. It stays in the history.",
  positional: "<id>",
  input: target,
  run: ({ room, caller }, input) => room.cancelDelivery({ member: caller.member.id, ...input }),
  show: ({ id, to }) => `#${id} will not be delivered to ${to.join(", ")}.`,
});

export const deliveryCommands = [deliveries, retry, cancel];
