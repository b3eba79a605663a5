// The console's first row: where it is, and where else there is something to read.
import type { ChannelSummary } from "../../room/conversation/unread.js";
import { countText } from "../../shared/texts/message-text.js";
import { bold, colours, dim, fit, inverse, type Line, lineWidth, plain, spread } from "../spans.js";
import { keyFor } from "../status-line.js";
import type { Ui } from "../ui.js";

/** Less would not hold a word. */
const aboutWidthMin = 8;

function badgeOf({ channels }: Ui, summary: ChannelSummary): Line {
  const { unread, mentions } = summary;
  const count = mentions > 0 ? bold(` @${countText(mentions)}`, colours.yellow) : plain(` ${countText(unread)}`);
  return [bold(`  ${channels.labelOf(summary)}`), count];
}

/** None in a room that uses only #general. */
export function headingLines(ui: Ui, width: number): Line[] {
  const { all, current, shown } = ui.channels;
  if (!current || (all.length === 1 && !shown.thread && !current.topic)) return [];
  const { kind, isArchived, isMuted, isJoined, topic } = current;
  const name = [inverse(` ${ui.channels.labelOf(current)}${shown.thread ? ` › thread #${shown.thread}` : ""} `)];
  const marks = [
    kind !== "public" && "private",
    isArchived && "archived",
    isMuted && "muted",
    !isJoined && "not joined",
  ];
  const about = shown.thread ? "Esc goes back" : [...marks, topic].filter(Boolean).join(" · ");
  const waiting = all
    .filter((each) => each !== current && (each.mentions > 0 || (each.unread > 0 && !each.isMuted)))
    .sort((a, b) => b.mentions - a.mentions);
  const free = width - lineWidth(name);
  const badges = (count: number): Line => {
    const more = waiting.length - count;
    return [...waiting.slice(0, count).flatMap((each) => badgeOf(ui, each)), ...(more > 0 ? [bold(`  +${more}`)] : [])];
  };
  let count = Math.min(waiting.length, 8);
  while (count > 0 && lineWidth(badges(count)) > free) count--;
  const hint = [dim(`  ${keyFor(ui, "channels")} channels`)];
  const hasRoomForHint = all.length > 1 && lineWidth([...hint, dim(` ${about}`)]) <= free;
  const right = waiting.length > 0 ? badges(count) : hasRoomForHint ? hint : [];
  const aboutWidth = free - lineWidth(right);
  return [spread([...name, ...(aboutWidth < aboutWidthMin ? [] : fit([dim(` ${about}`)], aboutWidth))], right, width)];
}
