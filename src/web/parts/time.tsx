const formatOf = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(undefined, options);
const clock = formatOf({ timeStyle: "short" });
const whole = formatOf({ dateStyle: "full", timeStyle: "medium" });
const brief = formatOf({ month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const day = formatOf({ weekday: "long", month: "long", day: "numeric" });
const dayAndYear = formatOf({ dateStyle: "full" });

export const dayOf = (at: string | number | Date): string => new Date(at).toDateString();

export function dayText(at: string): string {
  const now = new Date();
  if (dayOf(at) === dayOf(now)) return "Today";
  if (dayOf(at) === dayOf(new Date().setDate(now.getDate() - 1))) return "Yesterday";
  return (new Date(at).getFullYear() === now.getFullYear() ? day : dayAndYear).format(new Date(at));
}

/** With `hasDay`, a time on another day says which. */
export function Time({ at, hasDay }: { at: string; hasDay?: boolean }) {
  const date = new Date(at);
  return (
    <time dateTime={at} title={whole.format(date)}>
      {(hasDay && dayOf(at) !== dayOf(Date.now()) ? brief : clock).format(date)}
    </time>
  );
}
