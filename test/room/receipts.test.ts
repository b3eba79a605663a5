import { expect, test } from "vitest";
import { testRoom } from "./test-room.js";

function roomWithMail(text = "@ada go") {
  const room = testRoom();
  const { id } = room.tell("operator", text);
  const member = room.id.ada;
  const handOver = (request = {}) => room.handOver({ member, charsMax: 8000, ...request });
  return { room, id, member, handOver, receipt: () => room.receipt(id, "ada") };
}

test("a message is delivered only at the sign of life that follows its handing over", () => {
  const { room, id, member, handOver, receipt } = roomWithMail();
  room.hold({ member, reason: "ada has a draft" });
  expect(receipt()).toMatchObject({ state: "queued", reason: "ada has a draft" });
  room.countWake(member);
  room.confirm(member);
  expect(receipt().state).toBe("typed");
  expect(handOver().letters).toMatchObject([{ id, isRepeat: false }]);
  expect(receipt().state).toBe("typed");
  expect(handOver().letters).toEqual([]);
  room.confirm(member);
  expect(receipt()).toMatchObject({ state: "delivered", reason: null });
  room.ack({ member, id, outcome: "fixed\x1b[2J" });
  expect(receipt()).toMatchObject({ state: "acked", outcome: "fixed" });
});

test("holding for the same reason again logs nothing, so the waker does not wake itself", () => {
  const { room, member } = roomWithMail();
  room.hold({ member, reason: "busy" });
  const count = room.events.length;
  room.hold({ member, reason: "busy" });
  expect(room.events).toHaveLength(count);
});

test("mail that was not confirmed is offered again as a repeat", () => {
  const { room, id, member, handOver } = roomWithMail();
  handOver();
  room.offerAgain(member);
  expect(handOver().letters).toMatchObject([{ id, isRepeat: true }]);
});

test("mail taken back after its confirmation fails and is in the inbox again, unless it was acknowledged", () => {
  const { room, id, member, handOver, receipt } = roomWithMail();
  const acked = room.tell("operator", "@ada more").id;
  room.read("ada");
  room.ack({ member, id: acked });
  room.takeBack({ member, messages: [id, acked], reason: "interrupted" });
  expect(receipt()).toMatchObject({ state: "failed", reason: "interrupted" });
  expect(handOver().letters).toMatchObject([{ id, isRepeat: true }]);
});

test("a wake that was called off is no attempt", () => {
  const { room, member } = roomWithMail();
  room.countWake(member);
  expect(room.ahead("ada").attempts).toBe(1);
  room.wakeCalledOff(member);
  expect(room.ahead("ada").attempts).toBe(0);
});

test("failed mail wakes nobody until a retry, and newer mail does not fail with it", () => {
  const { room, member, receipt } = roomWithMail();
  room.countWake(member);
  room.tell("operator", "@ada newer");
  room.fail({ member, reason: "no answer" });
  expect(receipt()).toMatchObject({ state: "failed", reason: "no answer" });
  expect(room.ahead("ada")).toMatchObject({ count: 2, waking: 1, failed: 1 });
  room.retry(member);
  expect(room.ahead("ada")).toMatchObject({ waking: 2, failed: 0, attempts: 0 });
});

test("failed mail can still be read", () => {
  const { room, member, receipt } = roomWithMail();
  room.countWake(member);
  room.fail({ member, reason: "no answer" });
  room.read("ada");
  expect(receipt().state).toBe("delivered");
});

test("mail is handed over in whole messages measured in bytes, the operator's first", () => {
  const room = testRoom();
  const peer = room.tell("bob", `@ada ${"語".repeat(2000)}`).id;
  const order = room.tell("operator", `@ada ${"x".repeat(3000)}`).id;
  const member = room.id.ada;
  expect(room.handOver({ member, charsMax: 8000 })).toMatchObject({ letters: [{ id: order }], remaining: 1 });
  expect(room.handOver({ member, charsMax: 5000 })).toEqual({ letters: [], remaining: 1 });
  expect(room.handOver({ member, charsMax: 5000, atLeastOne: true }).letters).toMatchObject([{ id: peer }]);
});

test("in mid-task only steering mail is handed over", () => {
  const { room, handOver } = roomWithMail();
  const { id } = room.tell("operator", "!@ada stop");
  expect(handOver({ onlySteering: true })).toMatchObject({ letters: [{ id }], remaining: 0 });
  expect(room.ahead("ada")).toMatchObject({ waking: 1, steering: 0 });
});

test("only a recipient can acknowledge a message", () => {
  const { room, id } = roomWithMail();
  expect(() => room.ack({ member: room.id.bob, id })).toThrow("was not sent to you");
  expect(() => room.ack({ member: room.id.ada, id: 99 })).toThrow("There is no message 99");
});
