// Random histories of everything that members, wakers and crashes can do to a room.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "../../src/shared/refusal.js";
import { notes, testRoom } from "./test-room.js";

const agents = ["ada", "bob", "cy", "far"];
const checkoutOf = (name) => (name === "far" ? "/other" : "/repo");

/** What `who`, whose program runs, may do. `other` is any name, known or not. */
const acts = {
  say: (room, who, other) => room.tell(who, `@${other} hello`),
  sayToAll: (room, who) => room.tell(who, "hello"),
  steer: (room, who, other) => room.tell(who, `!@${other} stop`),
  take: (room, who) => room.take(room.id[who]),
  pass: (room, who) => room.pass({ member: room.id[who], ...notes }),
  passTo: (room, who, to) => room.pass({ member: room.id[who], to, ...notes }),
  passBlank: (room, who, to) => room.pass({ member: room.id[who], to, ...notes, status: "" }),
  rest: (room, who) => room.rest(room.id[who]),
  decline: (room, who) => room.decline({ member: room.id[who], reason: "" }),
  takeOver: (room, who) => room.takeOver({ member: room.id[who], reason: "stuck" }),
  wake: (room, who) => room.countWake(room.id[who]),
  callOff: (room, who) => room.wakeCalledOff(room.id[who]),
  fail: (room, who) => room.fail({ member: room.id[who], reason: "no answer" }),
  retry: (room, who) => room.retry(room.id[who]),
  handOver: (room, who) => room.agents.handOver(who, 400),
  confirm: (room, who) => room.agents.confirm(who),
  offerAgain: (room, who) => {
    room.offerAgain(room.id[who]);
    room.agents.forget(who);
  },
  exit: (room, who) => who !== "operator" && room.agents.end(who, () => room.exit({ member: room.id[who], code: 1 })),
  leave: (room, who) => who !== "operator" && room.agents.end(who, () => room.leave(room.id[who])),
  crash: (room) => {
    room.open("/repo");
    for (const name of agents) room.agents.end(name, () => {});
    room.offerAgain(room.id.operator);
    room.agents.forget("operator");
  },
};

/** What the members' programs have seen, kept apart from the room's own books. */
class Programs {
  running = new Set(["operator"]);
  offered = new Set();
  unconfirmed = [];
  delivered = [];

  constructor(readonly room) {}

  start(name) {
    if (!this.running.has(name)) this.room.enter(name, "agent", checkoutOf(name));
    this.running.add(name);
  }

  end(name, tellRoom) {
    tellRoom();
    this.running.delete(name);
    this.forget(name);
  }

  forget(name) {
    this.unconfirmed = this.unconfirmed.filter((key) => !key.startsWith(name));
  }

  handOver(name, charsMax) {
    const { letters, remaining } = this.room.handOver({ member: this.room.id[name], charsMax, atLeastOne: true });
    for (const { id, isRepeat } of letters) {
      const key = `${name} ${id}`;
      expect(isRepeat, `${key} is marked as a repeat if and only if it is one`).toBe(this.offered.has(key));
      this.offered.add(key);
      this.unconfirmed.push(key);
    }
    return remaining;
  }

  confirm(name) {
    this.room.confirm(this.room.id[name]);
    this.delivered.push(...this.unconfirmed.filter((key) => key.startsWith(name)));
    this.forget(name);
  }
}

const tables = ["members", "messages", "receipts", "turns", "waiters", "events"];
const dump = ({ store }) => JSON.stringify(tables.map((table) => store.all(`SELECT * FROM ${table}`)));

function checkSticks(room) {
  const open = room.store.all("SELECT checkout FROM turns WHERE ended_at IS NULL").map(({ checkout }) => checkout);
  expect(new Set(open).size, "one holder a checkout").toBe(open.length);
  for (const { holder, queue } of room.sticks()) {
    const involved = holder ? [holder, ...queue] : queue;
    expect(involved.filter((name) => !room.agents.running.has(name))).toEqual([]);
    expect(new Set(involved).size, "nobody waits twice, or for its own stick").toBe(involved.length);
    if (!holder) expect(queue, "nobody waits for a free stick").toEqual([]);
  }
}

const step = fc.tuple(
  fc.constantFrom(...Object.keys(acts)),
  fc.constantFrom("operator", ...agents),
  fc.constantFrom("operator", "everyone", "nobody", ...agents),
);

test("no history gives two holders, loses or doubles a message, or lets a refusal change anything", () => {
  let refusals = 0;
  const holds = (steps) => {
    const room = testRoom([]);
    room.agents = new Programs(room);
    for (const [act, who, other] of steps) {
      room.now += 1000;
      room.agents.start(who);
      const before = dump(room);
      try {
        acts[act](room, who, other);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals++;
        expect(dump(room)).toBe(before);
      }
      checkSticks(room);
    }
    for (const name of ["operator", ...agents]) {
      room.agents.start(name);
      while (room.agents.handOver(name, 1e6) > 0);
      room.agents.confirm(name);
    }
    const receipts = room
      .history({ limit: 500 })
      .messages.flatMap(({ id, receipts }) => receipts.map((each) => ({ id, ...each })));
    expect(room.agents.delivered.toSorted()).toEqual(receipts.map(({ to, id }) => `${to} ${id}`).toSorted());
    expect(receipts.filter(({ state }) => state !== "delivered")).toEqual([]);
    room.store.close();
  };
  fc.assert(fc.property(fc.array(step, { minLength: 20, maxLength: 80 }), holds), { seed: 20260101, numRuns: 100 });
  expect(refusals).toBeGreaterThan(50);
});
