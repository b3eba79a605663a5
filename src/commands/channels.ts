import * as z from "zod";
import type { Leaving } from "../room/conversation/channel-admin.js";
import type { ChannelSummary } from "../room/conversation/unread.js";
import type { Room } from "../room/rules.js";
import type { Channel } from "../room/types.js";
import { channelLabel } from "../shared/names.js";
import { askFirst } from "../shared/question.js";
import { counted, table } from "../shared/text.js";
import { unreadText } from "../shared/texts/message-text.js";
import { defineCommand, forAnyone, forOperator, type ServerContext } from "./command.js";
import { flag, list, messageId, nothing, text, yes } from "./fields.js";

const channel = z.string().meta({ description: "Its name, or @NAME for a direct conversation.", value: "CHANNEL" });

const described = ({ name, kind, topic, isArchived }: Channel) => ({ name, kind, topic, isArchived: isArchived === 1 });
const labelOf = ({ name }: { name: string }): string => channelLabel(name);

/** Typed in the console, the command also goes there. */
async function entered({ ui, isFromScreen }: ServerContext, channel: Channel) {
  if (isFromScreen) await ui.console.open({ channel: channel.id });
  return described(channel);
}

export async function leaveChannel(room: Room, leaving: Leaving): Promise<Channel> {
  let left: Channel | number = 0;
  while (typeof left === "number") left = await room.leaveChannel({ ...leaving, after: left });
  return left;
}

function summaryRow(summary: ChannelSummary): string[] {
  const { kind, isArchived, isJoined, isMuted, members, topic } = summary;
  const marks = [kind === "private" && kind, isArchived && "archived", !isJoined && "not joined", isMuted && "muted"];
  const about = [topic, kind !== "direct" && members.length > 0 && `(${members.join(", ")})`];
  return [
    labelOf(summary),
    [unreadText(summary), ...marks].filter(Boolean).join(", "),
    about.filter(Boolean).join(" "),
  ];
}

const channels = defineCommand({
  ...forAnyone,
  name: "channels",
  summary: "List the channels and direct conversations, with what is unread. The console opens its switcher.",
  input: nothing,
  async run({ room, caller, ui, isFromScreen }) {
    if (isFromScreen) await ui.channels.showSwitcher();
    return { channels: isFromScreen ? [] : await room.channels(caller.member.id) };
  },
  show: ({ channels }) => table(channels.map(summaryRow)),
});

const create = defineCommand({
  ...forAnyone,
  name: "channel create",
  summary: "Make a channel.",
  positional: "<name>",
  input: z.strictObject({
    name: z.string(),
    private: flag("Only its members can read it."),
    topic: text("TEXT", "What it is for."),
    with: list("NAME...", "Bring these members in, or everyone."),
  }),
  isRepeatable: true,
  async run(context, { name, private: isPrivate, topic, with: invited }) {
    const member = context.caller.member.id;
    const made = await context.room.createChannel({ member, channel: name, isPrivate, topic, invited });
    return { ...(await entered(context, made)), invited: invited ?? [] };
  },
  show({ name, kind, invited }) {
    const hint = invited.length > 0 ? "" : ` Bring members in with: channel invite ${name} NAME`;
    return `Made ${kind === "private" ? "the private channel " : ""}#${name}.${hint}`;
  },
});

const join = defineCommand({
  ...forAnyone,
  name: "channel join",
  summary: "Get a channel's messages. The operator can also join a private one, whose members are then told.",
  positional: "<channel>",
  input: z.strictObject({ channel }),
  run: async (context, input) =>
    entered(context, await context.room.joinChannel({ member: context.caller.member.id, ...input })),
  show: (joined) => `You are in ${labelOf(joined)}.`,
});

const invite = defineCommand({
  ...forAnyone,
  name: "channel invite",
  summary: "Bring members into a channel. They can read all of its history.",
  positional: "<channel> <members...>",
  input: z.strictObject({ channel, members: z.array(z.string()).meta({ description: "Names, or everyone." }) }),
  run: async ({ room, caller }, { channel, members }) =>
    described(await room.invite({ member: caller.member.id, channel, names: members })),
  show: (channel) => `Added to ${labelOf(channel)}.`,
});

const leave = defineCommand({
  ...forAnyone,
  name: "channel leave",
  summary: "Leave a channel.",
  positional: "<channel>",
  input: z.strictObject({ channel }),
  run: async ({ room, caller }, input) => described(await leaveChannel(room, { member: caller.member.id, ...input })),
  show: (left) => `You left ${labelOf(left)}.`,
});

