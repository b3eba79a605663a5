import { expect, onTestFinished, test, vi } from "vitest";
import { nextAfter, scheduleOf } from "../../src/work/schedule.js";

/** A Saturday, 13:00 in Berlin. The clocks there go forward that night. */
const now = Date.parse("2026-03-28T12:00Z");
const berlin = (words, at = now) => scheduleOf(words, at, "Europe/Berlin");
const short = (ms) => new Date(ms).toISOString().slice(5, 16);

function firings(words, from, count) {
  const { dueAt, repeat } = berlin(words, Date.parse(from));
  const times = [dueAt];
  while (times.length < count) times.push(nextAfter(repeat, times.at(-1), times.at(-1) + 5));
  return times.map(short);
}

test.each([
  ["in 20m check the build", "03-28T12:20", "check the build"],
  ["IN 1H30M, 5 things", "03-28T13:30", "5 things"],
  ["in 20 minutes go", "03-28T12:20", "go"],
  ["in 24 hours x", "03-29T12:00", "x"],
  ["in 1 day x", "03-29T11:00", "x"],
  ["at 17:00 get the logs", "03-28T16:00", "get the logs"],
  ["at 5 pm Eat", "03-28T16:00", "Eat"],
  ["at 17:00 UTC x", "03-28T17:00", "x"],
  ["at 9:00 stand up", "03-29T07:00", "stand up"],
  ["at 02:30 x", "03-29T01:30", "x"],
  ["at noon x", "03-29T10:00", "x"],
  ["tomorrow at 9: review\nthe diff", "03-29T07:00", "review\nthe diff"],
  ["on friday at 9:30 x", "04-03T07:30", "x"],
  ["2026-04-01T09:00:00Z x", "04-01T09:00", "x"],
  ["every 2h look", "03-28T14:00", "look"],
  ["every hour look", "03-28T13:00", "look"],
  ["every weekday at 9:30 get coffee", "03-30T07:30", "get coffee"],
  ["every Tuesday and fri at 5pm x", "03-31T15:00", "x"],
  ["every day at 14:00 x", "03-28T13:00", "x"],
  ["every day water", "03-29T12:00", "water"],
  ["cron 0 9 * * 1-5 stand up", "03-30T07:00", "stand up"],
  ["*/15 * * * * poll", "03-28T12:15", "poll"],
  ["@daily x", "03-28T23:00", "x"],
])("%j is due %s", (words, due, rest) => {
  const schedule = berlin(words);
  expect([short(schedule.dueAt), schedule.rest]).toEqual([due, rest]);
});

test.each([
  ["check the build", "does not start with a time"],
  ["", "does not start with a time"],
  ["at 25:00 x", "does not start with a time"],
  ["in -5m x", "does not start with a time"],
  ["2026-02-30 x", "does not start with a time"],
  ["in 99999999999 years x", "does not start with a time"],
  ["in 9000 years x", "too far away"],
  ["in 9999999999h x", /too far away|does not start/],
  ["2020-01-01 x", "not in the future"],
  ["every 10s x", "at most every 60 s"],
  ["every so often x", '"every so often x" does not start'],
  ["every month x", "with cron"],
  ["every monday x", "time of day"],
  ["cron 61 * * * * x", "is no cron pattern"],
  ["cron 0 0 30 2 * x", "never comes round"],
  ["cron 0 9 x", "does not start with a time"],
])("%j is refused", (words, reason) => expect(() => berlin(words)).toThrow(reason));

test("an unknown zone is named", () => {
  expect(() => scheduleOf("in 5m x", now, "Mars/Olympus")).toThrow('no time zone "Mars/Olympus"');
});

test("a daily time stays on the wall clock, and fires once on the day that skips it and the day that has it twice", () => {
  expect(firings("every day at 9:00", "2026-03-27T12:00Z", 2)).toEqual(["03-28T08:00", "03-29T07:00"]);
  expect(firings("cron 30 2 * * *", "2026-03-27T12:00Z", 3)).toEqual(["03-28T01:30", "03-29T01:00", "03-30T00:30"]);
  expect(firings("cron 30 2 * * *", "2026-10-23T12:00Z", 3)).toEqual(["10-24T00:30", "10-25T00:30", "10-26T01:30"]);
});

test("an interval is elapsed time, and keeps its beat after downtime", () => {
  expect(firings("every 1h", "2026-10-24T23:30Z", 3)).toEqual(["10-25T00:30", "10-25T01:30", "10-25T02:30"]);
  const { dueAt, repeat } = berlin("every 1h");
  expect(short(nextAfter(repeat, dueAt, Date.parse("2026-03-30T08:10Z")))).toBe("03-30T09:00");
});

test.each([
  ["", "03-29T09:00", "10-26T02:30"],
  ["Europe/Berlin", "03-29T07:00", "10-26T01:30"],
])("with no zone given, times are the server's, also where TZ is %j", (zone, morning, nextNight) => {
  vi.stubEnv("TZ", zone);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(short(scheduleOf("at 9:00 x", now).dueAt)).toBe(morning);
  const { dueAt, repeat } = scheduleOf("every day at 2:30 x", Date.parse("2026-10-24T12:00Z"));
  expect(short(nextAfter(repeat, dueAt, dueAt + 5))).toBe(nextNight);
});
