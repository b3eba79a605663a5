// How each thing that happened looks in the transcript.

import type { ChannelChange, Handoff, Message, Receipt, TimelineEntry } from "../../room/types.js";
import { type Mention, mentionsIn } from "../../shared/mentions.js";
import { operatorName } from "../../shared/names.js";
import { clockTime } from "../../shared/text.js";
import { changedText, namedPaths, visible } from "../../shared/texts/file-lists.js";
import { sizeText } from "../../shared/texts/message-text.js";
import { workerEventText } from "../../shared/texts/worker-text.js";
import { markdown } from "../markdown/markdown.js";
import { type Roster, stickMark } from "../roster.js";
import { bold, colours, dim, type Line, labelled, plain, type Span, spread } from "../spans.js";
import { workEventText, workLines } from "../work/entries.js";
import { card, remark, type View, warning } from "./shapes.js";

/** `thread` is the one that is being shown, if any. */
export function entryView({ event, name, message }: TimelineEntry, roster: Roster, thread?: number): View {
  if (message) return (width) => messageLines(message, roster, width, thread);
  const warned = warningText({ event, name, message });
  if (warned) return warning(event.at, [plain(warned, colours.yellow)]);
  const text = quietText({ event, name, message });
  return text ? remark(event.at, text) : () => [];
}

function warningText({ event, name }: TimelineEntry): string | undefined {
  if (event.type === "warned") return visible(event.text);
  if (event.type !== "flagged") return undefined;
  const when = name ? `outside ${name}'s tool calls` : "while nobody held the stick";
  const evidence = event.during.length > 0 ? `, during a tool call of ${event.during.join(" and ")}` : "";
  return `changed ${when}${evidence}: ${namedPaths(event.paths, event.count)} (turn ${event.turn})`;
}

function quietText({ event, name }: TimelineEntry): string | undefined {
  switch (event.type) {
    case "joined":
    case "left":
      return `${name} ${event.type}`;
    case "exited":
      return `${name} exited with code ${event.code}`;
    case "access":
      return `${name} is now ${event.owner ? `${event.owner}'s agent, ` : ""}${event.role === "admin" ? "an" : "a"} ${event.role}`;
    case "renamed":
      return `${event.former} is now ${name}`;
    case "queued":
      return `${name} waits for the stick`;
    case "unqueued":
      return `${name} no longer waits for the stick`;
    case "edited-out-of-turn":
      return `${name} edits without the stick`;
    case "granted":
      return event.isTaken ? `${name} took the stick` : undefined;
    case "turn-ended":
      return event.ending === "exited" || event.ending === "broken"
        ? `${name}'s turn ended with no handoff`
        : undefined;
    case "undid":
      return `${name} undid turn ${event.undone} in turn ${event.turn}`;
    case "paused":
    case "resumed":
      return `waking ${event.type}${name ? ` for ${name}` : ""}`;
    case "note-set":
    case "note-pinned":
    case "note-unpinned":
    case "note-deleted":
      return `${name} ${event.type.slice("note-".length)} the note ${event.key}`;
    case "order":
    case "grant":
    case "worker":
      return workerEventText(event, name!);
    case "channel":
      return channelText(event.change, name!, event.by);
    case "channel-deleted":
      return `${name} deleted #${event.name}`;
    default:
      return workEventText({ event, name });
  }
}

function channelText(change: ChannelChange, name: string, by: string | undefined): string | undefined {
  if (change === "opened" || change === "muted" || change === "unmuted") return undefined;
  if (by) return `${by} ${change === "joined" ? "added" : "removed"} ${name}`;
  return change === "topic" ? `${name} changed the topic` : `${name} ${change} the channel`;
}

function noteOn({ kind, replyTo, replies, editedAt, deleted }: Message, thread: number | undefined): string {
  const answers = kind === "answer" ? " last answer" : replyTo && replyTo !== thread ? ` re #${replyTo}` : "";
  const notes = [
    editedAt && !deleted && "edited",
    replies > 0 && thread === undefined && `${replies} ${replies === 1 ? "reply" : "replies"}`,
  ].filter(Boolean);
  return [answers, ...notes].join(" · ");
}

/** What hangs on a message: its files and its reactions. */
function extraLines({ attachments = [], reactions = [] }: Message, width: number): Line[] {
  const files = attachments.map((file) => [plain(`+ ${file.name}`, colours.blue), dim(` ${sizeText(file)}`)]);
  const reacted = reactions.flatMap(({ emoji, by }) => [plain(`${emoji} `), dim(`${by.join(", ")}  `)]);
  return [...files, ...(reacted.length > 0 ? [reacted] : [])].flatMap((line) => labelled(plain("  "), line, width));
}

