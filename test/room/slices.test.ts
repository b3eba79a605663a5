// Work that grows with the room is done in many short calls, between which the others get their turn.
import { expect, test } from "vitest";
import { historyPageMax, outsideMembersMax, panesMax } from "../../src/shared/limits.js";
import { table } from "../../src/shared/text.js";
import { runAs } from "./run-as.js";
import { operator, testRoom } from "./test-room.js";

const count = 1100;

/** One message in #general, and then many in #ops. */
function longRoom(isPrivate) {
  const room = testRoom();
  room.ack({ member: room.id.bob, id: room.tell("ada", "@bob first").id });
  room.ops = room.createChannel({ member: room.id.ada, channel: "ops", isPrivate, invited: ["bob"] }).id;
  for (let sent = 0; sent < count; sent++) room.tell("ada", "zebra", { channel: "ops" });
  room.count = (sql) => room.store.get(`SELECT count(*) AS count FROM ${sql}`).count;
  return room;
}

test("a filter on deliveries finds an old receipt", async () => {
  const [room, calls] = [longRoom(false), []];
  expect(await runAs(room, "cy", "deliveries --state acked", calls)).toMatchObject({
    deliveries: [{ message: 1 }],
    next: null,
  });
  expect(calls).toHaveLength(3);
  expect((await runAs(room, "cy", "deliveries --to bob --limit 500 --cursor 700")).deliveries).toHaveLength(500);
});

test("the replay reads across a long private stretch, in both directions", async () => {
  const [room, calls] = [longRoom(true), []];
  room.tell("ada", "last");
  const replay = (flags) => runAs(room, "cy", `replay ${flags}`, calls);
  expect(await replay("--limit 2")).toMatchObject({
    entries: [{ state: "acked" }, { excerpt: "last" }],
    hasEarlier: true,
  });
  expect(calls).toHaveLength(3);
  const { entries, next } = await replay("--since 0 --limit 4");
  expect(entries.at(-1).excerpt).toBe("@bob first");
  expect(await replay(`--since ${next}`)).toMatchObject({
    entries: [{ state: "acked" }, { excerpt: "last" }],
    next: null,
  });
});

test("marking a channel as read goes on until no mail of it is left", () => {
  const room = longRoom(false);
  const steps = [1, 2, 3].map(() => [
    room.markRead({ member: operator, channel: room.ops }),
    room.count(`receipts WHERE member = ${operator} AND state = 'queued'`),
  ]);
  expect(steps).toEqual([
    [false, 600],
    [false, 100],
    [true, 0],
  ]);
});

test("one who leaves a long private channel gets none of its unread mail, and keeps the rest", async () => {
  const [room, calls] = [longRoom(true), []];
  room.tell("ada", "@bob last");
  await runAs(room, "bob", "channel leave ops", calls);
  expect(calls).toHaveLength(3);
  expect(room.read("bob").map(({ text }) => text)).toEqual(["@bob last"]);
  expect(room.channels(room.id.bob)).toHaveLength(1);
});

test("all vectors are cleared", async () => {
  const [room, calls] = [longRoom(false), []];
  for (let id = 1; id <= count; id++) room.setVector({ reader: operator, id, vector: [1] });
  await runAs(room, "operator", "embed --clear", calls);
  expect([calls.length, room.count("vectors")]).toEqual([2, 0]);
});

test("a deletion that was cut short leaves the channel, and running it again erases all", async () => {
  const room = longRoom(false);
  room.eraseChannel({ member: operator, id: room.ops, after: 0 });
  expect(room.count("messages WHERE text = 'zebra'")).toBe(count - 100);
  expect(await runAs(room, "ada", "channel delete ops --yes")).toMatchObject({ name: "ops", kind: "deleted" });
  expect([room.count("messages WHERE text != ''"), room.read("bob"), room.channels(operator).length]).toEqual([
    1,
    [],
    1,
  ]);
});

test("the longest page of deliveries in a full room can be laid out", () => {
  const rows = Array(historyPageMax * (outsideMembersMax + panesMax)).fill(["#1", "queued"]);
  expect(table(rows).split("\n")).toHaveLength(rows.length);
});
