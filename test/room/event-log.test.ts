import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { events } from "../../src/commands/events.js";
import { replayText } from "../../src/shared/texts/replay-text.js";
import { notes, operator, testRoom } from "./test-room.js";

const story = (room, more = {}) =>
  replayText(room.replay({ reader: operator, ...more }).entries)
    .split("\n")
    .slice(1)
    .map((line) => line.slice(6).replace(/ +/g, " "));

test("the replay tells who did what, and because of which message", () => {
  const room = testRoom(["ada", "bob"]);
  const after = room.events.at(-1).id;
  room.tell("operator", "@ada write it");
  room.read("ada");
  room.take(room.id.ada);
  room.pass({ member: room.id.ada, to: "bob", ...notes });
  room.read("bob");
  room.setNote({ member: room.id.bob, key: "found", text: "a bug" });
  room.tell("operator", "why?", { replyTo: 2 });
  room.setCause({ member: room.id.bob, message: null });
  room.tell("bob", "unprompted");
  expect(story(room, { after })).toEqual(
    expect.arrayContaining([
      "operator said #1: @ada write it",
      "ada got #1",
      "ada got the stick, for turn 1 ← #1 from operator",
      "ada ended turn 1 (passed) ← #1 from operator",
      "bob got the stick, for turn 2",
      "bob wrote the note found ← #2 from ada",
      "operator said #3: why? ← #2 from ada",
      "bob said #4: unprompted",
    ]),
  );
});

test("a change to a task is one line of the replay", () => {
  const room = testRoom(["ada"]);
  room.addTask({ actor: operator, title: "Parse", owner: "ada", criteria: ["fast"] });
  expect(story(room)).toEqual(["ada joined", "operator said #1: T1 assigned to ada: Parse"]);
  room.removeMember(room.id.ada);
  expect(story(room).at(-1)).toBe("ada was removed");
});

test("a private message is neither an event nor a cause to an outsider, and no event holds text", () => {
  const room = testRoom();
  const secret = room.tell("ada", "the password", { channel: "@bob" }).id;
  room.read("bob");
  const open = room.tell("bob", "done").id;
  const seenBy = (name) => room.eventsAfter({ reader: room.id[name], after: 0 }).events;
  expect(seenBy("ada").at(-1)).toMatchObject({ member: "bob", channel: "general", message: open, cause: secret });
  expect(seenBy("ada")).toContainEqual(
    expect.objectContaining({ type: "receipt", message: secret, state: "delivered" }),
  );
  expect(JSON.stringify(seenBy("ada"))).not.toContain("password");
  for (const name of ["cy", "operator"]) {
    expect(seenBy(name).filter(({ type }) => type !== "joined")).toMatchObject([{ message: open, cause: null }]);
    expect(story(room, { reader: room.id[name] }).join()).not.toMatch(/password|#1/);
  }
});

test("reading starts after an id or from a time, and an id that never was is named", () => {
  const room = testRoom([]);
  for (const _ of [1, 2, 3]) {
    room.now += 1000;
    room.tell("operator", "tick");
  }
  const since = (since) =>
    room.eventsAfter({ reader: operator, after: room.eventCursor(since) }).events.map(({ message }) => message);
  expect([since({ id: 2 }), since({ time: room.now - 1000 }), since({ time: room.now + 1 })]).toEqual([
    [3],
    [2, 3],
    [],
  ]);
  expect(() => since({ id: 9 })).toThrow("There is no event 9. The latest is 3.");
});

test("a stream reads no further in the log until its reader has taken what it was sent", async () => {
  const room = testRoom([]);
  for (let count = 0; count < 1200; count++) room.tell("operator", "tick");
  const steps = [];
  const eventsAfter = (query) => {
    steps.push("read");
    return room.eventsAfter(query);
  };
  const stream = async (items) => {
    await setImmediate();
    steps.push(items.length);
  };
  const context = { caller: { member: { id: operator } }, signal: new AbortController().signal, stream };
  await events.run({ ...context, room: { ...room, eventsAfter, listen: () => () => {} } }, {});
  expect(steps).toEqual(["read", 500, "read", 500, "read", 200]);
});
