// Where an agent's words go when it was asked outside #general.
import { expect, test } from "vitest";
import { operatorId } from "../../src/room/members/members.js";
import { FakeTimeRoom, minute, pass } from "../support/fake-time-room.js";

async function askedInPrivate() {
  const room = new FakeTimeRoom();
  const [ada, bob] = [await room.add("ada"), await room.add("bob")];
  ada.fake.model = () => undefined;
  void room.room.say({ author: operatorId, channel: "@ada", text: "the word is zebra" });
  await pass();
  const direct = async () =>
    (await room.settled(room.room.history({ reader: operatorId, channel: "@ada", limit: 9 }))).messages;
  return { room, ada, bob, direct };
}

test("a private question is answered in private, even by an agent that spoke in public meanwhile", async () => {
  const { room, ada, direct } = await askedInPrivate();
  expect(ada.fake.contexts.at(-1)).toMatch(/ direct private>\nthe word is zebra/);
  const [question] = await direct();
  expect(ada.agent.askedIn).toBe(question.channelId);
  void ada.say("working on something");
  await pass();
  await room.settled(ada.fake.finish("zebra it is"));
  expect((await direct())[0]).toMatchObject({ kind: "answer", text: "zebra it is" });
  expect(room.messages.map(({ text }) => text)).toEqual(["working on something"]);

  room.say("@ada and now?");
  await pass();
  expect(ada.agent.askedIn).toBe(room.messages.at(-1).channelId);
});

test("the last words stay out of public, even when the private question has had its answer already", async () => {
  const { room, ada } = await askedInPrivate();
  room.say("@ada how far are you?");
  await room.settled(ada.agent.inbox(new AbortController().signal));
  await room.settled(room.room.say({ author: ada.id, channel: "@operator", text: "understood" }));
  await room.settled(ada.fake.finish("I confirmed zebra"));
  expect(room.messages.at(-1)).toMatchObject({ kind: "answer", text: expect.stringContaining("not posted here") });
});

test("the last words of a turn that read private mail do not become an automatic handoff", async () => {
  const { room, ada, bob } = await askedInPrivate();
  void room.room.take(ada.id);
  void room.room.take(bob.id);
  await room.settled(ada.fake.finish("zebra it is"));
  await room.settled(ada.fake.finish("zebra, I said"));
  await pass(3 * minute);
  expect(room.messages.find(({ handoff }) => handoff).handoff).toMatchObject({ isAutomatic: true, to: "bob" });
  expect(JSON.stringify([room.messages, bob.fake.contexts])).not.toContain("zebra");
});

test("a follower that was woken by a peer's reply owes no answer, and one woken by the operator's does", async () => {
  const room = new FakeTimeRoom();
  const [ada, bob] = [await room.add("ada"), await room.add("bob")];
  bob.fake.model = () => "noted";
  const { id } = await room.settled(room.room.say({ author: operatorId, text: "@bob for later", quiet: true }));
  const answersAfter = async (author) => {
    void room.room.say({ author, text: "news", replyTo: id });
    await pass(minute);
    return room.messages.filter(({ kind }) => kind === "answer").length;
  };
  expect([await answersAfter(ada.id), bob.fake.prompts.length, await answersAfter(operatorId)]).toEqual([0, 1, 1]);
});
