// The timekeeper and the room's rules together, on a clock that the test moves.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scheduleOf } from "../../src/work/schedule.js";
import { Timekeeper } from "../../src/work/timekeeper.js";
import { testRoom } from "../room/test-room.js";

const minute = 60_000;

beforeEach(() => vi.useFakeTimers({ now: Date.UTC(2026, 0, 1) }));
afterEach(() => vi.useRealTimers());

function keptRoom() {
  const room = testRoom();
  let listeners = [];
  const remote = new Proxy(
    {},
    {
      get: (_, name) =>
        name === "listen"
          ? (listener) => listeners.push(listener)
          : async (input) => {
              room.now = Date.now();
              const before = room.events.length;
              const result = room[name](input);
              if (room.events.length > before) for (const listener of listeners) listener(room.events.slice(before));
              return result;
            },
    },
  );
  let keeper = new Timekeeper(remote);
  async function settled() {
    const { work } = keeper;
    await work;
    if (keeper.work !== work) await settled();
  }
  const pass = async (ms) => {
    await vi.advanceTimersByTimeAsync(ms);
    await settled();
  };
  return {
    room,
    remote,
    pass,
    async remind(setter, words, to) {
      const { rest: text, ...when } = scheduleOf(words, Date.now(), "UTC");
      await remote.addReminder({ setter: room.id[setter], to, text, ...when });
      await pass(0);
    },
    async restartAfter(ms) {
      const now = Date.now();
      vi.clearAllTimers();
      listeners = [];
      vi.setSystemTime(now + ms);
      room.open("/repo");
      keeper = new Timekeeper(remote);
      await pass(0);
    },
  };
}

test("there is one timer while something is due, and none otherwise", async () => {
  const { room, remind, pass } = keptRoom();
  await pass(0);
  expect(vi.getTimerCount()).toBe(0);
  await remind("ada", "in 2 days far");
  await remind("operator", "in 20m look at CI", "bob");
  expect(vi.getTimerCount()).toBe(1);
  await pass(20 * minute - 1);
  expect(room.read("bob")).toEqual([]);
  await pass(1);
  expect(room.read("bob")).toMatchObject([{ from: "operator", urgency: "wake", text: "Reminder for bob\nlook at CI" }]);
  await pass(24 * 60 * minute);
  expect(room.read("ada")).toEqual([]);
  await pass(24 * 60 * minute);
  expect(room.read("ada")).toMatchObject([{ from: "ada", urgency: "wake" }]);
  expect(vi.getTimerCount()).toBe(0);
});

test("after downtime each fires once, says that it is late, and waits for its member to come back", async () => {
  const { room, remind, restartAfter, pass } = keptRoom();
  await remind("operator", "in 5m once", "ada");
  await remind("operator", "every 10m often", "ada");
  await restartAfter(95 * minute);
  await restartAfter(0);
  room.enter("ada");
  expect(room.read("ada").map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Reminder for ada \(was due .*\)\nonce$/),
    expect.stringMatching(/was due .*; every 10m; reminder cancel R2 stops it\)\noften$/),
  ]);
  expect(room.remindersOf(room.id.ada)).toMatchObject([{ id: 2, dueAt: "2026-01-01T01:40:00.000Z" }]);
  await pass(5 * minute);
  expect(room.read("ada")).toHaveLength(1);
});

test("when the machine has slept, a reminder comes within 20 s of its waking, and the wait asks the room nothing", async () => {
  const { room, remind, pass } = keptRoom();
  await remind("ada", "in 60m x");
  const lookedAt = room.now;
  await pass(5 * minute);
  expect(room.now).toBe(lookedAt);
  vi.setSystemTime(Date.now() + 56 * minute);
  await pass(20_000);
  expect(room.read("ada")).toHaveLength(1);
  expect(vi.getTimerCount()).toBe(0);
});

test("an unread reminder is not sent again", async () => {
  const { room, remind, pass } = keptRoom();
  await remind("operator", "every 1m x", "ada");
  for (let count = 0; count < 5; count++) await pass(minute);
  expect(room.events.filter(({ change }) => change === "skipped")).toHaveLength(4);
  expect(room.read("ada")).toHaveLength(1);
});

test.each([
  ["ada", false, 5],
  ["bob", false, 5],
  ["ada", true, 8],
  ["operator", false, 8],
])("%s's recurring reminder for ada, who makes progress: %s, wakes her %i times of 8", async (setter, works, wakes) => {
  const { room, remind, pass } = keptRoom();
  await remind(setter, "every 1m x", "ada");
  let woken = 0;
  for (let count = 0; count < 8; count++) {
    await pass(minute);
    if (room.ahead("ada").brake) continue;
    woken += room.read("ada").length;
    if (works) room.progress({ member: room.id.ada, since: room.now });
  }
  expect(woken).toBe(wakes);
});

test("a reminder is seen and cancelled by its setter, its member and the operator only", async () => {
  const { room, remote, remind, pass } = keptRoom();
  await remind("ada", "in 5m x", "bob");
  const seen = ["operator", "ada", "bob", "cy"].map((name) => room.remindersOf(room.id[name]).length);
  expect(seen).toEqual([1, 1, 1, 0]);
  expect(() => room.cancelReminder({ actor: room.id.cy, reminder: "R1" })).toThrow('You have no reminder "R1"');
  await expect(remind("ada", "in 5m x", "bbo")).rejects.toThrow("Did you mean bob?");
  await expect(remind("ada", "in 5m")).rejects.toThrow("has no text");
  await remote.cancelReminder({ actor: room.id.bob, reminder: "r1" });
  await pass(0);
  expect(vi.getTimerCount()).toBe(0);
});
