import { expect, test } from "vitest";
import { FakeTimeRoom, hour, minute, pass } from "../support/fake-time-room.js";

const words = "You've hit your usage limit · resets 2pm";
const menu = ["What do you want to do?", "❯ 1. Upgrade", "  2. Wait", "Enter to confirm · Esc to cancel"];

/** An agent whose next turn ends at a limit. */
async function limited(room, shown = words, rows = undefined) {
  const claude = await room.add();
  claude.fake.model = () => {
    claude.fake.model = () => "";
    return claude.fake.hitLimit(shown, rows);
  };
  return claude;
}

test("a limit menu gets no key, the stick moves on, and one wake follows the reset and the prompt", async () => {
  const room = new FakeTimeRoom();
  const [{ fake, id, need, type }, next] = [await limited(room, words, menu), await room.add("next")];
  next.fake.model = () => undefined;
  void room.room.take(id);
  void room.room.take(next.id);
  type("work\r");
  await pass();
  expect([room.holder, need().text]).toEqual(["claude", expect.stringContaining("next waits: /stick next")]);
  const receipt = room.say("@claude news");
  await pass(hour);
  expect([need().text, receipt().reason]).toEqual([
    expect.stringContaining("is limited until 14:00. Look at its pane"),
    "claude is limited until 14:00",
  ]);
  expect(room.holder).toBe("next");
  await pass(2 * hour);
  expect(fake.input).toBe("work\r");
  fake.show();
  await pass(30 * hour);
  expect(fake.prompts).toEqual(["work", "[agentmux] 2 new messages"]);
  expect([receipt().state, need()]).toEqual(["delivered", undefined]);
});

test("a turn that a limit cut short is taken up after the reset, though no mail waits", async () => {
  const room = new FakeTimeRoom();
  const { fake } = await limited(room);
  room.say("@claude work");
  await pass(119 * minute);
  expect(fake.prompts).toHaveLength(1);
  await pass(2 * minute);
  expect(fake.contexts[1]).toContain("Your usage limit has ended");
  await pass(30 * hour);
  expect(fake.prompts).toHaveLength(2);
});

test("an agent that the operator got going again is not told of the reset", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await limited(room);
  type("work\r");
  await pass();
  type("go on with another model\r");
  await pass(30 * hour);
  expect(fake.prompts).toHaveLength(2);
});

test("a limit that always ends at once is tried twice an hour", async () => {
  const room = new FakeTimeRoom();
  const { fake, type } = await room.add();
  fake.model = () => fake.hitLimit("Rate limit reached. Try again in 1s.");
  type("work\r");
  await pass(hour);
  expect(fake.prompts).toHaveLength(1 + 2);
});

test("a limit with no reset time holds mail until the operator's wake", async () => {
  const room = new FakeTimeRoom();
  const { agent, need, type } = await limited(room, "Request rejected (429)");
  type("work\r");
  await pass();
  const receipt = room.say("@claude news");
  await pass(30 * hour);
  expect([receipt().state, need().text]).toEqual(["queued", "is limited, reset time unknown. /wake claude tries now"]);
  await room.settled(agent.waker.wakeNow());
  await pass();
  expect(receipt().state).toBe("delivered");
});

test("the same words in a reply change nothing", async () => {
  const room = new FakeTimeRoom();
  const { agent, fake } = await room.add();
  fake.model = () => `The log says:\n∷ API Error: ${words}`;
  room.say("@claude what does the log say");
  await pass();
  expect(agent.verdict.state).toBe("idle");
  room.say("@claude and now");
  await pass(30 * hour);
  expect(fake.prompts).toHaveLength(2);
});
