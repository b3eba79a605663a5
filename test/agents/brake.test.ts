// Idle is free, and agents cannot talk each other into a loop.
import { expect, test, vi } from "vitest";
import { FakeTimeRoom, hour, minute, pass, second } from "../support/fake-time-room.js";

async function pair(act, settings = {}) {
  const room = new FakeTimeRoom(settings);
  const [ann, bob] = [await room.add("ann"), await room.add("bob")];
  ann.fake.model = () => act(ann, "bob", room).then(() => "");
  bob.fake.model = () => act(bob, "ann", room).then(() => "");
  const wakes = () => ann.fake.prompts.length + bob.fake.prompts.length;
  const needs = () => [ann.need(), bob.need()].flatMap((need) => need?.kind ?? []);
  room.say("@ann begin");
  return { room, ann, bob, wakes, needs };
}

const thank = (self, other) => self.say(`@${other} thanks`);
async function handOver({ id }, to, { room }) {
  await room.take(id);
  await room.pass({ member: id, to, status: "Nothing.", next_action: "Yours.", artifacts: [] });
}

test.each([
  { exchange: "thanks", act: thank },
  { exchange: "empty handoffs", act: handOver },
])("an exchange of $exchange stops after five wakes, and resume lets it go on", async ({ act }) => {
  const { room, wakes, needs } = await pair(act);
  await pass(2 * hour);
  expect([wakes(), needs()]).toEqual([1 + 5, ["brake"]]);
  void room.room.resume(undefined);
  await pass(2 * hour);
  expect([wakes(), needs()]).toEqual([1 + 5 + 5, ["brake"]]);
});

test("our own tools are no progress", async () => {
  const { wakes } = await pair((self, other) => self.fake.useTool("mcp__agentmux__say").then(() => thank(self, other)));
  await pass(hour);
  expect(wakes()).toBe(1 + 5);
});

test("the operator's message gets through the brake", async () => {
  const { room } = await pair(thank);
  await pass(minute);
  const receipts = [room.say("@ann stop that"), room.say("@bob stop that")];
  await pass(minute);
  expect(receipts.map((receipt) => receipt().state)).toEqual(["delivered", "delivered"]);
});

test("a long exchange in which work is done is not stopped", async () => {
  const { wakes, needs } = await pair(async (self, other) => {
    await new Promise((resolve) => setTimeout(resolve, minute));
    await thank(self, other);
    await self.fake.useTool();
  });
  await pass(70 * minute);
  expect(wakes()).toBeGreaterThan(65);
  expect(needs()).toEqual([]);
});

test("even a productive exchange has only so many wakes an hour", async () => {
  const { bob, needs } = await pair((self, other) => self.fake.useTool().then(() => thank(self, other)), {
    brake_wakes_per_hour: 12,
  });
  await pass(59 * minute);
  expect([bob.fake.prompts.length, needs()]).toEqual([12, ["brake"]]);
  await pass(30 * minute);
  expect(bob.fake.prompts).toHaveLength(24);
});

test("two agents cannot steer each other for ever within their turns", async () => {
  const room = new FakeTimeRoom();
  const [ann, bob] = [await room.add("ann"), await room.add("bob")];
  for (const [self, other] of [
    [ann, "bob"],
    [bob, "ann"],
  ]) {
    self.fake.report("working");
    self.answer = () => self.say(`!@${other} thanks`);
  }
  void ann.answer();
  for (let round = 0; round < 40; round++) {
    const self = round % 2 ? ann : bob;
    const heard = self.fake.contexts.length;
    await pass(second);
    await room.settled(self.fake.useTool("mcp__agentmux__say"));
    if (self.fake.contexts.length > heard) void self.answer();
  }
  expect(ann.fake.contexts.length + bob.fake.contexts.length).toBe(5);
});

test("five agents with no task get no wake, and leave no timer running", async () => {
  const room = new FakeTimeRoom();
  const agents = [];
  for (const name of ["a", "b", "c", "d", "e"]) agents.push(await room.add(name));
  void agents[0].say("A word to the room wakes nobody.");
  await pass();
  const { calls } = room;
  expect(vi.getTimerCount()).toBe(0);
  await pass(hour);
  expect([agents.map(({ fake }) => fake.input).join(""), room.calls]).toEqual(["", calls]);
});

test("ten messages to a busy agent share one wake", async () => {
  const room = new FakeTimeRoom();
  const { fake } = await room.add();
  fake.report("working");
  for (let count = 0; count < 10; count++) room.say(`@claude message ${count}`);
  await pass(minute);
  expect(vi.getTimerCount()).toBe(0);
  fake.rest();
  await pass(hour);
  expect(fake.prompts).toEqual(["[agentmux] 10 new messages"]);
  expect(fake.contexts[0].match(/<message /g)).toHaveLength(10);
});
