// Kills the built server at random moments while eight clients send and pass the stick, and checks what is on the disk.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import fc from "fast-check";
import { protocolVersion, receive, send } from "../../src/shared/socket/protocol.js";
import { projectRoot } from "../support/world.js";

const room = "r";
const names = ["ada", "bob", "cy", "di", "ed", "flo", "gus", "hal"];

/** The server died before it answered. */
class Cut extends Error {}

/**
 * Most kills follow a number of answers, so that they come amid the work on a machine of any speed. The others fall
 * within the start, as a share of the time that the last one took.
 */
const plans = fc.record({
  isEarly: fc.integer({ min: 1, max: 8 }).map((eighth) => eighth === 1),
  startShare: fc.integer({ min: 50, max: 100 }),
  answers: fc.integer({ min: 1, max: 150 }),
  delayMs: fc.integer({ min: 0, max: 5 }),
});

export class Crashes {
  readonly totals = { rounds: 0, duringStart: 0, messages: 0, handoffs: 0, repeats: 0, repeatsOfStored: 0 };
  /** By text, the id that the server answered with. */
  private readonly accepted = new Map();
  /** By client, the call that it has sent and had no answer to. It sends that again, with the same key. */
  private readonly unanswered = new Map();
  /** By text, the id of each unanswered call that the disk holds. */
  private stored = new Map();
  private readonly folder;
  private checkout;
  private holder;
  private calls = 0;
  private startMs = 0;
  private onAnswer = () => {};

  constructor(private readonly world) {
    this.folder = join(world.rooms, room);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    // A socket's address has room for about 100 bytes.
    symlinkSync(this.folder, join(world.root, room));
  }

  async run(rounds, seed, afterRound = () => {}) {
    for (const { startShare, isEarly, answers, delayMs } of fc.sample(fc.noBias(plans), { numRuns: rounds, seed })) {
      // Snapshots cost most of a round, and a home folder gets none.
      this.checkout = this.totals.rounds % 5 === 0 ? this.world.repo : this.world.home;
      const isDuringStart = isEarly && this.startMs > 0;
      await (isDuringStart ? this.killDuringStart(startShare) : this.killAtWork(answers, delayMs));
      this.check();
      this.totals.rounds++;
      afterRound(this.totals);
    }
    // With no new calls, every client gets its answer. The disk must then hold what was accepted and nothing else.
    await this.withServer(() => Promise.all(names.map((name) => this.work(name, false))));
    assert.equal(this.unanswered.size, 0);
    this.check();
    return this.totals;
  }

  private spawnServer() {
    // Without the copy of the program that a server makes first, which takes longer than the round.
    const args = [join(projectRoot, "dist/serve.js"), JSON.stringify({ room, cwd: this.checkout })];
    return spawn(process.execPath, args, { cwd: this.folder, env: this.world.env, detached: true, stdio: "pipe" });
  }

  /** Its git commands go with it, as they do in a power cut. */
  private async kill(server) {
    assert.equal(server.exitCode ?? server.signalCode, null, "the server ended by itself");
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
  }

  private async withServer(work) {
    const startedAt = performance.now();
    const server = this.spawnServer();
    try {
      const [report] = await once(createInterface(server.stdout), "line");
      assert.deepEqual(JSON.parse(report), { isServing: true });
      this.startMs = performance.now() - startedAt;
      this.holder = undefined;
      await work();
    } finally {
      await this.kill(server);
    }
  }

  private async killDuringStart(share) {
    const server = this.spawnServer();
    await sleep((this.startMs * share) / 100);
    await this.kill(server);
    this.totals.duringStart++;
  }

  private async killAtWork(answers, delayMs) {
    let clients = Promise.resolve([]);
    await this.withServer(async () => {
      let left = answers;
      const enough = new Promise((resolve) => {
        this.onAnswer = () => --left === 0 && resolve();
      });
      const untilCut = (error) => error instanceof Cut || Promise.reject(error);
      clients = Promise.all(names.map((name) => this.work(name, true).catch(untilCut)));
      await Promise.race([enough.then(() => sleep(delayMs)), clients]);
    });
    await clients;
  }

