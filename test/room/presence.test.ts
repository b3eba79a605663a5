import { expect, test } from "vitest";
import { testRoom } from "./test-room.js";

test.each(["ada", "operator", "agentmux"])("nobody else can join as %s", (name) => {
  expect(() => testRoom().enter(name)).toThrow(`The name "${name}" is taken`);
});

test("an agent that has exited still gets mail, with that as the reason, and has it on its return", () => {
  const room = testRoom();
  const id = room.id.ada;
  const before = room.tell("operator", "@ada before").id;
  room.countWake(id);
  room.handOver({ member: id, charsMax: 8000 });
  room.exit({ member: id, code: 1 });
  const after = room.tell("operator", "@ada after").id;
  for (const message of [before, after]) {
    expect(room.receipt(message, "ada")).toMatchObject({ state: "queued", reason: "ada has exited" });
  }
  expect(room.enter("ada")).toBe(id);
  expect(room.read("ada")).toMatchObject([
    { id: before, isRepeat: true },
    { id: after, isRepeat: false },
  ]);
});

test("wakes that an agent's last program did not take do not count against the next", () => {
  const room = testRoom();
  room.tell("operator", "@ada go");
  room.countWake(room.id.ada);
  room.exit({ member: room.id.ada, code: 1 });
  room.enter("ada");
  expect(room.ahead("ada")).toMatchObject({ waking: 1, attempts: 0 });
});

test("one who has left cannot be addressed, and its messages stay", () => {
  const room = testRoom();
  room.tell("ada", "bye");
  room.leave(room.id.ada);
  expect(() => room.tell("operator", "@ada wait")).toThrow("Nobody here is called @ada");
  expect(room.history({ limit: 1 }).messages).toMatchObject([{ from: "ada" }]);
});

test("a renamed member keeps its mail and its stick, and cannot take a past member's name", () => {
  const room = testRoom();
  const { id } = room.tell("operator", "@ada go");
  room.take(room.id.ada);
  room.rename({ member: room.id.ada, name: "eve" });
  expect([room.stick().holder, room.receipt(id, "eve").state]).toEqual(["eve", "queued"]);
  room.leave(room.id.bob);
  expect(() => room.rename({ member: room.id.ada, name: "bob" })).toThrow("present or past");
});

test("a new server finds no members, holder, queue or pause, and all unread mail", () => {
  const room = testRoom();
  room.take(room.id.ada);
  room.take(room.id.bob);
  room.pause(undefined);
  room.tell("operator", "@ada go");
  room.open("/repo");
  expect(room.members().map(({ name }) => name)).toEqual(["operator"]);
  expect(room.stick()).toMatchObject({ holder: null, queue: [] });
  room.enter("ada");
  expect(room.ahead("ada")).toMatchObject({ brake: null, waking: 1 });
});