function messageLines(message: Message, roster: Roster, width: number, thread: number | undefined): Line[] {
  const { from, at, kind, handoff, text, receipts } = message;
  const time = dim(`${clockTime(at)} `);
  const below = [...extraLines(message, width), ...receiptLines(message, roster, width)];
  const work = workLines(message, roster, width);
  if (work) return [...work, ...below];
  if (kind === "notice")
    return [...remark(at, message.isPrivate ? text : `to ${receipts[0]?.to}: ${text}`)(width), ...below];
  if (handoff) return [...handoffCard(message, handoff, roster, width), ...below];
  const heading = spread([time, roster.named(from), dim(noteOn(message, thread))], [dim(`#${message.id}`)], width);
  if (message.deleted) return [[], heading, [{ ...dim(`deleted by ${message.deleted.by}`), isItalic: true }]];
  // A name that was pasted, or only spoken of, has reached nobody.
  const isReached = (name: string): boolean => !roster.names.includes(name) || receipts.some(({ to }) => to === name);
  const names = roster.mentionable.filter(isReached);
  const body = markdown(text.trimEnd(), (words) => highlighted(words, mentionsIn(words, names), roster));
  return [[], heading, ...body(width), ...below];
}

export function highlighted(text: string, mentions: readonly Mention[], roster: Roster): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const { name, start, end } of mentions) {
    spans.push(
      plain(text.slice(done, start)),
      bold(text.slice(start, end), roster.names.includes(name) ? roster.colourOf(name) : undefined),
    );
    done = end;
  }
  return [...spans, plain(text.slice(done))];
}

function handoffCard({ from, at }: Message, handoff: Handoff, roster: Roster, width: number): Line[] {
  const to = handoff.to ? roster.named(handoff.to) : dim("nobody");
  const word = bold(`${handoff.isAutomatic ? "automatic " : ""}handoff `, colours.yellow);
  const mark = bold(`${stickMark} `, colours.yellow);
  const parties = [roster.named(from), plain(" → "), to];
  const titles = [
    [mark, word, ...parties, dim(` ${clockTime(at)}`)],
    [mark, word, ...parties],
    [mark, ...parties],
  ];
  const fields = [
    [handoff.isAutomatic ? "Said " : "Done ", handoff.status],
    ["Next ", handoff.next_action],
    ["Files", handoff.artifacts.join(", ")],
    ["Git  ", handoff.changed && `turn ${handoff.changed.turn} changed ${changedText(handoff.changed)}`],
    ["Diff ", handoff.changed?.count ? `/diff ${handoff.changed.turn}` : ""],
  ] as const;
  const body = fields.flatMap(([label, text]) => (text ? labelled(dim(`${label} `), [plain(text)], width - 4) : []));
  return card(titles, body, width);
}

function receiptSpans({ to, state, reason, outcome }: Receipt): [mark: Span, words: Span] {
  const marked = (mark: string, words: Span): [Span, Span] => [{ ...words, text: `  ${mark} ` }, words];
  const tick = plain("  ✓ ", colours.green);
  if (state === "delivered") return [tick, dim(`${to} delivered`)];
  if (state === "acked") return [tick, dim(`${to} acked${outcome ? `: ${outcome}` : ""}`)];
  if (state === "failed" && reason?.startsWith("cancelled")) return marked("✗", dim(`${to}: ${reason}`));
  if (state === "failed") return marked("✗", plain(`failed: ${reason}. /wake ${to}`, colours.red));
  if (state === "queued" && reason?.startsWith(`${to} `)) return marked("‖", plain(`held: ${reason}`, colours.yellow));
  return marked("…", dim(`${to} ${state}${reason && state === "queued" ? `: ${reason}` : ""}`));
}

/** Mail that wakes nobody is not worth a line until it is acked. Nor is a command pane's copy of a message to all. */
function receiptLines({ receipts, text }: Message, roster: Roster, width: number): Line[] {
  const isBystander = (to: string): boolean =>
    roster.members.some(({ name, kind }) => name === to && kind === "command") &&
    !text.toLowerCase().includes(`@${to}`);
  return receipts
    .filter(
      ({ to, urgency, state }) =>
        to !== operatorName && to !== roster.self && (state === "acked" || (urgency !== "quiet" && !isBystander(to))),
    )
    .map(receiptSpans)
    .flatMap(([mark, words]) => labelled(mark, [words], width));
}
