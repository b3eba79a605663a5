import * as z from "zod";
import type { Room } from "../room/rules.js";
import type { Message, Receipt } from "../room/types.js";
import { envelope } from "../shared/envelope.js";
import { handoffTextMax, historyPageMax, inboxCharsMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { clockTime, table } from "../shared/text.js";
import { defineCommand } from "./command.js";
import { flag, list, nothing, text } from "./fields.js";

/** Claude Code moves a tool call to the background after 120 s. */
const inboxWaitSecondsMax = 110;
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
    reply_to: z.int().min(1).optional().meta({ description: "The id of the message you answer.", value: "ID" }),
    to: list("NAME", "Send it to this member, whatever the text mentions."),
    quiet: flag("Wake nobody."),
  }),
  runs: "server",
  callers: "anyone",
  tool: ["text", "channel", "reply_to"],
  async run({ room, caller }, { reply_to: replyTo, ...saying }) {
    const { id, receipts } = await room.say({ author: caller.member.id, replyTo, ...saying });
    return { id, wakes: receipts.filter(({ urgency }) => urgency !== "quiet").map(({ to }) => to) };
  },
  show: ({ id, wakes }) => `Sent #${id}${wakes.length > 0 ? ` to ${wakes.join(", ")}` : ", waking nobody"}.`,
});

/** Resolves at the next message in the room, or when the signal aborts. */
function nextMessage(room: Room, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stopListening();
      signal.removeEventListener("abort", done);
      resolve();
    };
    const stopListening = room.listen((events) => events.some(({ type }) => type === "message") && done());
    signal.addEventListener("abort", done);
  });
}

export const inbox = defineCommand({
  name: "inbox",
  summary: "Read your new messages.",
  input: z.strictObject({
    wait: z
      .number()
      .min(0)
      .max(inboxWaitSecondsMax)
      .optional()
      .meta({ description: "Seconds to wait for one.", value: "SECONDS" }),
  }),
  runs: "server",
  callers: "anyone",
  tool: [],
  async run({ room, caller, signal }, { wait = 0 }) {
    if (caller.agent) {
      if (wait > 0) throw new Refusal("You need not wait for mail. End your turn: you are woken when it comes.");
      const { letters, remaining, text } = await caller.agent.inbox(signal);
      return { messages: letters, remaining, text };
    }
    const member = caller.member.id;
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), wait * 1000);
    signal.addEventListener("abort", () => patience.abort());
    try {
      for (;;) {
        const { letters, remaining } = await room.handOver({ member, charsMax: inboxCharsMax, atLeastOne: true });
        if (letters.length > 0 || wait === 0 || patience.signal.aborted) {
          // No later sign of life can be told from this member, so the answer itself is the delivery.
          await (signal.aborted ? room.offerAgain(member) : room.confirm(member));
          return {
            messages: letters,
            remaining,
            text: letters.length > 0 ? envelope(letters, remaining) : "No new messages.",
          };
        }
        await nextMessage(room, patience.signal);
      }
    } finally {
      clearTimeout(timer);
    }
  },
  show: ({ messages, remaining }) =>
    [...messages.map(messageText), ...(remaining > 0 ? [`${remaining} more: run inbox again.`] : [])].join("\n") ||
    "No new messages.",
  tell: ({ text }) => text,
});

export const ack = defineCommand({
  name: "ack",
  summary: "Mark a message as dealt with. Optional, and it wakes nobody.",
  positional: "<id>",
  input: z.strictObject({
    id: z.coerce.number().int().min(1),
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
    limit: z.int().min(1).max(historyPageMax).default(20),
    cursor: text("CURSOR", "The `next` of the page before."),
  }),
  runs: "server",
  callers: "anyone",
  tool: ["query", "channel", "limit", "cursor"],
  run: ({ room }, query) => room.history(query),
  show: ({ messages, next }) =>
    [...(next ? [`Earlier: history --cursor ${next}`] : []), ...messages.toReversed().map(messageText)].join("\n") ||
    "No messages.",
});

export const who = defineCommand({
  name: "who",
  summary: "List the members, what each is doing, and who holds the stick.",
  input: nothing,
  runs: "server",
  callers: "anyone",
  tool: [],
  async run({ room, team, caller }) {
    const [members, sticks] = await Promise.all([room.members(), room.sticks()]);
    const described = members.map(({ id, name, kind, provider }) => {
      const seat = team.seats.find((each) => (each.agent?.member ?? each.member)?.id === id);
      const waits = sticks.some(({ queue }) => queue.includes(name));
      const stick = sticks.some(({ holder }) => holder === name) ? "holds" : waits ? "waits" : null;
      const state = kind === "agent" || seat?.state === "exited" ? (seat?.state ?? null) : null;
      return { name, kind, provider, role: seat?.agent?.role ?? null, state, stick };
    });
    return { you: caller.member.name, members: described };
  },
  show: ({ members }) =>
    table(
      members.map(({ name, kind, provider, role, state, stick }) => [
        name,
        [kind === "operator" ? "human" : (provider ?? kind), role].filter(Boolean).join(", "),
        state ?? "",
        stick === "holds" ? "holds the stick" : stick === "waits" ? "waits for the stick" : "",
      ]),
    ),
});
