// Seeded histories of the stick's real rules on real SQLite, checked against books that are kept from the events alone.
import assert from "node:assert/strict";
import { rules } from "../../src/room/rules.js";
import { Store } from "../../src/room/storage/store.js";
import { grantUnreadMsMax, overtakingsMax } from "../../src/shared/limits.js";
import { Refusal } from "../../src/shared/refusal.js";

const operator = 1;
const agents = ["ada", "bob", "cy", "di"];
const notes = { status: "done", next_action: "review", artifacts: [] };
export const stepsPerHistory = 40;

/** Anyone may make any call at any time, so calls come late: after a turn has ended, or its caller has exited. */
const acts = {
  take: (h, who) => h.took(who, h.call("take", who)),
  takeOver: (h, who) => h.took(who, h.call("takeOver", { member: who, reason: "stuck" })),
  edit: (h, who) => h.edit(who),
  pass: (h, who) => h.call("pass", { member: who, ...notes }),
  passTo: (h, who) => h.call("pass", { member: who, to: h.pick(agents), ...notes }),
  decline: (h, who) => h.call("decline", { member: who, reason: "busy" }),
  read: (h, who) => h.read(who),
  rest: (h, who) => h.call("rest", who),
  limit: (h, who) => h.stall(who, true),
  recover: (h, who) => h.stall(who, false),
  exit: (h, who) => h.exit(who),
  lapse: (h) => h.call("lapse", h.someTurn()),
  idle: (h) => h.call("passForIdle", { turn: h.someTurn(), lastAnswer: "so far" }),
  dirty: (h) => h.call("tellDirtyFiles", { turn: h.someTurn(), files: ["a.ts"] }),
  operatorTakes: (h) => h.asOperator(() => h.took(operator, h.call("take", operator))),
  operatorPasses: (h) => h.asOperator(() => h.call("pass", { member: operator, to: h.pick(agents), ...notes })),
  operatorMovesOn: (h) => h.call("passOn", undefined),
  restart: (h) => h.restart(),
};
const weights = { take: 6, edit: 6, pass: 3, passTo: 8, read: 3, rest: 2, recover: 2, lapse: 2 };
const deck = Object.keys(acts).flatMap((name) => Array(weights[name] ?? 1).fill(name));

class History {
  private now = 0;
  private turn = 0;
  private holder;
  /** The last handoff, while no holder has shown that it knows of its turn. */
  private handoff;
  /** For each waiter, how many more turns may go to others. */
  private readonly patience = new Map();
  private readonly ids = new Map();
  private readonly running = new Set();
  private readonly stalled = new Set();
  private isOperatorActing = false;
  private newHolder;

  constructor(
    private readonly store: Store,
    private seed: number,
    private readonly seen: Record<string, number>,
  ) {}

  run() {
    this.call("open", "/repo");
    for (let step = 0; step < stepsPerHistory; step++) {
      this.now += this.pick([0, 1000, grantUnreadMsMax]);
      const act = this.pick(deck);
      const who = this.actor(act);
      try {
        acts[act](this, who);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.count(error.message.includes("overtaken") ? "starving refused" : "refused");
      }
      this.check();
    }
    this.drain();
  }

  pick(choices) {
    this.seed = (this.seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.seed ^ (this.seed >>> 16), 0x21f0aaad);
    return choices[(Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 15) % choices.length];
  }

  /** An exited agent's ticket is dead. Only its hooks, which were under way, can still arrive. */
  private actor(act) {
    if (act.startsWith("pass") && this.running.has(this.holder) && this.pick([true, true, false])) return this.holder;
    const name = this.pick(agents);
    const mayBeLate = this.ids.has(name) && ["edit", "rest", "limit"].includes(act);
    if (!mayBeLate && !this.running.has(this.ids.get(name))) {
      this.ids.set(name, this.call("join", { name, kind: "agent", provider: "claude", checkout: "/repo" }).id);
      this.running.add(this.ids.get(name));
    }
    return this.ids.get(name);
  }

  call(name, input) {
    const { result, events } = this.store.transact(this.now, () => rules[name](this.store, input));
    for (const event of events) this.hear(event);
    if (name === "pass") this.handoff = result.id;
    if (name === "passForIdle" && events.length > 0) this.handoff = events[0].message;
    return result;
  }

