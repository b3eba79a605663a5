// Times as people write them. This module and its two libraries load when a room first has a reminder.
import { casual, type ParsedResult } from "chrono-node/en";
import { Cron } from "croner";
import type { Repeat } from "../room/work/types.js";
import { minuteMs } from "../shared/durations.js";
import { repeatSecondsMin } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { oneLine, quoted } from "../shared/text.js";

export interface Schedule {
  readonly dueAt: number;
  readonly repeat: Repeat | null;
  /** What follows the time. */
  readonly rest: string;
}

/** No way to write a time is longer, and the parser's time grows with its input. */
const timeCharsMax = 80;
const examples =
  'Start with one like "in 20m", "at 17:00", "tomorrow at 9", "every 2h", "every weekday at 9:30" or "cron 0 9 * * 1-5".';
const cronStart =
  /^(?:cron\s+((?:\S+\s+){4}\S+|@\w+)|((?:[\d*][\d*/,-]*\s+){2}(?:\S+\s+){2}\S+|@(?:hourly|daily|weekly|monthly|yearly)\b))/i;
const dayName = "(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)?day|weekend|mon|tue|wed|thu|fri|sat|sun)s?\\b";
const everyDays = new RegExp(`^every\\s+(${dayName}(?:(?:\\s*,\\s*|\\s+and\\s+)${dayName})*)\\s*`, "i");
const dayGroups: Readonly<Record<string, string>> = { day: "*", weekday: "1-5", weekend: "0,6" };

export function scheduleOf(words: string, now: number, zone?: string): Schedule {
  const text = words.trim();
  const clock = { now, zone, offset: offsetMinutes(zone, now) };
  const { rest, ...when } = recurring(text, clock) ?? once(text, clock);
  return { ...when, rest: rest.replace(/^\s*[,:]?\s*/, "") };
}

/** The first time after `now`, so that all the times missed during downtime count as one. Null if there is none. */
export function nextAfter(repeat: Repeat, dueAt: number, now: number): number | null {
  if ("everyMs" in repeat) return dueAt + (Math.floor((now - dueAt) / repeat.everyMs) + 1) * repeat.everyMs;
  return new Cron(repeat.cron, { timezone: repeat.zone }).nextRun(new Date(now))?.getTime() ?? null;
}

interface Clock {
  readonly now: number;
  /** Undefined for the server's own, which need not have a name. */
  readonly zone: string | undefined;
  /** The zone's, at this moment. */
  readonly offset: number;
}

function offsetMinutes(timeZone: string | undefined, at: number): number {
  if (timeZone === undefined) return -new Date(at).getTimezoneOffset();
  let name: string;
  try {
    name = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(at);
  } catch {
    throw new Refusal(`There is no time zone ${quoted(timeZone)}. Write it like Europe/Berlin or UTC.`, true);
  }
  const [, sign = "+", hours = "0", minutes = "0"] = /GMT([+-])(\d+):(\d+)/.exec(name) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
}

const isAtStart = ({ index }: ParsedResult, text: string): boolean => /^((at|on)\s+)?$/i.test(text.slice(0, index));
const startsWithTime = (text: string): boolean =>
  casual.parse(text.slice(0, timeCharsMax)).some((time) => isAtStart(time, text));
const noTime = (text: string): Refusal => new Refusal(`${quoted(text)} does not start with a time. ${examples}`, true);
const noTimeOfDay = (): Refusal =>
  new Refusal('Give a time of day, as in "every monday at 9:30". A time zone goes in --zone.', true);

/** The time that a text opens with, and the text after it. */
function leadingTime(text: string, clock: Clock): { time: ParsedResult; rest: string } {
  const reference = { instant: new Date(clock.now), timezone: clock.offset };
  const [time] = casual.parse(text.slice(0, timeCharsMax), reference, { forwardDate: true });
  if (!time || time.end || !isAtStart(time, text)) throw noTime(text);
  const end = time.index + time.text.length;
  // In "at 17:00 get the logs", get is not Georgia's time zone. A zone is written in capitals.
  const word = /\s(?!utc$|gmt$)[A-Z]?[a-z]+$/.exec(time.text)?.[0];
  const isZoneByChance = word && time.start.isCertain("timezoneOffset") && !time.tags().has("result/relativeDate");
  if (isZoneByChance && /\d|noon|midnight/.test(time.text) && !/^\s(now|[ap]m)$/i.test(word)) {
    return { ...leadingTime(text.slice(0, end - word.length), clock), rest: text.slice(end - word.length) };
  }
  return { time, rest: text.slice(end) };
}

