import { expect, test } from "vitest";
import { testRoom } from "./test-room.js";

const minuteMs = 60_000;

/** Ada and Bob answer each other until one is held, or for `wakesMax` wakes. Returns how many there were. */
function rally(room, wakesMax, during = (_name) => {}) {
  let [from, to] = ["ada", "bob"];
  for (let wakes = 0; wakes < wakesMax; wakes++) {
    const since = room.now;
    room.tell(from, `@${to} thanks`);
    during(from, since);
    if (room.ahead(to).brake) return wakes;
    room.now += 1000;
    room.countWake(room.id[to]);
    room.read(to);
    [from, to] = [to, from];
  }
  return wakesMax;
}

test("an exchange of thanks is held after five wakes, and resume lets it go on", () => {
  const room = testRoom();
  expect(rally(room, 99)).toBe(5);
  expect(room.ahead("ada")).toMatchObject({ brake: "chain", waking: 1 });
  room.resume(undefined);
  expect(room.ahead("ada")).toMatchObject({ brake: null, waking: 1 });
});

test("empty handoffs count in the chain too", () => {
  const room = testRoom();
  room.take(room.id.ada);
  const brakes = ["ada", "bob", "ada", "bob", "ada", "bob"].map((from) => {
    const to = from === "ada" ? "bob" : "ada";
    room.read(from);
    room.pass({ member: room.id[from], to, status: "-", next_action: "-", artifacts: [] });
    return room.ahead(to).brake;
  });
  expect(brakes).toEqual([null, null, null, null, null, "chain"]);
});

test("the operator's message gets through the brake", () => {
  const room = testRoom();
  rally(room, 99);
  room.tell("operator", "@ada stop that");
  expect(room.ahead("ada").brake).toBeNull();
});

test("an exchange with work in it goes on until the hourly budget, which ends an hour after its oldest wake", () => {
  const room = testRoom();
  const start = room.now;
  expect(rally(room, 999, (name, since) => room.progress({ member: room.id[name], since }))).toBe(120);
  const { brake, brakeEndsAt } = room.ahead("bob");
  expect([brake, brakeEndsAt]).toEqual(["budget", start + 1000 + 60 * minuteMs]);
  room.now = brakeEndsAt;
  expect(room.ahead("bob").brake).toBeNull();
});

test.each([
  ["operator", null],
  ["script", null],
  ["guest", "budget"],
])("after many wakes by %s the brake is %s", (from, brake) => {
  const room = testRoom();
  room.enter("script", "command");
  room.enter("guest", "outside");
  for (let count = 0; count < 2; count++) {
    room.tell(from, "@ada next");
    room.countWake(room.id.ada);
    room.read("ada");
  }
  room.tell(from, "@ada next");
  expect(room.ahead("ada", { chainMax: 5, wakesPerHourMax: 2 }).brake).toBe(brake);
  expect(room.wakesSince(0)).toEqual([{ name: "ada", wakes: 2 }]);
});

test("a pause holds even the operator's mail, for that agent alone", () => {
  const room = testRoom();
  room.pause(room.id.ada);
  room.tell("operator", "go");
  expect([room.ahead("ada").brake, room.ahead("bob").brake]).toEqual(["paused", null]);
  room.resume(room.id.ada);
  expect(room.ahead("ada").brake).toBeNull();
});
