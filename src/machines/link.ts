// A joined machine's end of the link. Calls go out in order, and a batch is sent again until it is answered.
// They wait through an outage, and are refused once it is final.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Exchanged } from "../room/machines/exchange.js";
import type { CallKey } from "../room/storage/idempotency.js";
import type { RoomEvent } from "../room/types.js";
import { coalesced } from "../shared/flow/coalesced.js";
import { linkBeatMs, linkCallsMax, requestBytesMax } from "../shared/limits.js";
import { errorOf, failureOf, Moot, Refusal } from "../shared/refusal.js";
import { linkVersion } from "../shared/version.js";
import { Line, TurnedDown, Unreachable } from "./line.js";
import type { Membership } from "./membership.js";

interface Outage {
  readonly message: string;
  /** Nothing is tried again: the ticket is revoked or in other hands, or this server is ending. */
  readonly isFinal: boolean;
}

interface Waiting {
  readonly json: string;
  /** How much of a batch it takes up. */
  readonly bytes: number;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const firstRetryMs = 250;
/** A larger call goes alone. */
const batchBytesMax = 1 << 20;
const finalStatuses = [400, 401, 404, 410];

export class Link extends EventEmitter<{ events: [events: readonly RoomEvent[]]; changed: [] }> {
  outage: Outage | undefined;
  /** The server is ending, so any outage is final. */
  isLeaving = false;
  private readonly line: Line;
  private readonly session = randomUUID();
  /** The calls that have no answer yet. Those at the front may be on their way. */
  private readonly waiting: Waiting[] = [];
  private readonly send = coalesced(() => this.sendBatch());
  private batch = 0;
  private lastEvent = 0;

  constructor(membership: Membership) {
    super();
    this.line = new Line(membership);
    // Each command that waits for the link listens.
    this.setMaxListeners(0);
  }

  /** Resolves to the machine's person. */
  async open(checkout: string): Promise<unknown> {
    const opened = await this.post<{ person: unknown; last: number }>("open", { checkout, version: linkVersion }).catch(
      (error) => {
        throw new Refusal(wordsFor(error));
      },
    );
    this.lastEvent = opened.last;
    void this.follow();
    return opened.person;
  }

  async call(name: string, input: unknown, key?: CallKey): Promise<unknown> {
    if (this.outage?.isFinal) throw new Moot(this.outage.message);
    const json = JSON.stringify({ name, input, key });
    // The answer to this one is a whole file.
    const bytes = Buffer.byteLength(json) + (name === "attachment" ? batchBytesMax : 0);
    if (bytes > requestBytesMax - batchBytesMax) throw new Refusal("That is too large to send to the room. Send less.");
    return new Promise((resolve, reject) => {
      this.waiting.push({ json, bytes, resolve, reject });
      void this.send();
    });
  }

  /** Resolves once the link is up, in the order of asking. */
  async whenUp(signal: AbortSignal): Promise<void> {
    while (this.outage && !this.outage.isFinal && !signal.aborted)
      await once(this, "changed", { signal }).catch(() => {});
    if (this.outage) throw new Refusal(this.outage.message);
  }

