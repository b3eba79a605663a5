// Members on TLS streams who all write, while some keep reconnecting: whether each hears everything, once and in order.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { until } from "../../test/support/until.js";
import { quantile, range } from "../numbers.js";
import { cpuMs } from "../processes.js";
import { printTable } from "../scale/calls.js";
import { sharedRoom } from "./shared-room.js";

const counts = (process.env.MEMBERS ?? "10,100,200").split(",").map(Number);
const seconds = Number(process.env.SECONDS_EACH ?? 15);
const rows = [
  ["Members", "Pace", "Messages a second", "Heard after, p50 ms", "p99 ms", "Server CPU, ms each", "Resumes", "Lost"],
];

const paces = { "20 a second": (count) => count * 50, "flat out": () => 0 };

test.each(counts.flatMap((count) => Object.keys(paces).map((pace) => [count, pace])))("%i, %s", async (count, pace) => {
  const { pid, member } = await sharedRoom();
  const members = [];
  for (const index of range(count)) members.push(await member(`m${index}`));
  const sent = [];
  const [startedAt, cpuBefore, gapMs] = [performance.now(), cpuMs([pid]), paces[pace](count)];
  let elapsedMs = 0;
  const isOn = () => performance.now() < startedAt + seconds * 1000;
  const talk = async ({ say }, index) => {
    for (await sleep((gapMs * index) / count); isOn(); await sleep(gapMs)) {
      sent.push(await say());
      elapsedMs = performance.now() - startedAt;
    }
  };
  let resumes = 0;
  const cutSome = async () => {
    for (; isOn(); await sleep(250)) members[resumes++ % count].cut();
  };
  await Promise.all([...members.map(talk), cutSome()]);
  const wanted = sent.toSorted((a, b) => a - b);
  await until(() => members.every(({ heard }) => heard.at(-1) === wanted.at(-1)));
  const cpu = cpuMs([pid]) - cpuBefore;
  const delays = members.flatMap((each) => each.delays);
  const lost = members.reduce((total, { heard }) => total + wanted.length - new Set(heard).size, 0);
  const measures = [(1000 * sent.length) / elapsedMs, quantile(delays, 0.5), quantile(delays, 0.99), cpu / sent.length];
  rows.push([count, pace, ...measures.map((value) => value.toFixed(1)), resumes, lost]);
  for (const { heard } of members) expect(heard).toEqual(wanted);
});

afterAll(() => printTable(rows));
