import { expect, test } from "vitest";
import { pendingCallsMax } from "../../src/shared/limits.js";
import { testRoom } from "./test-room.js";

function offeringRoom() {
  const room = testRoom();
  const offer = (owner, name = "Lint") =>
    room.addCapability({ owner: room.id[owner], name, description: "Lints", schema: {} });
  const call = (caller = "ada", name = "lint") =>
    room.startCall({ caller: room.id[caller], name, input: { a: 1 }, timeoutMs: 1000 });
  const answer = (call, more = {}) => room.answerCall({ owner: room.id.bob, call, result: "clean", ...more });
  offer("bob");
  return { room, offer, call, answer };
}

test("a call wakes the owner, and its answer wakes the caller unless that has taken it as the result", () => {
  const { room, call, answer } = offeringRoom();
  call();
  expect(room.read("bob")).toMatchObject([
    { from: "ada", urgency: "wake", text: expect.stringContaining('lint\n{"a":1}\n') },
  ]);
  expect(() => answer("C1", { owner: room.id.cy })).toThrow('No call "C1" was made to you');
  answer("c1");
  expect(room.ahead("ada").waking).toBe(1);
  expect(room.collectCall(1)).toMatchObject({ state: "done", result: "clean" });
  expect(room.ahead("ada").count).toBe(0);
  expect(() => answer("C1")).toThrow("C1 is over (answered)");
  call();
  answer("2", { failed: true, result: "no linter" });
  expect(room.read("ada")).toMatchObject([{ from: "bob", text: "C2 failed: lint\nno linter" }]);
});

test("a call that times out tells the caller, and no longer wakes the owner", () => {
  const { room, call, answer } = offeringRoom();
  call();
  room.now += 999;
  room.expireCalls();
  expect(room.nextDueAt()).toBe(room.now + 1);
  room.now += 1;
  room.expireCalls();
  expect(room.read("ada")).toMatchObject([
    { urgency: "wake", text: "C1 timed out: lint\nbob did not read it in time." },
  ]);
  expect([room.ahead("bob").count, room.nextDueAt()]).toEqual([0, null]);
  expect(() => answer("C1")).toThrow("timed out");
});

test.each([
  ["exited", (room) => room.exit({ member: room.id.bob, code: 1 })],
  ["left", (room) => room.leave(room.id.bob)],
  ["left", (room) => room.open("/repo")],
])("the caller is told when the owner has %s", (how, end) => {
  const { room, call } = offeringRoom();
  call();
  end(room);
  expect(room.read("ada")).toMatchObject([{ text: `C1 ended: lint\nbob ${how} before it answered.` }]);
  expect(() => call("operator")).toThrow(`bob, who offers lint, has ${how}`);
  room.enter("bob");
  expect(call("operator").state).toBe("pending");
});

test("an agent that calls again at each time-out is held by the brake", () => {
  const { room, call } = offeringRoom();
  const brakes = Array.from({ length: 6 }, () => {
    room.read("ada");
    call();
    room.now += 1000;
    room.expireCalls();
    return room.ahead("ada").brake;
  });
  expect(brakes).toEqual([null, null, null, null, null, "chain"]);
});

test("a name has one owner, and calls that make no sense are refused", () => {
  const { room, offer, call } = offeringRoom();
  expect(() => offer("cy")).toThrow("bob offers lint already");
  expect(() => offer("cy", "two words")).toThrow("cannot name a capability");
  expect(() => room.removeCapability({ actor: room.id.cy, name: "lint" })).toThrow("Only bob or the operator");
  expect(() => call("ada", "lnit")).toThrow("Did you mean lint?");
  expect(() => call("bob")).toThrow("your own");
  for (let count = 0; count < pendingCallsMax; count++) call();
  expect(() => call()).toThrow(`${pendingCallsMax} calls under way`);
  room.leave(room.id.bob);
  expect(offer("cy").owner).toBe("cy");
});