const remove = defineCommand({
  ...forAnyone,
  name: "channel remove",
  summary: "Take a member out of a channel that you made.",
  positional: "<channel> <member>",
  input: z.strictObject({ channel, member: z.string() }),
  run: async ({ room, caller }, { channel, member: name }) =>
    described(await leaveChannel(room, { member: caller.member.id, channel, name })),
  show: (channel) => `Taken out of ${labelOf(channel)}.`,
});

const muting = (verb: string, summary: string, isMuted: boolean) =>
  defineCommand({
    ...forAnyone,
    name: `channel ${verb}`,
    summary,
    positional: "<channel>",
    input: z.strictObject({ channel }),
    run: async ({ room, caller }, { channel }) =>
      described(await room.muteChannel({ member: caller.member.id, channel, isMuted })),
    show: (channel) => `${labelOf(channel)} is ${verb}d.`,
  });

const topic = defineCommand({
  ...forAnyone,
  name: "channel topic",
  summary: "Set what a channel is for. Without text, clear it.",
  positional: "<channel> [text...]",
  isProse: true,
  input: z.strictObject({ channel, text: z.string().default("") }),
  run: async ({ room, caller }, { channel, text: topic }) =>
    described(await room.setTopic({ member: caller.member.id, channel, topic })),
  show: (channel) => `${labelOf(channel)}: ${channel.topic || "no topic"}`,
});

const rename = defineCommand({
  ...forAnyone,
  name: "channel rename",
  summary: "Rename a channel that you made.",
  positional: "<channel> <name>",
  input: z.strictObject({ channel, name: z.string() }),
  run: async ({ room, caller }, input) => described(await room.renameChannel({ member: caller.member.id, ...input })),
  show: (channel) => `It is now ${labelOf(channel)}.`,
});

const archiving = (verb: string, summary: string, isArchived: boolean) =>
  defineCommand({
    ...forAnyone,
    name: `channel ${verb}`,
    summary,
    positional: "<channel>",
    input: z.strictObject({ channel }),
    run: async ({ room, caller }, { channel }) =>
      described(await room.archiveChannel({ member: caller.member.id, channel, isArchived })),
    show: (channel) => `${labelOf(channel)} is ${isArchived ? "archived" : "open again"}.`,
  });

const destroy = defineCommand({
  ...forAnyone,
  name: "channel delete",
  summary: "Erase a channel that you made, with all its messages and their attachments.",
  positional: "<channel>",
  input: z.strictObject({ channel, yes }),
  async run({ room, caller, ask }, { channel, yes }) {
    const member = caller.member.id;
    const doomed = await room.channelToDelete({ member, channel });
    const messages = `${doomed.hasMore ? "over " : ""}${counted(doomed.messages, "message")}`;
    const text = `That erases ${messages} for good. channel archive would keep them.`;
    if (!yes) await askFirst(ask, { title: `Delete ${labelOf(doomed)}?`, text });
    for (let after: number | null = 0; after !== null; )
      after = await room.eraseChannel({ member, id: doomed.id, after });
    return described({ ...doomed, kind: "deleted", topic: "" });
  },
  show: (channel) => `Deleted ${labelOf(channel)}.`,
});

const read = defineCommand({
  ...forAnyone,
  name: "channel read",
  summary: "Mark a channel, or one thread in it, as read.",
  positional: "<channel>",
  input: z.strictObject({
    channel,
    thread: messageId.optional().meta({ description: "The id of the message that began it.", value: "ID" }),
  }),
  // A model that called it would lose its mail.
  isInternal: true,
  async run({ room, caller }, { channel, thread }) {
    const member = caller.member.id;
    const { id } = await room.findChannel({ member, channel });
    for (let isDone = false; !isDone; ) isDone = await room.markRead({ member, channel: id, thread });
  },
});

const goto = defineCommand({
  ...forOperator,
  name: "goto",
  summary: "Show a channel, a direct conversation or a message in the console.",
  positional: "<where>",
  input: z.strictObject({ where: z.string().meta({ description: "A channel, @NAME, or a message's id." }) }),
  async run({ room, ui, caller }, { where }) {
    const id = /^#?(\d{1,15})$/.exec(where)?.[1];
    if (id) return ui.console.jumpTo(Number(id));
    await ui.console.open({ channel: (await room.findChannel({ member: caller.member.id, channel: where })).id });
  },
});

export const channelCommands = [
  ...[channels, create, join, invite, leave, remove],
  muting("mute", "Get from a channel only what names you or @everyone, and the threads that you follow.", true),
  muting("unmute", "Get all of a channel again.", false),
  ...[topic, rename],
  archiving("archive", "Close a channel that you made. It can still be read.", true),
  archiving("reopen", "Open an archived channel again.", false),
  ...[destroy, read, goto],
];
