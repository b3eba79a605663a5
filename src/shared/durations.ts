export const minuteMs = 60_000;
export const hourMs = 60 * minuteMs;
export const dayMs = 24 * hourMs;

const unitMs: Readonly<Record<string, number>> = { s: 1000, m: minuteMs, h: hourMs, d: dayMs, w: 7 * dayMs };
/** Under the longest that a timer can run. */
const durationMsMax = 480 * hourMs;

export const durationAdvice = "give a time of up to 480h, such as 90s, 30m or 2h";

/** A bare number counts seconds. Undefined if it is no time, or none that a timer can keep. */
export function durationMs(spelling: string | number): number | undefined {
  const [, count, unit = ""] = /^(\d*\.?\d+) ?([smh]?)$/.exec(`${spelling}`.trim().toLowerCase()) ?? [];
  const ms = Math.ceil(Number(count) * unitMs[unit || "s"]!);
  return ms > 0 && ms <= durationMsMax ? ms : undefined;
}

/** A whole number and its unit, as in `30m` or `2 weeks`. Undefined for anything else. */
export function periodMs(spelling: string): number | undefined {
  const text = spelling.trim().toLowerCase();
  const [, count, unit] = /^(\d+) ?(s|sec|second|m|min|minute|h|hour|d|day|w|week)s?$/.exec(text) ?? [];
  return unit && !text.endsWith("ms") ? Number(count) * unitMs[unit[0]!]! : undefined;
}

/** As `12s`, `3m 5s` or `2h 10m`. */
export function durationText(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const [large, small, units] =
    seconds < 3600 ? [seconds / 60, seconds % 60, "ms"] : [seconds / 3600, (seconds % 3600) / 60, "hm"];
  const parts = [large, small].map((count, at) => (count >= 1 ? `${Math.floor(count)}${units[at]}` : ""));
  return parts.join(" ").trim() || "0s";
}
