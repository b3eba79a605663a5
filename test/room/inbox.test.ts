import { expect, test } from "vitest";
import { runAs } from "./run-as.js";
import { notes, testRoom } from "./test-room.js";

const texts = (letters) => letters.map(({ text }) => text);

test("the inbox gives ten at a time: the operator's, then mentions, then replies in threads, then the rest", () => {
  const room = testRoom();
  const { id } = room.tell("bob", "@ada a thread");
  room.read("ada");
  for (let count = 1; count <= 8; count++) room.tell("bob", `chatter ${count}`);
  room.tell("cy", "reply", { replyTo: id });
  room.tell("bob", "@ada mention");
  room.tell("operator", "aside", { quiet: true });
  room.tell("cy", "direct", { channel: "@ada" });
  const { letters, remaining } = room.handOver({ member: room.id.ada, charsMax: 1e6 });
  expect(texts(letters).slice(0, 5)).toEqual(["aside", "@ada mention", "direct", "reply", "chatter 1"]);
  expect([letters.length, remaining]).toEqual([10, 2]);
  expect(texts(room.read("ada"))).toEqual(["chatter 7", "chatter 8"]);
});

test("deliveries lists receipts in pages, by recipient and state, and never a text", async () => {
  const room = testRoom();
  const { id } = room.tell("operator", "@ada @bob zebra");
  room.tell("operator", "@bob zebra");
  room.ack({ member: room.id.ada, id, outcome: "done" });
  const list = (flags) => runAs(room, "cy", `deliveries ${flags}`);
  expect(JSON.stringify(await list(""))).not.toContain("zebra");
  expect((await list("--state acked")).deliveries).toMatchObject([
    { message: id, from: "operator", to: "ada", outcome: "done" },
  ]);
  expect((await list(`${id} --to bob`)).deliveries).toMatchObject([{ message: id, state: "queued" }]);
  expect(await list(`--cursor ${(await list("--limit 1")).next}`)).toMatchObject({
    deliveries: [{ to: "ada" }, { to: "bob" }],
    next: null,
  });
  await expect(list("--to bib")).rejects.toThrow("Did you mean bob?");
});

test("a cancelled delivery leaves the inbox, also as context, and a retry brings it back", () => {
  const room = testRoom();
  const { id } = room.tell("ada", "@bob @cy zebra");
  const as = (name, rule, more) => room[rule]({ member: room.id[name], id, ...more });
  expect(() => as("bob", "cancelDelivery")).toThrow("Only its author or the operator");
  room.read("cy");
  expect(as("ada", "cancelDelivery").to).toEqual(["bob"]);
  expect(room.receipt(id, "bob")).toMatchObject({ state: "failed", reason: "cancelled by ada" });
  expect(() => as("ada", "cancelDelivery")).toThrow("too late");
  room.retry(room.id.bob);
  room.tell("ada", "@bob other");
  expect(JSON.stringify(room.read("bob"))).not.toContain("zebra");
  expect(as("ada", "retryDelivery").to).toEqual(["bob"]);
  expect(room.ahead("bob")).toMatchObject({ waking: 1, chain: 1 });
});

test("a retry gives a failed wake its attempts back, and the message that grants the stick cannot be cancelled", () => {
  const room = testRoom();
  const { id } = room.tell("operator", "@ada go");
  room.countWake(room.id.ada);
  room.fail({ member: room.id.ada, reason: "no answer" });
  room.retryDelivery({ member: room.id.operator, id });
  expect(room.ahead("ada")).toMatchObject({ waking: 1, attempts: 0, failed: 0 });
  room.pass({ member: room.id.operator, to: "bob", ...notes });
  expect(() => room.cancelDelivery({ member: room.id.operator, id: id + 1 })).toThrow("gives the stick");
  expect(room.ahead("bob").waking).toBe(1);
});

test("a member who was away gets its direct messages and the latest of the rest, quietly and once", () => {
  const room = testRoom();
  room.createChannel({ member: room.id.ada, channel: "closed", isPrivate: true });
  const { id } = room.tell("cy", "@ada my thread");
  room.tell("ada", "on it", { replyTo: id });
  room.read("cy");
  room.leave(room.id.cy);
  room.tell("ada", "for you", { channel: "@cy" });
  for (let count = 1; count <= 12; count++) room.tell("ada", `news ${count}`);
  room.tell("ada", "@bob solved", { replyTo: id });
  room.tell("ada", "@bob not for cy");
  room.tell("ada", "secret", { channel: "closed" });
  room.enter("cy");
  expect(room.ahead("cy").waking).toBe(0);
  expect(texts(room.read("cy"))).toEqual([
    "for you",
    expect.stringContaining("history has the rest: 5 in #general."),
    ...[6, 7, 8, 9, 10, 11, 12].map((count) => `news ${count}`),
    "@bob solved",
  ]);
  room.leave(room.id.cy);
  room.enter("cy");
  room.enter("newcomer");
  expect([room.read("cy"), room.read("newcomer")]).toEqual([[], []]);
});
