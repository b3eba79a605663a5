// The work of the everyday rules must not grow with the room. A clock cannot show that reliably, and SQLite's plans can.
import { expect, test } from "vitest";
import { testRoom } from "./test-room.js";

const growing = /^(messages|receipts|events|follows|reactions|attachments|former_texts|m|r|e)$/;

/** The steps that walk a whole table or index, or all of one member's mail. */
function longWalks(room, run) {
  const plans = new Map();
  const { store } = room;
  // Plans list the checks of foreign keys as walks, though they run only after a violation.
  store.run("PRAGMA foreign_keys = OFF");
  const all = store.all.bind(store);
  for (const method of ["all", "get", "column", "value", "run"]) {
    const original = store[method].bind(store);
    store[method] = (sql, ...values) => {
      plans.set(
        sql,
        all(`EXPLAIN QUERY PLAN ${sql}`, ...values).map(({ detail }) => detail),
      );
      return original(sql, ...values);
    };
  }
  run();
  return [...plans].flatMap(([sql, steps]) =>
    steps
      .filter((step) => {
        const [verb, table] = step.split(" ");
        const isSubquery = steps.includes(`CO-ROUTINE ${table}`) || steps.includes(`MATERIALIZE ${table}`);
        const isWhole = verb === "SCAN" && growing.test(table) && !isSubquery;
        return isWhole || (/INDEX (unread|messages_by_\w+) \(\w+=\?\)/.test(step) && !sql.includes("LIMIT"));
      })
      .map((step) => `${step} in ${sql}`),
  );
}

test("saying, reading and counting go through indexes, and stop at a limit", () => {
  const room = testRoom();
  const { operator, ada, bob } = room.id;
  const channel = room.createChannel({ member: operator, channel: "ops", isPrivate: true, invited: ["ada", "bob"] }).id;
  const walks = longWalks(room, () => {
    const { id } = room.tell("ada", "@bob look", { channel: "ops" });
    room.tell("bob", "seen", { replyTo: id });
    room.tell("operator", "!@ada psst", { channel: "@ada" });
    room.ahead("ada");
    room.hold({ member: ada, reason: "busy" });
    room.countWake(ada);
    room.handOver({ member: ada, charsMax: 8000, onlySteering: true });
    room.offerAgain(ada);
    room.read("ada");
    room.read("bob");
    room.postAnswer({ author: bob, text: "done", to: [id] });
    room.ack({ member: bob, id });
    for (const place of [{}, { channel: "ops" }, { thread: id }]) room.history({ reader: ada, limit: 20, ...place });
    for (const place of [{ channel }, { channel, thread: id }]) {
      room.timeline({ ...place, limit: 200 });
      room.markRead({ member: operator, ...place });
      room.reach({ member: operator, ...place });
    }
    room.channels(operator);
    room.locate({ member: operator, id });
    room.edit({ member: ada, id, text: "look here" });
    room.deleteMessage({ member: ada, id });
    room.leave(bob);
    room.enter("bob");
    room.leaveChannel({ member: ada, channel: "ops" });
    room.deliveries({ member: ada, state: "failed", limit: 20 });
    room.replay({ reader: ada });
    room.eraseChannel({
      member: operator,
      id: room.channelToDelete({ member: operator, channel: "ops" }).id,
      after: 0,
    });
    room.removeMember(bob);
  });
  expect(walks).toEqual([]);
});

test("a walk through a table or through a whole inbox is noticed", () => {
  const room = testRoom();
  const walks = longWalks(room, () => {
    room.store.all("SELECT * FROM messages m WHERE author = 3");
    room.store.all("SELECT * FROM receipts WHERE member = 3 AND state IN ('queued', 'typed', 'failed')");
  });
  expect(walks).toHaveLength(2);
});
