// "While you were away": one card in the console for an operator who comes back.
import type { TimelineEntry } from "../room/types.js";
import { operatorName } from "../shared/names.js";
import { clockTime, oneLine } from "../shared/text.js";
import { namedPaths } from "../shared/texts/file-lists.js";
import { unreadText } from "../shared/texts/message-text.js";
import { general } from "./console/channel-list.js";
import { card } from "./console/shapes.js";
import { bold, colours, dim, type Line, labelled, plain } from "./spans.js";
import type { Ui } from "./ui.js";

const entriesMax = 1000;
const linesPerPartMax = 5;
const filesMax = 8;
const labelWidth = 10;
/** In less, a column of labels would make the card taller than the console. */
const columnsWidthMin = 40;

/** Shows nothing if nothing happened. */
export async function showAwayCard(ui: Ui, since: number, changedFiles: () => Promise<string[]>): Promise<void> {
  const { room } = ui.team.site;
  const [timeline, wakes] = await Promise.all([room.timeline({ limit: entriesMax }), room.wakesSince(since)]);
  const entries = timeline.filter(({ event }) => Date.parse(event.at) >= since);
  const finished = lastWords(entries).map(
    ([name, text]): Line => [ui.roster.named(name), plain(` ${oneLine(text, 100)}`)],
  );
  const needs = ui.team.needy.map(
    ({ name, need }): Line => [ui.roster.named(name), plain(` ${need!.text}`, colours.yellow)],
  );
  const isNewNeed = ui.team.needy.some(({ need }) => need!.since >= since);
  await ui.channels.refresh();
  const unread = ui.channels.all
    .filter((each) => each.id !== general.channel && (each.mentions > 0 || (each.unread > 0 && !each.isMuted)))
    .map((each): Line => [bold(ui.channels.labelOf(each)), plain(` ${unreadText(each)}`)]);
  if (finished.length + wakes.length + unread.length === 0 && !isNewNeed) return;
  const changed = await changedFiles();
  const files = namedPaths(changed, changed.length, filesMax);
  const parts: [string, readonly Line[]][] = [
    ["Finished", finished],
    ["Messages", [[plain(`${entries.filter(({ message }) => message).length || "none"}`)]]],
    ["Unread", unread],
    ["Changed", [[plain(files || "no files")]]],
    ["Needs you", needs.length > 0 ? needs : [[plain("nobody")]]],
    ["Wakes", [[plain(wakes.map(({ name, wakes }) => `${name} ${wakes}`).join(", ") || "none")]]],
  ];
  const title = bold("While you were away");
  ui.console.transcript.note((width) => {
    const body = parts.flatMap(([label, lines]) =>
      lines.slice(-linesPerPartMax).flatMap((line, index) => {
        const heading = index === 0 ? `${label} ` : "";
        return labelled(dim(heading.padEnd(width < columnsWidthMin ? 2 : labelWidth)), line, width - 4);
      }),
    );
    return card([[title, dim(` since ${clockTime(since)}`)], [title]], body, width);
  });
  if (!ui.notice && !ui.workspace.window.placement.tiles.has(ui.console))
    ui.tell("The console has a summary of your time away: Alt-0");
}

/** Each agent's latest report, the most recent last. */
function lastWords(entries: readonly TimelineEntry[]): [name: string, text: string][] {
  const latest = new Map<string, string>();
  for (const { message } of entries) {
    if (!message || !["text", "answer", "handoff"].includes(message.kind) || message.from === operatorName) continue;
    latest.delete(message.from);
    latest.set(message.from, message.handoff?.status ?? message.text);
  }
  return [...latest];
}
