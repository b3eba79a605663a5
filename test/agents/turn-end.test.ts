// What the end of a model's turn does to the stick.
import { expect, test } from "vitest";
import { operatorId } from "../../src/room/members/members.js";
import { FakeTimeRoom, minute, pass } from "../support/fake-time-room.js";

async function holderAtWork() {
  const room = new FakeTimeRoom();
  const [holder, other] = [await room.add("holder"), await room.add("other")];
  holder.fake.model = () => undefined;
  void room.room.pass({ member: operatorId, to: "holder", status: "Ready.", next_action: "Write.", artifacts: [] });
  await pass();
  return { room, holder, other };
}

test("with nobody waiting the stick is let go without a word", async () => {
  const { room, holder } = await holderAtWork();
  expect(room.holder).toBe("holder");
  expect(await room.settled(holder.fake.finish())).toBeUndefined();
  expect(room.holder).toBeNull();
});

test("the stop guard asks once a turn, whatever the CLI's own flag says, and the reply still comes back", async () => {
  const { room, holder, other } = await holderAtWork();
  void room.room.take(other.id);
  const { reason } = await room.settled(holder.fake.hook("Stop", { stop_hook_active: true }));
  expect(reason).toContain("other waits");
  // Gemini CLI and Qwen Code go on by submitting our words as a prompt.
  holder.fake.rest();
  await room.settled(holder.fake.begin(reason));
  expect(await room.settled(holder.fake.finish("Not done yet."))).toBeUndefined();
  expect(room.messages.at(-1).text).toBe("Not done yet.");

  room.say("@holder go on");
  await pass();
  expect(await room.settled(holder.fake.finish())).toContain("other waits");
});

test("a handoff that Esc took back keeps its stick", async () => {
  const { room, holder } = await holderAtWork();
  holder.type("\x1b");
  await pass(minute);
  expect([room.messages[0].receipts[0].state, room.holder]).toEqual(["failed", "holder"]);
});
