import * as z from "zod";
import type { Note } from "../room/memory/notes.js";
import type { Filters } from "../room/search/filters.js";
import type { Hit } from "../room/search/search.js";
import { fullPage } from "../shared/flow/pages.js";
import { embeddedPerSearchMax, searchCharsMax, vectorCharsMax, vectorLengthMax } from "../shared/limits.js";
import { channelLabel } from "../shared/names.js";
import { pastForms, pastSpan } from "../shared/past.js";
import { Refusal } from "../shared/refusal.js";
import { counted, dayAndTime, oneLine } from "../shared/text.js";
import { defineCommand, forAnyone, type ServerContext } from "./command.js";
import { flag, messageId, paging, text } from "./fields.js";

interface Found {
  readonly messages: readonly Hit[];
  readonly next: string | null;
  /** The keys of the notes that hold the words too. */
  readonly notes?: readonly Note["key"][];
  /** Some older messages have no vector yet, and were left out. */
  readonly isPartial?: boolean;
  /** The matches are on the screen instead. */
  readonly isInView?: true;
}

const kinds = ["text", "answer", "handoff", "notice", "task", "reminder", "call"] as const;
const vector = (description: string) => z.string().max(vectorCharsMax).optional().meta({ description, value: "JSON" });

const searchInput = z.strictObject({
  text: z.string().max(searchCharsMax).default("").meta({ description: 'Words, and "phrases" in double quotes.' }),
  from: text("NAME", "Only this author's."),
  channel: text("NAME", "Default: all that you may read."),
  since: text("TIME", `From this time on: ${pastForms}.`),
  until: text("TIME", "Up to this time. A day is included."),
  kind: z.enum(kinds).optional(),
  attachments: flag("Only those with a file."),
  meaning: flag("Rank by meaning, through the endpoint in the settings."),
  vector: vector("Rank by nearness to this list of numbers, among the vectors given with embed."),
  ...paging,
});

export type SearchInput = z.output<typeof searchInput>;
export type FilterInput = Pick<SearchInput, "from" | "channel" | "since" | "until" | "attachments"> & { kind?: string };

export function filtersOf(reader: number, { from, channel, kind, attachments, ...times }: FilterInput): Filters {
  const since = times.since === undefined ? undefined : pastSpan(times.since).from;
  const until = times.until === undefined ? undefined : pastSpan(times.until).to;
  if (since !== undefined && until !== undefined && since > until)
    throw new Refusal("since is later than until, so nothing can match. Swap them.", true);
  if (kind !== undefined && !kinds.some((each) => each === kind))
    throw new Refusal(`A message's kind is one of ${kinds.join(", ")}.`, true);
  return { reader, from, channel, kind, attachments, since, until };
}

function numbersIn(json: string): number[] {
  try {
    return z.array(z.number()).min(1).max(vectorLengthMax).parse(JSON.parse(json));
  } catch {
    throw new Refusal(`A vector is a JSON list of 1 to ${vectorLengthMax} numbers, such as [0.1, -0.4, 0.7].`, true);
  }
}

async function byMeaning(
  { server, room, team, signal }: ServerContext,
  input: SearchInput,
  filters: Filters,
): Promise<Found> {
  const { text, limit, vector, meaning, cursor } = input;
  if (cursor !== undefined) throw new Refusal("A search by meaning has one page. Raise --limit instead.", true);
  if (vector === undefined ? !text.trim() : text.trim() || meaning)
    throw new Refusal("Give either words with --meaning, or a --vector alone.", true);
  const { embedderFor, embedMissing, nearest } = await server.meaning();
  const query = { ...filters, limit };
  if (vector !== undefined)
    return { messages: await nearest(room, { ...query, model: "", vector: numbersIn(vector) }, signal), next: null };
  const embedder = embedderFor(team.site.settings, signal);
  const { isComplete } = await embedMissing(room, embedder, filters, embeddedPerSearchMax);
  const [wanted] = await embedder.embed([text]);
  const messages = await nearest(room, { ...query, model: embedder.model, vector: wanted! }, signal);
  return { messages, next: null, isPartial: !isComplete };
}

