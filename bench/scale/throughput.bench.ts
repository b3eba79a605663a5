// Fifty MCP clients that each send as fast as they are answered, and whether every message arrives.
import { afterAll, expect, test } from "vitest";
import { World } from "../../test/support/world.js";
import { quantile, range } from "../numbers.js";
import { cpuMs } from "../processes.js";
import { doorsOf, printTable } from "./calls.js";
import { chatter, installRoom, roomName, sizes } from "./filled-room.js";

const clientCount = 50;
const seconds = Number(process.env.SECONDS_EACH ?? 20);
const rows = [["Each message goes to", "Sent", "A second", "p50 ms", "p99 ms", "Server CPU, ms each", "Lost"]];

async function idsInInbox(call) {
  const ids = [];
  for (;;) {
    const page = [...(await call("inbox")).matchAll(/<message id="(\d+)"/g)].map(([, id]) => Number(id));
    if (page.length === 0) return ids;
    ids.push(...page);
  }
}

test.each(["one peer", "all fifty"])("to %s", async (audience) => {
  const world = new World();
  installRoom(world, sizes.at(-1));
  await world.run("up", "-r", roomName, "--detach", "--cmd", "cat");
  const { run, enlist } = doorsOf(world);
  const clients = [];
  for (const index of range(clientCount)) clients.push(await enlist(`m${index}`));
  const { pid } = await run("status");
  const text = chatter(3);
  const sent = new Map();
  const times = [];
  const [startedAt, cpuBefore] = [performance.now(), cpuMs([pid])];
  const send = async (call, from) => {
    const to = (from + 1) % clientCount;
    for (let now = startedAt; now < startedAt + seconds * 1000; now = performance.now()) {
      const words = audience === "one peer" ? `@m${to} ${text()}` : text();
      sent.set(JSON.parse(await call("say", { text: words })).id, { to, words });
      times.push(performance.now() - now);
    }
  };
  await Promise.all(clients.map(send));
  const [elapsedMs, cpu] = [performance.now() - startedAt, cpuMs([pid]) - cpuBefore];

  const stored = new Map();
  for (let cursor: string | null | undefined; cursor !== null && stored.size < sent.size; ) {
    const { messages, next } = await run("history", { limit: 500, cursor });
    for (const message of messages) stored.set(message.id, message);
    cursor = next;
  }
  const receiptsEach = audience === "one peer" ? 1 : clientCount - 1;
  const isKept = (id, { words }) => stored.get(id)?.text === words && stored.get(id).receipts.length >= receiptsEach;
  const read = audience === "one peer" && (await Promise.all(clients.map(idsInInbox)));
  const lost = [...sent].filter(([id, message]) => !isKept(id, message) || (read && !read[message.to].includes(id)));
  const measures = [quantile(times, 0.5), quantile(times, 0.99), cpu / sent.size].map((value) => value.toFixed(1));
  rows.push([audience, sent.size, Math.round((1000 * sent.size) / elapsedMs), ...measures, lost.length]);
  expect([sent.size, lost.length]).toEqual([times.length, 0]);
});

afterAll(() => printTable(rows));
