// The event log in words.

import type { ReplayEntry } from "../../room/memory/event-log.js";
import { channelLabel } from "../names.js";
import { clockTime, localDate, oneLine } from "../text.js";

const wordings: Readonly<Record<string, (entry: ReplayEntry) => string>> = {
  message: ({ message, excerpt }) => `said #${message}: ${excerpt || "(no text)"}`,
  receipt: ({ message, state }) =>
    `${state === "failed" ? "did not get" : state === "acked" ? "acked" : "got"} #${message}`,
  removed: () => "was removed",
  exited: ({ code }) => `exited with code ${code}`,
  renamed: ({ former }) => `was renamed from ${former}`,
  queued: () => "queued for the stick",
  unqueued: () => "left the queue for the stick",
  granted: ({ turn }) => `got the stick, for turn ${turn}`,
  "turn-ended": ({ turn, ending }) => `ended turn ${turn} (${ending})`,
  undid: ({ undone }) => `undid turn ${undone}`,
  reminder: ({ reminder, change }) => `reminder R${reminder} was ${change}`,
  capability: ({ capability, change }) => `${change} the capability ${capability}`,
  call: ({ call, change }) => (change === "pending" ? `made the call C${call}` : `call C${call} ended (${change})`),
  channel: ({ change, by }) =>
    by
      ? `was ${change === "joined" ? "added" : "removed"} by ${by}`
      : `${change === "topic" ? "changed the topic of" : change} the channel`,
  "channel-deleted": ({ name }) => `deleted #${name}`,
  reacted: ({ message }) => `reacted to #${message}`,
  profile: () => "has a new description, task or tag",
  "note-set": ({ key }) => `wrote the note ${key}`,
  "note-pinned": ({ key }) => `pinned the note ${key}`,
  "note-unpinned": ({ key }) => `unpinned the note ${key}`,
  "note-deleted": ({ key }) => `deleted the note ${key}`,
};

/** Any other event is told by its own type and fields. */
function plainWording(entry: ReplayEntry): string {
  const { id, at, member, channel, cause, causeFrom, excerpt, type, message, ...details } = entry;
  const fields = Object.entries(details).filter(([, value]) => value !== null && value !== false && `${value}`);
  const told = fields.map(([name, value]) =>
    value === true ? name : `${name} ${JSON.stringify(value).replaceAll('"', "")}`,
  );
  return `${type.replaceAll("-", " ")}${message ? ` #${message}` : ""}${told.length > 0 ? `: ${told.join(", ")}` : ""}`;
}

export function replayText(entries: readonly ReplayEntry[]): string {
  const nameWidth = Math.max(0, ...entries.map(({ member }) => (member ?? "").length));
  return entries
    .flatMap((entry, index) => {
      const { at, member, channel, type, cause, causeFrom } = entry;
      const isNewDay = index === 0 || localDate(at) !== localDate(entries[index - 1]!.at);
      const where = channel && channel !== "general" ? `[${channelLabel(channel)}] ` : "";
      const act = oneLine(where + (wordings[type] ?? plainWording)(entry));
      const why = cause ? `  ← #${cause} from ${causeFrom}` : "";
      return [
        ...(isNewDay ? [localDate(at)] : []),
        `${clockTime(at)} ${(member ?? "").padEnd(nameWidth)}  ${act}${why}`,
      ];
    })
    .join("\n");
}
