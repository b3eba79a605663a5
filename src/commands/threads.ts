// Direct messages, threads, and what can be done to a message once it is sent.
import * as z from "zod";
import { bareName, channelLabel } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { clockTime } from "../shared/text.js";
import { indented, messageText, pageText } from "../shared/texts/message-text.js";
import { leaveChannel } from "./channels.js";
import { defineCommand, forAnyone } from "./command.js";
import { flag, messageId, messageWords, paging } from "./fields.js";
import { send, sendingFields, sentText } from "./sending.js";

const id = messageId.meta({ description: "A message's id." });

const dm = defineCommand({
  ...forAnyone,
  name: "dm",
  summary: "Send a direct message, which wakes that member and which nobody else can read.",
  positional: "<member> <text...>",
  isProse: true,
  input: z.strictObject({ member: z.string(), ...sendingFields }),
  isRepeatable: true,
  run: (context, { member, ...rest }) => send(context, { ...rest, channel: `@${bareName(member)}` }),
  show: sentText,
});

const reply = defineCommand({
  ...forAnyone,
  name: "reply",
  summary: "Answer a message in its thread. That wakes the thread's followers, and makes you one.",
  positional: "<id> <text...>",
  isProse: true,
  input: z.strictObject({ id, ...sendingFields }),
  isRepeatable: true,
  run: (context, { id, ...rest }) => send(context, { ...rest, replyTo: id }),
  show: sentText,
});

const thread = defineCommand({
  ...forAnyone,
  name: "thread",
  summary: "Read the thread that a message is in or begins. The console opens it.",
  positional: "<id>",
  input: z.strictObject({ id, ...paging }),
  async run({ room, caller, ui, isFromScreen }, { id, ...page }) {
    if (!isFromScreen) return { id, ...(await room.history({ ...page, reader: caller.member.id, thread: id })) };
    const message = await room.trace({ member: caller.member.id, id });
    await ui.console.open({ channel: message.channelId, thread: message.thread ?? id });
    return undefined;
  },
  show: (page) => (page ? pageText(page, `thread ${page.id}`) : ""),
});

const follow = defineCommand({
  ...forAnyone,
  name: "follow",
  summary: "Be woken by a thread's replies without writing in it.",
  positional: "<id>",
  input: z.strictObject({ id }),
  run: ({ room, caller }, { id }) => room.setFollowing({ member: caller.member.id, id, isFollowing: true }),
  show: ({ thread }) => `You follow thread #${thread}.`,
});

const leave = defineCommand({
  ...forAnyone,
  name: "leave",
  summary: "Stop following a thread, until you write in it or are named there. Or leave a channel.",
  positional: "<what>",
  input: z.strictObject({ what: z.coerce.string().meta({ description: "A message's id, or a channel." }) }),
  async run({ room, caller }, { what }) {
    const member = caller.member.id;
    const id = messageId.safeParse(what).data;
    if (id) return room.setFollowing({ member, id, isFollowing: false });
    return { channel: (await leaveChannel(room, { member, channel: what })).name };
  },
  show: (left) => `You left ${"thread" in left ? `thread #${left.thread}` : channelLabel(left.channel)}.`,
});

const react = defineCommand({
  ...forAnyone,
  name: "react",
  summary: "Put an emoji or a word, such as +1, under a message. It wakes nobody.",
  positional: "<id> <emoji>",
  input: z.strictObject({ id, emoji: z.string(), remove: flag("Take it back.") }),
  isRepeatable: true,
  async run({ room, caller }, { remove, ...input }) {
    const { id, reactions = [] } = await room.react({ member: caller.member.id, isRemoved: remove, ...input });
    return { id, reactions };
  },
});

const edit = defineCommand({
  ...forAnyone,
  name: "edit",
  summary: "Change a message of yours. It wakes nobody, and the earlier text is kept.",
  positional: "<id> [text...]",
  isProse: true,
  input: z.strictObject({
    id,
    text: messageWords.optional().meta({ description: "Without it, the console puts the message in its editor." }),
  }),
  isRepeatable: true,
  async run({ room, caller, ui, isFromScreen }, { id, text }) {
    const request = { member: caller.member.id, id };
    if (text !== undefined) await room.edit({ ...request, text });
    else if (isFromScreen) await ui.console.edit(await room.editable(request));
    else throw new Refusal(`Give the new text: edit ${id} TEXT`, true);
    return { id };
  },
});

const remove = defineCommand({
  ...forAnyone,
  name: "delete",
  summary: "Erase a message of yours, with its attachments. A line stays that says who deleted it.",
  positional: "<id>",
  input: z.strictObject({ id }),
  isRepeatable: true,
  async run({ room, caller }, { id }) {
    return { id, deleted: (await room.deleteMessage({ member: caller.member.id, id })).deleted };
  },
});

const message = defineCommand({
  ...forAnyone,
  name: "message",
  summary: "Show one message, with its attachments' paths and the texts that it had before.",
  positional: "<id>",
  input: z.strictObject({ id }),
  run: ({ room, caller }, { id }) => room.trace({ member: caller.member.id, id }),
  show: (found) =>
    [
      messageText(found),
      ...found.formerly.map(({ at, text }) => `At ${clockTime(at)} it read:\n${indented(text)}`),
    ].join("\n"),
});

export const threadCommands = [dm, reply, thread, follow, leave, react, edit, remove, message];
