import { expect, test } from "vitest";
import { notes, operator, testRoom } from "./test-room.js";

/** The first holds the stick, and the others wait in order. */
function roomWithQueue(...names) {
  const room = testRoom();
  for (const name of names) room.take(room.id[name]);
  return room;
}
const pass = (room, from, more = {}) => room.pass({ member: room.id[from], ...notes, ...more });

test("taking answers granted or queued, and repeating it changes nothing", () => {
  const room = roomWithQueue("ada", "cy", "bob");
  const count = room.events.length;
  expect(room.take(room.id.ada)).toMatchObject({ state: "granted", turn: 1 });
  expect(room.take(room.id.cy)).toMatchObject({ state: "queued", holder: "ada", queue: ["cy", "bob"] });
  expect(room.events).toHaveLength(count);
});

test("a pass goes to the longest waiter, who is woken by the handoff", () => {
  const room = roomWithQueue("ada", "cy", "bob");
  expect(pass(room, "ada", { artifacts: ["a.ts"] })).toMatchObject({ holder: "cy", turn: 2, queue: ["bob"] });
  expect(room.read("cy")).toMatchObject([
    { from: "ada", urgency: "wake", handoff: { to: "cy", status: "done", next_action: "review", artifacts: ["a.ts"] } },
  ]);
});

test("a pass to a name grants at once, ahead of the queue", () => {
  expect(pass(roomWithQueue("ada", "bob"), "ada", { to: "@Cy" })).toMatchObject({ holder: "cy", queue: ["bob"] });
});

test("a pass to nobody frees the stick, and the next to take it gets the handoff", () => {
  const room = roomWithQueue("ada");
  expect(pass(room, "ada").holder).toBeNull();
  expect(room.take(room.id.bob).handoff).toMatchObject({ status: "done" });
});

test.each([
  ["bob", {}, "ada holds the stick, so you cannot pass it"],
  ["ada", { to: "ada" }, "to yourself"],
  ["ada", { to: "bib" }, "Did you mean bob?"],
  ["ada", { to: "cy" }, "cy has exited"],
  ["ada", { to: "far" }, "another checkout"],
  ["ada", { status: " \x1b[0m" }, "status is blank"],
  ["ada", { next_action: "" }, "next_action is blank"],
  ["operator", { to: "ada" }, "holds the stick already"],
])("a pass by %s with %j is refused, and the stick stays", (from, more, cause) => {
  const room = roomWithQueue("ada", "bob");
  room.exit({ member: room.id.cy, code: 0 });
  room.enter("far", "agent", "/other");
  expect(() => pass(room, from, more)).toThrow(cause);
  expect(room.stick()).toMatchObject({ holder: "ada", turn: 1, queue: ["bob"] });
});

test("the operator takes the stick at once, and the holder is told without a wake", () => {
  const room = roomWithQueue("ada", "bob");
  expect(room.take(operator)).toMatchObject({ state: "granted", holder: "operator", queue: ["bob"] });
  expect(room.read("ada")).toMatchObject([{ kind: "notice", urgency: "quiet", text: expect.stringContaining("took") }]);
});

test("the operator can move a stick from its holder to another", () => {
  expect(pass(roomWithQueue("ada"), "operator", { to: "bob" }).holder).toBe("bob");
});

test("a free stick cannot be passed to nobody", () => {
  expect(() => pass(testRoom(), "operator")).toThrow("Name who gets it");
});

test("a grant that was taken away unread wakes nobody", () => {
  const room = roomWithQueue("ada");
  pass(room, "ada", { to: "bob" });
  room.take(operator);
  expect(room.ahead("bob")).toMatchObject({ count: 2, waking: 0 });
});

test("at rest a holder lets go silently if nobody waits, and learns who does otherwise", () => {
  const alone = roomWithQueue("ada");
  expect(alone.rest(alone.id.ada)).toEqual([]);
  expect([alone.stick().holder, alone.history({ limit: 1 }).messages]).toEqual([null, []]);
  const crowded = roomWithQueue("ada", "bob");
  expect(crowded.rest(crowded.id.ada)).toEqual(["bob"]);
  expect(crowded.stick().holder).toBe("ada");
});

test("a holder that has not read its grant keeps the stick through the end of an earlier turn", () => {
  const room = roomWithQueue("ada");
  pass(room, "ada", { to: "bob" });
  room.rest(room.id.bob);
  expect(room.stick().holder).toBe("bob");
  room.read("bob");
  room.rest(room.id.bob);
  expect(room.stick().holder).toBeNull();
});

test("when the holder has exited, the longest waiter gets the stick, and is woken with the dirty files", () => {
  const room = roomWithQueue("ada", "bob", "cy");
  room.exit({ member: room.id.ada, code: 1 });
  expect(room.stick()).toMatchObject({ holder: "bob", queue: ["cy"] });
  room.tellDirtyFiles({ turn: 2, files: ["a.ts", "odd\nname"] });
  expect(room.read("bob")).toMatchObject([
    { urgency: "wake", text: expect.stringContaining('"a.ts", "odd\\nname"') },
    { urgency: "quiet", text: expect.stringContaining("ada exited") },
  ]);
});

test("a waiter that exits leaves the queue", () => {
  const room = roomWithQueue("ada", "bob", "cy");
  room.exit({ member: room.id.bob, code: 0 });
  expect(room.stick()).toMatchObject({ holder: "ada", queue: ["cy"] });
});

test("each checkout has its own stick, and turn numbers are unique in the room", () => {
  const room = roomWithQueue("ada");
  room.take(room.enter("far", "agent", "/other"));
  expect(room.sticks()).toMatchObject([
    { checkout: "/repo", holder: "ada", turn: 1 },
    { checkout: "/other", holder: "far", turn: 2 },
  ]);
});
