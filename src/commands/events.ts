import * as z from "zod";
import type { LoggedEvent, ReplayEntry } from "../room/memory/event-log.js";
import type { Room } from "../room/rules.js";
import { eventsPageMax, historyPageMax } from "../shared/limits.js";
import { pastForms, pastSpan } from "../shared/past.js";
import { Refusal } from "../shared/refusal.js";
import { jsonText } from "../shared/text.js";
import { replayText } from "../shared/texts/replay-text.js";
import { defineCommand, forAnyone } from "./command.js";
import { flag } from "./fields.js";

const since = z.coerce
  .string()
  .optional()
  .meta({ description: `After the event with this id, or from a time: ${pastForms}.`, value: "ID|TIME" });

function cursorFor(room: Room, since: string): Promise<number> {
  return room.eventCursor(/^\d{1,15}$/.test(since) ? { id: Number(since) } : { time: pastSpan(since).from });
}

/** Reads from the log only as the caller asks for more, so nothing piles up for one that is slow. */
async function* slices(room: Room, reader: number, start: number, followsUntil?: AbortSignal) {
  let news = Promise.resolve();
  let announce = (): void => {};
  const stopListening = room.listen(() => announce());
  followsUntil?.addEventListener("abort", () => announce());
  try {
    for (let after = start; !followsUntil?.aborted; ) {
      news = new Promise((resolve) => {
        announce = resolve;
      });
      const { events, last, isLatest } = await room.eventsAfter({ reader, after });
      if (events.length > 0) yield events;
      after = last;
      if (isLatest && !followsUntil) return;
      if (isLatest) await news;
    }
  } finally {
    stopListening();
  }
}

export const events = defineCommand({
  ...forAnyone,
  name: "events",
  summary: "Print everything that happened as JSON Lines, oldest first.",
  input: z.strictObject({ since, follow: flag("Go on printing as things happen. For a shell.") }),
  async run({ room, caller, signal, stream }, { since = "0", follow }) {
    if (follow && !stream) throw new Refusal("--follow never ends. Run it in a shell, or page with --since.", true);
    const page: LoggedEvent[] = [];
    for await (const slice of slices(
      room,
      caller.member.id,
      await cursorFor(room, since),
      follow ? signal : undefined,
    )) {
      if (stream) await stream(slice);
      else if (page.push(...slice) > eventsPageMax) break;
      if (signal.aborted) break;
    }
    return {
      events: page.slice(0, eventsPageMax),
      next: page.length > eventsPageMax ? page[eventsPageMax - 1]!.id : null,
    };
  },
  show: ({ events, next }) => [...events.map(jsonText), ...(next ? [`More: events --since ${next}`] : [])].join("\n"),
  showItem: jsonText,
});

const replay = defineCommand({
  ...forAnyone,
  name: "replay",
  summary: "Show what happened as a timeline: who did what, and because of which message.",
  input: z.strictObject({
    since,
    limit: z.int().min(1).max(historyPageMax).default(100).meta({ description: "Default: 100, the latest." }),
  }),
  async run({ room, caller, signal }, { since, limit }) {
    const isForward = since !== undefined;
    let found: ReplayEntry[] = [];
    let cursor: number | null | undefined = isForward ? await cursorFor(room, since) : undefined;
    while (cursor !== null && found.length <= limit && !signal.aborted) {
      const place: object = isForward ? { after: cursor } : { upTo: cursor };
      const { entries, next } = await room.replay({ reader: caller.member.id, ...place });
      [found, cursor] = [isForward ? [...found, ...entries] : [...entries, ...found], next];
    }
    const [entries, hasMore] = [isForward ? found.slice(0, limit) : found.slice(-limit), found.length > limit];
    return { entries, hasEarlier: hasMore && !isForward, next: hasMore && isForward ? entries.at(-1)!.id : null };
  },
  show: ({ entries, hasEarlier, next }) =>
    [hasEarlier && "From the start: replay --since 0", replayText(entries), next && `Later: replay --since ${next}`]
      .filter(Boolean)
      .join("\n") || "Nothing happened.",
});

export const eventCommands = [events, replay];
