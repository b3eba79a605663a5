// The ways that CLIs word a usage limit.

/** For the text of an error that a CLI has shown as one. A model's answer may quote any of these words. */
export function soundsLikeLimit(error: string): boolean {
  return /\b429\b|(usage|rate|hour|daily|weekly|session)[ _-]limit|hit your .{0,24}limit|quota/i.test(error);
}

const unitMs = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const span = /(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const wait = new RegExp(`\\b(?:in|after) ((?:${span.source}[, ]*(?:and )?)+)`, "i");
const months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const day = new RegExp(`\\b(${months.join("|")})[a-z]* (\\d{1,2})(?:st|nd|rd|th)?\\b(?:,? (\\d{4}))?`, "i");
const clock = /\b(\d{1,2})(?::(\d\d))?(?::\d\d)?\s?([ap])m\b|\b(\d{1,2}):(\d\d)\b/i;
const zone = /\b(?:(?:UTC|GMT)(?:([+-]\d{1,2})(?::?(\d\d))?)?|([A-Z][a-z]+(?:\/[A-Z][\w-]+)+|[ECMP][SD]T))\b/;
const zoneOfAbbreviation = {
  E: "America/New_York",
  C: "America/Chicago",
  M: "America/Denver",
  P: "America/Los_Angeles",
};

/**
 * When a limit ends, from words such as "try again at 2:06 PM", "resets Jan 3, 9am (Europe/Paris)" or "retrying in
 * 59m 59s". `now` is when they appeared. A time with no zone is in this machine's, as the CLI is too.
 */
export function resetTimeOf(detail: string, now: Date): Date | undefined {
  const stamp = Date.parse(/\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)?/.exec(detail)?.[0] ?? "");
  if (stamp) return new Date(stamp);
  const time = clockTime(detail, now);
  if (time) return time;
  const spans = [...(wait.exec(detail)?.[1] ?? "").matchAll(span)];
  const ms = spans.map(([, count, unit]) => Number(count) * unitMs[unit![0]!.toLowerCase() as keyof typeof unitMs]);
  const end = new Date(ms.reduce((sum, part) => sum + part, now.getTime()));
  return ms.length > 0 && end.getTime() ? end : undefined;
}

function clockTime(detail: string, now: Date): Date | undefined {
  const [time, date] = [clock.exec(detail), day.exec(detail)];
  if (!time && !date) return undefined;
  const [, hour12, minute12, half, hour24 = 0, minute24] = time ?? [];
  const hour = half ? (Number(hour12) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour24);
  const minute = Number(minute12 ?? minute24 ?? 0);
  if (hour > 23 || minute > 59) return undefined;
  const offsetAt = zoneOffset(detail);
  const today = new Date(now.getTime() + offsetAt(now.getTime()));
  const year = Number(date?.[3] ?? today.getUTCFullYear());
  const month = date ? months.indexOf(date[1]!.toLowerCase()) : today.getUTCMonth();
  const dayOfMonth = Number(date?.[2] ?? today.getUTCDate());
  const instant = (year: number, dayOfMonth: number): number => {
    const wall = Date.UTC(year, month, dayOfMonth, hour, minute);
    return wall - offsetAt(wall - offsetAt(wall));
  };
  const first = instant(year, dayOfMonth);
  // The CLIs drop the seconds, so a time that has only just passed does not mean tomorrow.
  if (date?.[3] || first > now.getTime() - (date ? unitMs.d : unitMs.m)) return new Date(first);
  return new Date(date ? instant(year + 1, dayOfMonth) : instant(year, dayOfMonth + 1));
}

/** How far the wall clock of the zone that `detail` names is ahead of UTC, at any instant. */
function zoneOffset(detail: string): (instant: number) => number {
  const [found, hours = "0", minutes = "0", name] = zone.exec(detail) ?? [];
  if (found && !name) return () => Number(hours) * unitMs.h + Number(minutes) * unitMs.m * (hours[0] === "-" ? -1 : 1);
  const timeZone = name?.length === 3 ? zoneOfAbbreviation[name[0] as keyof typeof zoneOfAbbreviation] : name;
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return (instant) => zoneOffset(format.format(instant))(instant);
  } catch {
    // What looked like the name of a zone was none.
    return zoneOffset("");
  }
}
