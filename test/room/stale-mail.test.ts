import { expect, test } from "vitest";
import { envelope } from "../../src/shared/texts/envelope.js";
import { testRoom } from "./test-room.js";

const notes = { status: "done", next_action: "review", artifacts: [] };
const grantLine = "The handoff gives you the stick.";

function passedToAda() {
  const room = testRoom();
  room.pass({ member: room.id.operator, to: "ada", ...notes });
  return room;
}

test("a handoff gives the stick only while its turn runs", () => {
  expect(envelope(passedToAda().read("ada"), 0)).toContain(grantLine);
});

const endings = {
  "a takeover after failed wakes"(room) {
    room.countWake(room.id.ada);
    room.fail({ member: room.id.ada, reason: "unread" });
    room.take(room.id.operator);
  },
  "a pass to another, and a wake by hand"(room) {
    room.pass({ member: room.id.operator, to: "bob", ...notes });
    room.retry(room.id.ada);
  },
  "an exit and a restart"(room) {
    room.exit({ member: room.id.ada, code: 1 });
    room.enter("ada");
  },
};

test.each(Object.keys(endings))("after %s, the handoff is marked as expired", (ending) => {
  const room = passedToAda();
  endings[ending](room);
  const text = envelope(room.read("ada"), 0);
  expect(text).toMatch(/<message id="1"[^>]* expired/);
  expect(text).not.toContain(grantLine);
});

test("what asked for a wake is handed over before older quiet mail, which a wake by hand leaves quiet", () => {
  const room = testRoom();
  const quiet = room.tell("operator", "x".repeat(32_000), { quiet: true });
  const waking = room.tell("bob", "@ada hello");
  room.retry(room.id.ada);
  expect(room.receipt(quiet.id, "ada").urgency).toBe("quiet");
  expect(room.handOver({ member: room.id.ada, charsMax: 8000 })).toMatchObject({
    letters: [{ id: waking.id }],
    remaining: 1,
  });
});

test("a pause of the whole room holds for an agent that joins later, until it is lifted", () => {
  const room = testRoom();
  room.pause(undefined);
  room.enter("dee");
  expect(room.ahead("dee").brake).toBe("paused");
  room.resume(undefined);
  room.enter("eve");
  expect([room.ahead("dee").brake, room.ahead("eve").brake]).toEqual([null, null]);
});
