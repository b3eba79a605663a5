// The same talk with and without a reader that has stopped reading.
import { afterAll, expect, test } from "vitest";
import { until } from "../../test/support/until.js";
import { quantile, range } from "../numbers.js";
import { printTable } from "../scale/calls.js";
import { sharedRoom } from "./shared-room.js";

const messageCount = Number(process.env.MESSAGES ?? 1000);
const messageChars = 16_000;
const rows = [["One of ten readers", "Others hear after, p50 ms", "p99 ms", "It was dropped", "Lost once it resumes"]];

test.each(["reads", "has stopped"])("one reader %s", async (way) => {
  const { member } = await sharedRoom();
  const members = [];
  for (const index of range(10)) members.push(await member(`m${index}`));
  const [odd, ...others] = members;
  if (way === "has stopped") odd.response.pause();
  const sent = [];
  for (const _ of range(messageCount)) sent.push(await others[0].say(messageChars));
  odd.response.resume();
  await until(() => members.every(({ heard }) => heard.at(-1) === sent.at(-1)));
  const delays = others.flatMap((each) => each.delays);
  const times = [0.5, 0.99].map((share) => quantile(delays, share).toFixed(1));
  rows.push([way, ...times, odd.resumes > 0 ? "yes" : "no", sent.length - new Set(odd.heard).size]);
  for (const { heard } of members) expect(heard).toEqual(sent);
  expect(members.filter(({ resumes }) => resumes > 0)).toEqual(way === "has stopped" ? [odd] : []);
});

afterAll(() => printTable(rows));