function hitText({ id, at, channel, from, score, excerpt, highlights }: Hit): string {
  const marked = highlights.reduceRight(
    (line, [start, end]) => `${line.slice(0, start)}«${line.slice(start, end)}»${line.slice(end)}`,
    excerpt,
  );
  const place = channel === "general" ? "" : ` in ${channelLabel(channel)}`;
  return `#${id} ${dayAndTime(at)} ${from}${place}${score === undefined ? "" : ` (${score.toFixed(2)})`}\n  ${marked}`;
}

const search = defineCommand({
  ...forAnyone,
  name: "search",
  summary: "Find messages, newest first. In the console it opens a view that jumps to them.",
  positional: "[text...]",
  isFreeText: true,
  input: searchInput,
  async run(context, input): Promise<Found> {
    const { room, caller, signal, ui } = context;
    const filters = filtersOf(caller.member.id, input);
    if (input.meaning || input.vector !== undefined) return byMeaning(context, input, filters);
    if (context.isFromScreen) {
      ui.dialogs.searchMessages(input);
      return { messages: [], next: null, isInView: true };
    }
    const query = input.text;
    const isFiltered = Object.values({ ...filters, reader: undefined }).some((value) => value !== undefined);
    if (!query.trim() && !isFiltered)
      throw new Refusal("Give some words to look for, or a filter. See: help search", true);
    const page = await fullPage(input, signal, (rest) => room.search({ ...filters, query, ...rest }));
    const notes = isFiltered || input.cursor ? [] : await room.notes({ query });
    return { ...page, notes: notes.map(({ key }) => key) };
  },
  show: ({ messages, next, notes = [], isPartial, isInView }) =>
    [
      messages.map(hitText).join("\n") || (!isInView && "No message matches."),
      next && `Earlier: add --cursor ${next}`,
      notes.length > 0 && `Also in the notes: ${oneLine(notes.join(", "))}`,
      isPartial && "Older messages have no vector yet. To give them one, run: embed",
    ]
      .filter(Boolean)
      .join("\n"),
  coloured: (shown) => shown.replace(/«([^«»\n]+)»/g, "\x1b[7m$1\x1b[27m"),
});

const embed = defineCommand({
  ...forAnyone,
  name: "embed",
  summary:
    "Prepare search by meaning. Give a message your own vector, or have the endpoint give one to all that lack it.",
  positional: "[id]",
  input: z.strictObject({
    id: messageId.optional().meta({ description: "The message that --vector belongs to." }),
    vector: vector("A list of numbers, such as [0.1, -0.4, 0.7]."),
    clear: flag("Delete all vectors. For the operator."),
  }),
  async run({ room, caller, team, server, signal }, { id, vector, clear }) {
    const reader = caller.member.id;
    if ((id === undefined) !== (vector === undefined) || (clear && id !== undefined))
      throw new Refusal("Give a message's id with --vector, or --clear alone, or nothing. See: help embed", true);
    if (id !== undefined && vector !== undefined) {
      await room.setVector({ reader, id, vector: numbersIn(vector) });
      return { embedded: 1 };
    }
    // The endpoint may charge for each message.
    if (caller.member.kind !== "operator") throw new Refusal("Only the operator may embed or clear all messages.");
    if (clear) {
      while (await room.clearVectors());
      return { embedded: 0, isCleared: true };
    }
    const { embedderFor, embedMissing } = await server.meaning();
    const { embedded } = await embedMissing(room, embedderFor(team.site.settings, signal), { reader }, Infinity);
    return { embedded };
  },
  show: (result) =>
    "isCleared" in result ? "Deleted all vectors." : `Embedded ${counted(result.embedded, "message")}.`,
});

export const searchCommands = [search, embed];