  /** The socket stays open, because a member is in the room for as long as that of its `enlist` is. */
  private call(command, input, ticket) {
    return new Promise((resolve, reject) => {
      const socket = connect(join(this.world.root, room, "server.sock")).on("error", () => {});
      socket.on("close", () => reject(new Cut()));
      receive(socket, (answer) => {
        resolve(answer);
        if (command !== "enlist") socket.destroy();
      });
      send(socket, { protocol: protocolVersion, ticket, command, input, cwd: this.checkout });
    });
  }

  private async work(name, goesOn) {
    const { ticket } = resultOf(await this.call("enlist", { name }));
    if (this.unanswered.has(name)) await this.repeat(name, ticket);
    while (goesOn) {
      await this.submit(name, ticket, "say");
      if (resultOf(await this.call("stick take", {}, ticket)).state !== "granted") continue;
      assert.equal(this.holder, undefined, `${name} was granted the stick while ${this.holder} held it`);
      this.holder = name;
      await this.submit(name, ticket, "say");
      this.holder = undefined;
      await this.submit(name, ticket, "stick pass");
    }
  }

  private async submit(name, ticket, command) {
    const text = `call ${++this.calls}`;
    const fields = command === "say" ? { text, to: ["operator"] } : { status: text, next_action: "go on" };
    const request = { command, text, input: { ...fields, idempotency_key: text } };
    this.unanswered.set(name, request);
    this.accept(name, request, await this.call(command, request.input, ticket));
  }

  private async repeat(name, ticket) {
    const request = this.unanswered.get(name);
    const answer = await this.call(request.command, request.input, ticket);
    this.totals.repeats++;
    if (this.stored.has(request.text)) {
      this.totals.repeatsOfStored++;
      assert.equal(resultOf(answer).id, this.stored.get(request.text), `${request.text} was doubled`);
    } else if (request.command === "stick pass") {
      // The crash ended its turn.
      assert.match(answer.failure.message, /you cannot pass it/);
      return void this.unanswered.delete(name);
    }
    this.accept(name, request, answer);
  }

  private accept(name, { command, text }, answer) {
    this.accepted.set(text, resultOf(answer).id);
    this.unanswered.delete(name);
    this.totals[command === "say" ? "messages" : "handoffs"]++;
    this.onAnswer();
  }

  /** On a copy, so that it is the next server that recovers the real file. */
  private check() {
    const copy = join(this.world.root, "copy.db");
    for (const suffix of ["", "-wal"]) {
      const file = join(this.folder, `room.db${suffix}`);
      rmSync(copy + suffix, { force: true });
      if (existsSync(file)) copyFileSync(file, copy + suffix);
    }
    const db = new Database(copy);
    try {
      assert.equal(db.pragma("integrity_check", { simple: true }), "ok");
      this.checkMessages(db);
      checkTurns(db);
    } finally {
      db.close();
    }
  }

  private checkMessages(db) {
    const sql = "SELECT coalesce(handoff ->> 'status', text), id FROM messages WHERE kind IN ('text', 'handoff')";
    const rows = db.prepare(sql).raw().all();
    const onDisk = new Map(rows);
    assert.equal(onDisk.size, rows.length, "a message is there twice");
    for (const [text, id] of this.accepted) if (onDisk.get(text) !== id) assert.fail(`${text} is lost`);
    const waiting = [...this.unanswered.values()].map(({ text }) => text);
    this.stored = new Map(rows.filter(([text]) => waiting.includes(text)));
    assert.equal(rows.length, this.accepted.size + this.stored.size, "a message is there that was refused");
  }
}

function resultOf({ result, failure }) {
  assert.equal(failure, undefined, failure?.message);
  return result;
}

/** From the event log alone: each turn ends before the next is granted. */
function checkTurns(db) {
  const sql = "SELECT type, detail ->> 'turn' FROM events WHERE type IN ('granted', 'turn-ended') ORDER BY id";
  let open = null;
  for (const [type, turn] of db.prepare(sql).raw().iterate()) {
    assert.equal(open, type === "granted" ? null : turn, `turn ${turn} overlaps turn ${open}`);
    open = type === "granted" ? turn : null;
  }
}
