// Tasks, reminders and calls in the transcript. Their first line says what happened, and the rest is cut short.

import type { Message, TimelineEntry } from "../../room/types.js";
import { clockTime, oneLine } from "../../shared/text.js";
import { isAdviceToAgents } from "../../shared/texts/task-text.js";
import type { Roster } from "../roster.js";
import { bold, colours, dim, type Line, labelled, plain, wrap } from "../spans.js";

const marks: Partial<Record<Message["kind"], readonly [mark: string, colour: number]>> = {
  task: ["▪", colours.blue],
  reminder: ["◷", colours.yellow],
  call: ["»", colours.cyan],
};
const bodyRowsMax = 4;

/** Undefined for any other kind of message. */
export function workLines({ id, kind, at, from, text }: Message, roster: Roster, width: number): Line[] | undefined {
  const [mark, colour] = marks[kind] ?? [];
  if (!mark || !text) return undefined;
  const [headline = "", ...rest] = text.split("\n");
  const [ref = ""] = /^\S+/.exec(headline) ?? [];
  const heading = [
    roster.named(from),
    plain(" "),
    bold(`${mark} ${ref}`, colour),
    plain(headline.slice(ref.length)),
    dim(` #${id}`),
  ];
  const words = rest.filter((line) => !isAdviceToAgents(line)).join("\n");
  const body = words ? wrap([kind === "reminder" ? plain(words) : dim(words)], width - 6) : [];
  const shown =
    kind === "reminder" || body.length <= bodyRowsMax ? body : [...body.slice(0, bodyRowsMax - 1), [dim("…")]];
  return [...labelled(dim(`${clockTime(at)} `), heading, width), ...shown.map((line) => [plain("      "), ...line])];
}

export function workEventText({ event, name }: Pick<TimelineEntry, "event" | "name">): string | undefined {
  if (event.type === "offline") return `${name} has fallen silent, and is offline`;
  if (event.type === "online") return `${name} is back`;
  if (event.type === "removed") return `${name} was removed`;
  if (event.type === "capability")
    return `${name} ${event.change === "added" ? "offers" : "removed"} ${oneLine(event.capability)}`;
  if (event.type === "reminder" && (event.change === "set" || event.change === "cancelled")) {
    return `${name} ${event.change} reminder R${event.reminder}`;
  }
  return undefined;
}
