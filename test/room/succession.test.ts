import { expect, test } from "vitest";
import { notes, operator, testRoom } from "./test-room.js";

function roomWithQueue(...names) {
  const room = testRoom();
  for (const name of names) room.take(room.id[name]);
  return room;
}
const pass = (room, from, to?) => room.pass({ member: room.id[from], ...notes, to });
const edit = (room, name, path = "/repo/a.ts", queues = true) =>
  room.claim({ member: room.id[name], paths: [path], queues });
const stall = (room, name, isStalled = true) => room.setStalled({ member: room.id[name], isStalled });

test("a blocked or limited waiter is passed over and keeps its place", () => {
  const room = roomWithQueue("ada", "bob", "cy");
  stall(room, "bob");
  expect(pass(room, "ada")).toMatchObject({ holder: "cy", queue: ["bob"] });
  room.take(room.id.ada);
  stall(room, "bob", false);
  expect(pass(room, "cy")).toMatchObject({ holder: "bob", queue: ["ada"] });
});

test("a stick that came free while its only waiter was stalled goes to it when it recovers, with the handoff", () => {
  const room = roomWithQueue("ada", "bob");
  stall(room, "bob");
  expect(pass(room, "ada").holder).toBeNull();
  stall(room, "bob", false);
  expect(room.stick().holder).toBe("bob");
  expect(room.read("bob")).toMatchObject([{ urgency: "wake" }, { from: "ada", kind: "handoff" }]);
});

test("two agents that pass to each other can overtake a third only three times", () => {
  const room = roomWithQueue("ada", "cy");
  pass(room, "ada", "bob");
  pass(room, "bob", "ada");
  pass(room, "ada", "bob");
  expect(() => pass(room, "bob", "ada")).toThrow("Pass the stick to cy, and tell ada");
  expect(() => room.takeOver({ member: room.id.ada, reason: "mine" })).toThrow("cy has been overtaken");
  expect(pass(room, "operator", "ada").holder).toBe("ada");
  expect(pass(room, "ada", "cy").holder).toBe("cy");
});

test("a declined stick goes to the next waiter with its handoff, and the giver is told why", () => {
  const room = roomWithQueue("ada", "cy");
  pass(room, "ada", "bob");
  room.read("bob");
  expect(room.decline({ member: room.id.bob, reason: "not my area" }).holder).toBe("cy");
  expect(room.read("ada")).toMatchObject([{ from: "bob", urgency: "wake", text: "I decline the stick: not my area" }]);
  expect(room.read("cy")).toMatchObject([
    { text: expect.stringContaining("declined") },
    { from: "ada", handoff: notes },
  ]);
});

test("a waiter that declines leaves the queue, and a bystander is refused", () => {
  const room = roomWithQueue("ada", "bob");
  expect(room.decline({ member: room.id.bob, reason: "" })).toMatchObject({ holder: "ada", queue: [] });
  expect(() => room.decline({ member: room.id.bob, reason: "" })).toThrow("neither hold");
});

test("a takeover needs a reason, which the holder and the operator get, and never beats the operator", () => {
  const room = roomWithQueue("ada");
  expect(() => room.takeOver({ member: room.id.bob, reason: " " })).toThrow("needs a reason");
  expect(room.takeOver({ member: room.id.bob, reason: "it hangs" }).holder).toBe("bob");
  for (const name of ["ada", "operator"]) {
    expect(room.read(name)).toMatchObject([{ from: "bob", text: "I took the stick from ada: it hangs" }]);
  }
  room.take(operator);
  expect(() => room.takeOver({ member: room.id.bob, reason: "urgent" })).toThrow("The operator holds");
});

test("an unread grant does not lapse with nobody waiting, or once its holder has edited", () => {
  const room = roomWithQueue("ada");
  const { turn } = pass(room, "ada", "bob");
  room.now += 3_600_000;
  room.lapse(turn);
  edit(room, "bob");
  room.take(room.id.cy);
  room.lapse(turn);
  expect(room.stick().holder).toBe("bob");
});

test("the first edit of a free stick brings the handoff that waits, unless it is one's own", () => {
  const room = roomWithQueue("ada");
  pass(room, "ada");
  edit(room, "ada");
  expect(room.read("ada")).toEqual([]);
  pass(room, "ada");
  edit(room, "bob");
  expect(room.read("bob")).toMatchObject([{ from: "ada", kind: "handoff", urgency: "steer" }]);
});

test("an edit answers to the innermost checkout, and queues only for one's own", () => {
  const room = roomWithQueue("ada");
  room.enter("inner", "agent", "/repo/trees/one");
  expect(edit(room, "inner", "/repo/trees/one/a.ts").mayWrite).toBe(true);
  expect(edit(room, "inner")).toMatchObject({ mayWrite: false, holder: "ada", isElsewhere: true });
  expect(edit(room, "ada", "/repo/trees/one/a.ts")).toMatchObject({ mayWrite: false, holder: "inner" });
  expect(edit(room, "bob", "/repository/a.ts").mayWrite).toBe(true);
  expect(room.sticks().flatMap(({ queue }) => queue)).toEqual([]);
});

test("edits that are only warned of are logged once a turn", () => {
  const room = roomWithQueue("ada");
  for (const _ of [1, 2]) edit(room, "bob", "/repo/a.ts", false);
  expect(room.events.filter(({ type }) => type === "edited-out-of-turn")).toHaveLength(1);
});

test("the operator cannot move the stick on to nobody", () => {
  expect(() => testRoom().passOn()).toThrow("Nobody holds the stick");
  expect(() => roomWithQueue("ada").passOn({ holder: "bob" })).toThrow('"bob" holds no stick');
  expect(() => roomWithQueue("ada").passOn()).toThrow("Nobody who can use the stick waits");
});