function once(text: string, clock: Clock): Schedule {
  const { time, rest } = leadingTime(text, clock);
  const dueAt = instantOf(time, clock);
  if (dueAt <= clock.now) throw new Refusal(`${quoted(time.text)} is not in the future. Give a later time.`, true);
  return { dueAt, repeat: null, rest };
}

/** A time on the wall is placed in the zone as it will be then, which daylight saving may have changed. */
function instantOf({ start }: ParsedResult, { zone, offset }: Clock): number {
  if (start.isCertain("timezoneOffset")) return start.date().getTime();
  const wall = new Date(start.date().getTime() + offset * minuteMs);
  if (!(wall.getUTCFullYear() < 3000)) throw new Refusal("That time is too far away. Give a nearer one.", true);
  return new Cron(wall.toISOString().slice(0, 19), { timezone: zone }).getOnce()!.getTime();
}

function recurring(text: string, clock: Clock): Schedule | undefined {
  const upTo = (rest: string): string => oneLine(text.slice(0, text.length - rest.length));
  const cron = cronStart.exec(text);
  if (cron)
    return byCron(cron[1] ?? cron[2]!, `cron ${oneLine(cron[1] ?? cron[2]!)}`, text.slice(cron[0].length), clock);
  const days = everyDays.exec(text.slice(0, timeCharsMax));
  if (days && startsWithTime(text.slice(days[0].length))) {
    const { time, rest } = leadingTime(text.slice(days[0].length), clock);
    if (!time.start.isCertain("hour") || time.start.isCertain("timezoneOffset")) throw noTimeOfDay();
    const names = days[1]!.toLowerCase().split(/\s*,\s*|\s+and\s+/);
    const weekdays = names.map((name) => dayGroups[name.replace(/s$/, "")] ?? name.slice(0, 3));
    return byCron(
      `${time.start.get("minute")} ${time.start.get("hour")} * * ${weekdays.join(",")}`,
      upTo(rest),
      rest,
      clock,
    );
  }
  if (days && !/^day$/i.test(days[1]!)) throw noTimeOfDay();
  if (!/^every\s/i.test(text)) return undefined;
  const span = text.replace(/^every\s+(?=\d)/i, "in ").replace(/^every\s+/i, "in 1 ");
  if (/^in [\d.]+\s*(mo|y|q)/i.test(span)) {
    throw new Refusal('Months and years differ in length. Write it with cron, as in "cron 0 9 1 * *".', true);
  }
  if (!startsWithTime(span)) throw noTime(text);
  const { time, rest } = leadingTime(span, clock);
  const everyMs = time.start.date().getTime() - clock.now;
  if (everyMs < repeatSecondsMin * 1000) {
    throw new Refusal(`A reminder repeats at most every ${repeatSecondsMin} s. Give it a longer interval.`, true);
  }
  return { dueAt: clock.now + everyMs, repeat: { words: upTo(rest), everyMs }, rest };
}

function byCron(cron: string, words: string, rest: string, { now, zone }: Clock): Schedule {
  const repeat = { words, cron: oneLine(cron), zone };
  let dueAt: number | null;
  try {
    dueAt = nextAfter(repeat, now, now);
  } catch (error) {
    const cause = oneLine((error as Error).message.replace(/^CronPattern: /, "")).replace(/\.$/, "");
    throw new Refusal(
      `${quoted(cron)} is no cron pattern: ${cause}. Its fields are minute, hour, day, month and weekday.`,
      true,
    );
  }
  if (dueAt === null)
    throw new Refusal(`The pattern ${quoted(cron)} never comes round. Check its day and month.`, true);
  return { dueAt, repeat, rest };
}
