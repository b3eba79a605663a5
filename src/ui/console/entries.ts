// How each thing that happened looks in the transcript.
import type { Handoff, Message, Receipt, TimelineEntry } from "../../room/types.js";
import { mentionsIn } from "../../shared/mentions.js";
import { operatorName } from "../../shared/names.js";
import { clockTime } from "../../shared/text.js";
import { type Roster, stickMark } from "../roster.js";
import { bold, colours, dim, fit, type Line, plain, type Span, spread, wrap } from "../spans.js";

/** The rows of an entry at a width. None for what the transcript leaves out. */
export type View = (width: number) => Line[];

export function entryView({ event, name, message }: TimelineEntry, roster: Roster): View {
  if (message) return (width) => messageLines(message, roster, width);
  const text = quietText({ event, name, message });
  return (width) => (text ? wrap([dim(`${clockTime(event.at)} · ${text}`)], width) : []);
}

function quietText({ event, name }: TimelineEntry): string | undefined {
  switch (event.type) {
    case "joined":
    case "left":
      return `${name} ${event.type}`;
    case "exited":
      return `${name} exited with code ${event.code}`;
    case "renamed":
      return `${event.former} is now ${name}`;
    case "queued":
      return `${name} waits for the stick`;
    case "granted":
      return event.isTaken ? `${name} took the stick` : undefined;
    case "turn-ended":
      return event.ending === "exited" || event.ending === "broken"
        ? `${name}'s turn ended with no handoff`
        : undefined;
    case "paused":
    case "resumed":
      return `waking ${event.type}${name ? ` for ${name}` : ""}`;
    default:
      return undefined;
  }
}

function messageLines(message: Message, roster: Roster, width: number): Line[] {
  const { from, at, kind, handoff, text } = message;
  const time = dim(`${clockTime(at)} `);
  const receipts = receiptLines(message.receipts, width);
  if (kind === "notice") return [...wrap([time, dim(`· to ${message.receipts[0]?.to}: ${text}`)], width), ...receipts];
  if (handoff) return [[], ...handoffCard(message, handoff, roster, width), ...receipts];
  const note = kind === "answer" ? " last answer" : message.replyTo ? ` re #${message.replyTo}` : "";
  const heading = spread([time, roster.named(from), dim(note)], [dim(`#${message.id}`)], width);
  return [[], heading, ...wrap(highlighted(text.trimEnd(), text, roster), width), ...receipts];
}

/** `typed` is where mentions are looked for. It is as long as `text`, or longer. */
export function highlighted(text: string, typed: string, roster: Roster): Span[] {
  const spans: Span[] = [];
  let done = 0;
  for (const { name, start, end } of mentionsIn(typed, roster.names)) {
    spans.push(plain(text.slice(done, start)), bold(text.slice(start, end), roster.colourOf(name)));
    done = end;
  }
  return [...spans, plain(text.slice(done))];
}

function handoffCard({ from, at }: Message, handoff: Handoff, roster: Roster, width: number): Line[] {
  const to = handoff.to ? roster.named(handoff.to) : dim("nobody");
  const title = [
    bold(`${stickMark} handoff `, colours.yellow),
    roster.named(from),
    plain(" → "),
    to,
    dim(` ${clockTime(at)}`),
  ];
  const fields = [
    ["Done ", handoff.status],
    ["Next ", handoff.next_action],
    ["Files", handoff.artifacts.join(", ")],
  ] as const;
  const body = fields.flatMap(([label, text]) =>
    (text ? wrap([plain(text)], width - 10) : []).map((line, row) => [
      dim(row === 0 ? `${label} ` : "      "),
      ...line,
    ]),
  );
  return card(title, body, width);
}

/** The body's lines must be at most `width - 4` wide. */
export function card(title: Line, body: readonly Line[], width: number): Line[] {
  const top = [...spread([dim("╭─ "), ...fit(title, width - 5), plain(" ")], [], width - 1, dim("─")), dim("╮")];
  const rows = body.map((line) => [dim("│ "), ...spread(line, [], width - 4), dim(" │")]);
  return [top, ...rows, [dim(`╰${"─".repeat(Math.max(0, width - 2))}╯`)]];
}

function receiptSpans({ to, state, reason, outcome }: Receipt): Line {
  if (state === "delivered") return [plain("✓ ", colours.green), dim(`${to} delivered`)];
  if (state === "acked") return [plain("✓ ", colours.green), dim(`${to} acked${outcome ? `: ${outcome}` : ""}`)];
  if (state === "failed") return [plain(`✗ failed: ${reason}. /wake ${to}`, colours.red)];
  if (state === "queued" && reason?.startsWith(`${to} `)) return [plain(`‖ held: ${reason}`, colours.yellow)];
  return [dim(`… ${to} ${state}${reason && state === "queued" ? `: ${reason}` : ""}`)];
}

/** Mail that wakes nobody is not worth a line until it has been read. */
function receiptLines(receipts: readonly Receipt[], width: number): Line[] {
  return receipts
    .filter(({ to, urgency, state }) => to !== operatorName && (urgency !== "quiet" || state === "acked"))
    .flatMap((receipt) => wrap(receiptSpans(receipt), width - 2).map((line) => [plain("  "), ...line]));
}