  /** The answer, or what stands in for it as soon as the link is down. The call still goes out when it is back. */
  unlessDown(answer: Promise<unknown>, standIn?: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        answer.catch(console.error);
        resolve(standIn);
      };
      if (this.outage) return giveUp();
      this.once("changed", giveUp);
      answer.then(resolve, reject).finally(() => this.off("changed", giveUp));
    });
  }

  /** Runs a command in the room. Only one that `mayRepeat` is sent again after the link has dropped under it. */
  async command(request: { member: number; name: string; input: object }, mayRepeat: boolean, signal: AbortSignal) {
    for (let retryMs = firstRetryMs; ; retryMs = Math.min(retryMs * 2, linkBeatMs)) {
      await this.whenUp(signal);
      try {
        return (await this.post<{ result?: unknown }>("command", request, signal, true)).result;
      } catch (error) {
        if (!(error instanceof Unreachable) || signal.aborted) throw error;
        if (!mayRepeat) throw new Refusal(`${error.message} Check whether ${request.name} took effect.`);
        await sleep(retryMs);
      }
    }
  }

  beginLeaving(): void {
    this.isLeaving = true;
    if (this.outage) this.setOutage(this.outage);
  }

  async close(): Promise<void> {
    const wasUp = !this.outage;
    this.setOutage({ message: "This machine has left the room. Run up again.", isFinal: true });
    if (wasUp) await this.post("close", {}, AbortSignal.timeout(linkBeatMs)).catch(console.warn);
    this.line.hangUp();
  }

  private post<Result>(route: string, body: object, signal?: AbortSignal, isPatient?: boolean): Promise<Result> {
    return this.line.post(`/link/${route}`, JSON.stringify({ session: this.session, ...body }), signal, isPatient);
  }

  /** With no calls, the room holds the request until it has events, or a sign of life is due. */
  private async follow(): Promise<void> {
    while (!this.outage?.isFinal) await this.exchange(0, []);
  }

  private async sendBatch(): Promise<void> {
    // Calls that are made together go together.
    await Promise.resolve();
    let bytes = 0;
    const calls = this.waiting.slice(0, linkCallsMax).filter((call, at) => {
      bytes += call.bytes;
      return at === 0 || bytes <= batchBytesMax;
    });
    if (calls.length > 0) await this.exchange(++this.batch, calls);
    if (this.waiting.length > 0) void this.send();
  }

  private async exchange(batch: number, calls: readonly Waiting[]): Promise<void> {
    const exchanged = await this.sendUntilAnswered(batch, calls);
    if (!exchanged) return;
    // The link counts as up only once the calls that waited are getting through.
    if (calls.length > 0 || this.waiting.length === 0) this.setOutage(undefined);
    for (const [at, { resolve, reject }] of this.waiting.splice(0, calls.length).entries()) {
      const answer = exchanged.answers[at] ?? {};
      if ("failure" in answer) reject(errorOf(answer.failure));
      else resolve(answer.result);
    }
    // Answers to calls bring events too, so some come twice.
    const news = exchanged.events.filter(({ id }) => id > this.lastEvent);
    this.lastEvent = Math.max(this.lastEvent, exchanged.last);
    this.emit("events", news);
  }

  /** Undefined once the outage is final. */
  private async sendUntilAnswered(batch: number, calls: readonly Waiting[]): Promise<Exchanged | undefined> {
    const list = calls.map(({ json }) => json).join();
    for (let retryMs = firstRetryMs; !this.outage?.isFinal; retryMs = Math.min(retryMs * 2, linkBeatMs)) {
      const body = `{"session":"${this.session}","batch":${batch},"after":${this.lastEvent},"calls":[${list}]}`;
      try {
        return await this.line.post<Exchanged>("/link/exchange", body);
      } catch (error) {
        const isFinal = error instanceof TurnedDown && finalStatuses.includes(error.status);
        // One lost connection, such as an idle one that the room has just closed, is no outage.
        const isSilent = error instanceof Unreachable && error.isSilent;
        if (isFinal || isSilent || retryMs > firstRetryMs) this.setOutage({ message: wordsFor(error), isFinal });
        await sleep(retryMs);
      }
    }
    return undefined;
  }

  private setOutage(found: Outage | undefined): void {
    const before = this.outage;
    const outage = found && { ...found, isFinal: found.isFinal || this.isLeaving };
    if (before?.isFinal || isDeepStrictEqual(before, outage)) return;
    this.outage = outage;
    if (!before) this.line.hangUp();
    this.emit("changed");
    if (outage?.isFinal) for (const { reject } of this.waiting.splice(0)) reject(new Moot(outage.message));
  }
}

function wordsFor(error: unknown): string {
  return error instanceof TurnedDown && error.status === 401
    ? "This machine's ticket was revoked. Run down, then join with a new invite."
    : failureOf(error).message;
}
