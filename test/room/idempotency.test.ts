import { expect, test } from "vitest";
import { rules } from "../../src/room/rules.js";
import { once } from "../../src/room/storage/idempotency.js";
import { idempotencyDaysMax } from "../../src/shared/limits.js";
import { notes, operator, testRoom } from "./test-room.js";

function keyedRoom() {
  const room = testRoom();
  const call = (name, input, key = {}) => {
    const whole = { member: room.id.ada, key: "k", step: `${name} 1`, fingerprint: "same", ...key };
    return room.store.transact(room.now, () => once(room.store, whole, () => rules[name](room.store, input)));
  };
  const say = (key) => call("say", { author: room.id.ada, text: "hello" }, key);
  const count = () => room.history({ limit: 10, reader: operator }).messages.length;
  return { room, call, say, count };
}

test("a repeat gives the first answer, and neither stores nor announces anything", () => {
  const { say, count } = keyedRoom();
  const { result } = say();
  expect(say()).toEqual({ result, events: [] });
  expect(count()).toBe(1);
});

test("another key, member or step is another call", () => {
  const { room, say, count } = keyedRoom();
  for (const key of [{}, { key: "other" }, { member: room.id.bob }, { step: "say 2" }]) say(key);
  expect(count()).toBe(4);
});

test("a key that was used for a different call is refused", () => {
  const { room, call, say, count } = keyedRoom();
  say();
  expect(() => say({ fingerprint: "different" })).toThrow('The key "k" was used for a different call');
  expect(() => call("take", room.id.ada, { fingerprint: "different" })).toThrow("a different call");
  expect([count(), room.stick().holder]).toEqual([1, null]);
});

test("a refused call can be tried again, and a repeated pass leaves a later turn alone", () => {
  const { room, call } = keyedRoom();
  const pass = () => call("pass", { member: room.id.ada, to: "bob", ...notes }).result;
  expect(pass).toThrow("so you cannot pass it");
  room.take(room.id.ada);
  const first = pass();
  room.pass({ member: room.id.bob, to: "ada", ...notes });
  expect([pass(), room.stick().holder]).toEqual([first, "ada"]);
});

test("a rule that only reads is asked afresh", () => {
  const { room, call } = keyedRoom();
  call("sticks");
  room.take(room.id.bob);
  expect(call("sticks").result[0].holder).toBe("bob");
});

test("if the key cannot be stored, neither is the effect", () => {
  const { say, count } = keyedRoom();
  expect(() => say({ member: 999 })).toThrow("FOREIGN KEY");
  expect(count()).toBe(0);
});

test("a key is forgotten after its days", () => {
  const { room, say, count } = keyedRoom();
  say();
  say({ key: "never again" });
  room.now += idempotencyDaysMax * 86_400_000;
  say();
  expect(count()).toBe(2);
  room.now += 1;
  say();
  expect([count(), room.store.all("SELECT key FROM keyed_calls")]).toEqual([3, [{ key: "k" }]]);
});
