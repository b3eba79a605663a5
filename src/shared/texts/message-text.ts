// Messages as plain text, for a shell and for the `command` tool.
import type { Attachment, Letter, Message, Reaction, Receipt } from "../../room/types.js";
import { unreadCountMax } from "../limits.js";
import { channelLabel } from "../names.js";
import { clockTime, oneLine } from "../text.js";

export const countText = (count: number): string => (count >= unreadCountMax ? `${unreadCountMax - 1}+` : `${count}`);

export function unreadText({ unread, mentions }: { unread: number; mentions: number }): string {
  const mentioned = mentions > 0 && `${countText(mentions)} mention${mentions === 1 ? "" : "s"}`;
  return [unread > 0 && `${countText(unread)} unread`, mentioned].filter(Boolean).join(", ");
}

export function sizeText({ bytes }: Pick<Attachment, "bytes">): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1 << 20 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / (1 << 20)).toFixed(1)} MB`;
}

export const reactionText = ({ emoji, by }: Reaction): string => `${emoji} ${by.join(", ")}`;

export function receiptText({ to, state, reason, outcome }: Receipt): string {
  return `${to} ${state}${reason ? ` (${reason})` : ""}${outcome ? `: ${oneLine(outcome)}` : ""}`;
}

export const indented = (text: string): string => text.trimEnd().replace(/^/gm, "  ");

export function messageText(
  message: Omit<Message, "receipts"> & Partial<Pick<Message & Letter, "receipts" | "context">>,
): string {
  const { id, at, from, handoff, channel, replyTo, replies, editedAt, deleted } = message;
  const { receipts = [], context = [], attachments = [], reactions = [] } = message;
  const heading = [
    `#${id} ${clockTime(at)} ${from}`,
    channel !== "general" && `in ${channelLabel(channel)}`,
    handoff && `hands the stick to ${handoff.to ?? "nobody"}`,
    replyTo && `re #${replyTo}`,
    replies > 0 && `(${replies} ${replies === 1 ? "reply" : "replies"})`,
    editedAt && !deleted && "(edited)",
  ];
  return [
    heading.filter(Boolean).join(" "),
    ...context.map((earlier) => `  earlier, #${earlier.id} ${earlier.from}: ${oneLine(earlier.text, Infinity)}`),
    indented(deleted ? `[deleted by ${deleted.by} at ${clockTime(deleted.at)}]` : message.text),
    // A joined machine is told no path of the room's.
    ...attachments.map((file) => `  + ${file.name} (${sizeText(file)})${file.path ? `: ${file.path}` : ""}`),
    ...reactions.map((reaction) => `  ${reactionText(reaction)}`),
    ...receipts.map((receipt) => `  → ${receiptText(receipt)}`),
  ].join("\n");
}

/** A page that came newest first, in the order of reading. `line` is the command that gives the page before. */
export function pageText(
  { messages, next }: { messages: readonly Message[]; next: string | null },
  line: string,
): string {
  const earlier = next ? [`Earlier: ${line} --cursor ${next}`] : [];
  return [...earlier, ...messages.toReversed().map(messageText)].join("\n") || "No messages.";
}