  private hear({ type, member, turn, ending }) {
    if (type === "queued") this.patience.set(member, this.patience.size + overtakingsMax);
    if (type === "unqueued") this.patience.delete(member);
    if (type === "turn-ended") {
      assert.deepEqual([member, turn], [this.holder, this.turn], "only the open turn ends");
      this.holder = undefined;
      this.count(ending);
    }
    if (type !== "granted") return;
    assert.equal(this.holder, undefined, "never two holders");
    assert(member === operator || this.running.has(member), "only the living hold the stick");
    [this.holder, this.newHolder, this.turn] = [member, member, turn];
    this.patience.delete(member);
    for (const [waiter, left] of this.isOperatorActing ? [] : this.patience) {
      if (this.stalled.has(waiter)) continue;
      assert(left > 0, "no waiter is starved");
      this.patience.set(waiter, left - 1);
    }
  }

  private check() {
    const able = [...this.patience.keys()].filter((waiter) => !this.stalled.has(waiter));
    assert(this.holder !== undefined || able.length === 0, "nobody waits for a free stick");
    if (this.newHolder && this.handoff) this.checkHandoffReached(this.newHolder);
    this.newHolder = undefined;
  }

  private checkHandoffReached(member) {
    const sql =
      "SELECT 1 FROM messages LEFT JOIN receipts ON message = id WHERE id = ? AND ? IN (author, member) LIMIT 1";
    assert(this.store.get(sql, this.handoff, member), "no handoff is lost");
  }

  took(who, { state, handoff }) {
    assert.equal(state === "granted", this.holder === who, "only the holder is told that it may write");
    if (state !== "granted") return;
    assert(!this.handoff || this.newHolder !== who || handoff, "no handoff is lost");
    this.handoff = undefined;
  }

  edit(who) {
    const { mayWrite } = this.call("claim", { member: who, paths: ["/repo/a.ts"], queues: true });
    if (!this.running.has(who)) return;
    assert.equal(mayWrite, this.holder === who, "only the holder's edit is let through");
    this.count(mayWrite ? "edits" : "edits refused");
    this.check();
    if (mayWrite) this.handoff = undefined;
  }

  read(who) {
    this.call("handOver", { member: who, charsMax: 1e6 });
    this.call("confirm", who);
    if (this.holder === who) this.handoff = undefined;
  }

  stall(who, isStalled) {
    if (isStalled && this.running.has(who)) this.stalled.add(who);
    else this.stalled.delete(who);
    this.call("setStalled", { member: who, isStalled });
  }

  exit(who) {
    for (const books of [this.running, this.stalled, this.patience]) books.delete(who);
    this.call("exit", { member: who, code: 1 });
  }

  restart() {
    for (const books of [this.running, this.stalled, this.patience]) books.clear();
    this.call("open", "/repo");
  }

  someTurn() {
    return this.turn - this.pick([0, 0, 1]);
  }

  asOperator(act) {
    this.isOperatorActing = true;
    try {
      act();
    } finally {
      this.isOperatorActing = false;
    }
  }

  /** With every agent able and none lifting a finger, time alone must serve each waiter. */
  private drain() {
    for (const who of [...this.stalled]) this.stall(who, false);
    if (this.holder === operator && this.patience.size > 0) this.call("passOn", undefined);
    for (let turns = this.patience.size; turns > 0; turns--) {
      this.now += grantUnreadMsMax;
      const [{ turn, lapsesAt }] = this.call("holdings", undefined);
      if (lapsesAt === null) this.call("passForIdle", { turn, lastAnswer: "" });
      else this.call("lapse", turn);
      this.check();
    }
    assert.equal(this.patience.size, 0, "every waiter gets its turn");
  }

  private count(what) {
    this.seen[what] = (this.seen[what] ?? 0) + 1;
  }
}

/** Throws with the seed of the first history that breaks a promise. Returns how often each thing happened. */
export function simulate(histories: number, firstSeed = 1): Record<string, number> {
  const store = new Store(":memory:");
  const seen = {};
  for (let seed = firstSeed; seed < firstSeed + histories; seed++) {
    // Rolling back is many times faster than a new database.
    store.run("BEGIN");
    try {
      new History(store, Math.imul(seed, 0x85ebca6b), seen).run();
    } catch (error) {
      throw new Error(`History ${seed}: ${error.message}`, { cause: error });
    }
    store.run("ROLLBACK");
  }
  store.close();
  return seen;
}
