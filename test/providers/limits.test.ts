import { expect, test } from "vitest";
import { resetTimeOf } from "../../providers/limits.js";

const now = new Date(2026, 11, 25, 13, 0, 20);
const after = (seconds: number) => new Date(now.getTime() + seconds * 1000);

test.each([
  ["You’ve hit your usage limit. Upgrade to Pro or try again at 2:06 PM.", new Date(2026, 11, 25, 14, 6)],
  ["try again at Jan 3rd, 2027 9:15 AM.", new Date(2027, 0, 3, 9, 15)],
  ["5-hour limit reached · retrying in 1s (2pm) · attempt 1/1", new Date(2026, 11, 25, 14)],
  ["resets 12am", new Date(2026, 11, 26, 0)],
  ["resets 1pm", new Date(2026, 11, 25, 13)],
  ["Weekly limit reached · resets Jan 2", new Date(2027, 0, 2)],
  ["Access resets at 09:30.", new Date(2026, 11, 26, 9, 30)],
  ["Rate limit reached. [retrying in 59m 59s attempt #1]", after(3599)],
  ["Try again in 2 days, 3 hours and 1 minute.", after(2 * 86_400 + 3 * 3600 + 60)],
  ["Your quota will reset after 1h2m3s.", after(3723)],
  ["API Error: Request rejected (429) · Rate limit exceeded", undefined],
  ["Check your gateway (127.0.0.1:46641) in 3 steps", undefined],
  ["resets 25:61", undefined],
])("%s", (detail, reset) => {
  expect(resetTimeOf(detail, now)).toEqual(reset);
});

test.each([
  ["resets 3pm (Europe/Paris)", "2027-03-27T14:00Z"],
  ["resets 9am (Europe/Paris)", "2027-03-28T07:00Z"],
  ["Access resets at 11:00 PM PDT.", "2027-03-28T06:00Z"],
  ["Access resets at 8:00 PM GMT+5:30.", "2027-03-27T14:30Z"],
  ["resets 2pm (UTC)", "2027-03-27T14:00Z"],
  ["until 2027-04-01T00:00:00Z", "2027-04-01T00:00Z"],
])("%s, on the eve of a clock change", (detail, reset) => {
  expect(resetTimeOf(detail, new Date("2027-03-27T12:00Z"))).toEqual(new Date(reset));
});
