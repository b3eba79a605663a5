// The rules of channels, threads and the inbox in a long history, in memory, so that no disk hides what they cost.
import { afterAll, expect, test } from "vitest";
import { post } from "../../src/room/conversation/messages.js";
import { memberWithId } from "../../src/room/members/members.js";
import { testRoom } from "../../test/room/test-room.js";
import { median, range } from "../numbers.js";
import { printTable } from "./calls.js";
import { sizes } from "./filled-room.js";

/** `#old` has only the first messages, `#busy` is one thread with a third of all, and neither cy nor the operator has read any. */
function filled(size) {
  const room = testRoom();
  const { store, id } = room;
  const [old, busy] = ["old", "busy"].map(
    (channel) => room.createChannel({ member: id.ada, channel, invited: ["everyone"] }).id,
  );
  const readers = [id.cy, id.operator].map((member) => memberWithId(store, member));
  const root = room.tell("ada", "@bob a long thread", { channel: "busy" }).id;
  for (let first = 0; first < size; first += 1000) {
    store.transact(room.now, () => {
      for (let at = first; at < first + 1000; at++) {
        const place = at < 50 ? { channel: old } : at % 3 === 0 ? { replyTo: root } : {};
        const recipients = readers.map((member) => ({ member, urgency: at % 10 === 0 ? "wake" : "quiet" }));
        post(store, { author: id.ada, kind: "text", text: `message ${at} `.repeat(10), recipients, ...place });
      }
    });
  }
  return { room, old, busy, root };
}

const figures = new Map();

test.each(sizes)("%i messages", (size) => {
  const { room, old, busy, root } = filled(size);
  const { cy, operator } = room.id;
  const page = (query) => expect(room.history({ reader: cy, limit: 20, ...query }).messages).toHaveLength(20);
  let erasedTo = 0;
  const acts = {
    "`say` in #general": () => room.tell("bob", "@cy look"),
    "A reply in the long thread": () => room.tell("bob", "so?", { replyTo: root }),
    "A direct message": () => room.tell("bob", "psst", { channel: "@cy" }),
    "What waits for an agent with a backlog": () => room.ahead("cy"),
    "`inbox` from that backlog, with context": () => expect(room.read("cy")).toHaveLength(10),
    "A page of #general": () => page({}),
    "A page of a channel that fell silent long ago": () => page({ channel: "old" }),
    "The latest page of the long thread": () => page({ thread: root }),
    "An old page of it": () => page({ thread: root, cursor: "500" }),
    "Unread counts": () => expect(room.channels(operator)[0].unread).toBeGreaterThan(0),
    "The console's 200 entries of the thread": () => room.timeline({ channel: busy, thread: root, limit: 200 }),
    "The console's entries of the silent channel": () => room.timeline({ channel: old, limit: 200 }),
    "One slice of `deliveries --state failed`": () => room.deliveries({ member: cy, state: "failed", limit: 20 }),
    "One slice of `replay`": () => room.replay({ reader: cy }),
    "One slice of marking a backlog as read": () => room.markRead({ member: operator, channel: 1 }),
    "One slice of `channel delete`": () => {
      erasedTo = room.eraseChannel({ member: operator, id: busy, after: erasedTo }) ?? erasedTo;
    },
  };
  for (const [name, act] of Object.entries(acts)) {
    const times = range(41).map(() => {
      const startedAt = performance.now();
      act();
      return performance.now() - startedAt;
    });
    figures.set(name, [...(figures.get(name) ?? []), median(times).toFixed(2)]);
  }
  room.store.close();
});

afterAll(() =>
  printTable([["p50 ms, at messages", ...sizes], ...[...figures].map(([name, values]) => [name, ...values])]),
);
