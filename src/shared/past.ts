// Times in the past, as people give them to --since and --until.
import { periodMs } from "./durations.js";
import { Refusal } from "./refusal.js";
import { quoted } from "./text.js";

export const pastForms = "2h, 3d, today, yesterday, 14:30, 2026-03-01 or an ISO time";

const dated = /^(\d{4}-\d\d-\d\d)([t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?)?$/;

/** The first and last millisecond of what is named: a whole local day, or one instant. */
export function pastSpan(typed: string, now = Date.now()): { from: number; to: number } {
  const text = typed.trim().toLowerCase();
  const instant = (at: number) => ({ from: at, to: at });
  const day = (date: Date, shift: number) => {
    const midnight = (days: number): number => +new Date(date.getFullYear(), date.getMonth(), date.getDate() + days);
    return { from: midnight(shift), to: midnight(shift + 1) - 1 };
  };
  if (text === "now") return instant(now);
  if (text === "today" || text === "yesterday") return day(new Date(now), text === "today" ? 0 : -1);
  const agoMs = /^\d{7}/.test(text) ? undefined : periodMs(text.replace(/ ago$/, ""));
  if (agoMs !== undefined) return instant(now - agoMs);
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  if (hours) return instant(new Date(now).setHours(Number(hours), Number(minutes), 0, 0));
  const [, date, time] = dated.exec(text) ?? [];
  const at = new Date(`${date}T${time?.slice(1).toUpperCase() ?? "00:00"}`);
  // Date takes 31 February for a day in March.
  if (date && !Number.isNaN(+at) && new Date(date).toISOString().startsWith(date))
    return time ? instant(+at) : day(at, 0);
  throw new Refusal(`${quoted(typed)} is no time. Write it like ${pastForms}.`, true);
}
