// A joined machine's end of the link. Calls go out in order, and a batch is sent again until it is answered.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Exchanged } from "../room/machines/exchange.js";
import type { CallKey } from "../room/storage/idempotency.js";
import type { RoomEvent } from "../room/types.js";
import { linkBeatMs, linkCallsMax, requestBytesMax } from "../shared/limits.js";
import { errorOf, failureOf, Refusal } from "../shared/refusal.js";
import { version } from "../shared/version.js";
import { Line, TurnedDown, Unreachable } from "./line.js";
import type { Membership } from "./membership.js";

export interface Outage {
  readonly message: string;
  /** The ticket is revoked or in other hands, so no retry will help. */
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
  private readonly line: Line;
  private readonly session = randomUUID();
  private waiting: Waiting[] = [];
  private batch = 0;
  private lastEvent = 0;
  private isSending = false;
  private isClosed = false;

  constructor(membership: Membership) {
    super();
    this.line = new Line(membership);
    // Each command that waits for the link listens.
    this.setMaxListeners(0);
  }

  /** Resolves to the machine's person. */
  async open(checkout: string): Promise<unknown> {
    const opened = await this.post<{ person: unknown; last: number }>("open", { checkout, version });
    this.lastEvent = opened.last;
    void this.follow();
    return opened.person;
  }

  call(name: string, input: unknown, key?: CallKey): Promise<unknown> {
    const json = JSON.stringify({ name, input, key });
    // A file comes back as the answer.
    const bytes = Buffer.byteLength(json) + (name === "attachment" ? batchBytesMax : 0);
    if (bytes > requestBytesMax - batchBytesMax)
      return Promise.reject(new Refusal("That is too large to send to the room. Send less."));
    return new Promise((resolve, reject) => {
      this.waiting.push({ json, bytes, resolve, reject });
      void this.send();
    });
  }

  /** Resolves once the link is up, in the order of asking. */
  whenUp(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (this.outage && !this.outage.isFinal && !signal.aborted) return;
        this.off("changed", check);
        signal.removeEventListener("abort", check);
        if (this.outage) reject(new Refusal(this.outage.message));
        else resolve();
      };
      this.on("changed", check);
      signal.addEventListener("abort", check);
      check();
    });
  }

  /** The first outage that counts, or undefined if the answer settles before there is one. */
  outageBefore(answer: unknown, counts: (outage: Outage) => boolean = () => true): Promise<Outage | undefined> {
    return new Promise((resolve) => {
      const finish = (outage?: Outage): void => {
        this.off("changed", check);
        resolve(outage);
      };
      const check = (): void => {
        if (this.outage && counts(this.outage)) finish(this.outage);
      };
      this.on("changed", check);
      void Promise.allSettled([answer]).then(() => finish());
      check();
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

  async close(): Promise<void> {
    this.isClosed = true;
    if (!this.outage) await this.post("close", {}, AbortSignal.timeout(linkBeatMs)).catch(console.warn);
    this.line.hangUp();
  }

  private post<Result>(route: string, body: object, signal?: AbortSignal, isPatient?: boolean): Promise<Result> {
    return this.line.post(`/link/${route}`, JSON.stringify({ session: this.session, ...body }), signal, isPatient);
  }

  /** With no calls, the room holds the request until it has events, or a sign of life is due. */
  private async follow(): Promise<void> {
    for (;;) this.take(await this.exchange(0, []));
  }

  private async send(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    // Calls that are made together go together.
    await Promise.resolve();
    while (this.waiting.length > 0) {
      let bytes = 0;
      const fits = (call: Waiting, at: number): boolean => {
        bytes += call.bytes;
        return at === 0 || bytes <= batchBytesMax;
      };
      const calls = this.waiting.splice(0, this.waiting.slice(0, linkCallsMax).filter(fits).length);
      const exchanged = await this.exchange(++this.batch, calls);
      for (const [at, { resolve, reject }] of calls.entries()) {
        const answer = exchanged.answers[at] ?? {};
        if ("failure" in answer) reject(errorOf(answer.failure));
        else resolve(answer.result);
      }
      this.take(exchanged);
    }
    this.isSending = false;
  }

  /** Never settles once the link is over for good: a waker or a view that waits for it has nothing left to do. */
  private async exchange(batch: number, calls: readonly Waiting[]): Promise<Exchanged> {
    const list = calls.map(({ json }) => json).join();
    for (let retryMs = firstRetryMs; !this.isClosed && !this.outage?.isFinal; ) {
      const body = `{"session":"${this.session}","batch":${batch},"after":${this.lastEvent},"calls":[${list}]}`;
      try {
        const exchanged = await this.line.post<Exchanged>("/link/exchange", body);
        if (calls.length > 0 || !this.isSending) this.setOutage(undefined);
        return exchanged;
      } catch (error) {
        const isFinal = error instanceof TurnedDown && finalStatuses.includes(error.status);
        // One lost connection, such as an idle one that the room has just closed, is no outage.
        const isSilent = error instanceof Unreachable && error.isSilent;
        if (isFinal || isSilent || retryMs > firstRetryMs) this.setOutage({ message: wordsFor(error), isFinal });
        await sleep(retryMs);
        retryMs = Math.min(retryMs * 2, linkBeatMs);
      }
    }
    return new Promise(() => {});
  }

  private setOutage(outage: Outage | undefined): void {
    const before = this.outage;
    if (before?.isFinal || this.isClosed || before?.message === outage?.message) return;
    this.outage = outage;
    if (!before) this.line.hangUp();
    this.emit("changed");
  }

  /** Answers to calls bring events too, so some come twice. */
  private take({ events, last }: Exchanged): void {
    const news = events.filter(({ id }) => id > this.lastEvent);
    this.lastEvent = Math.max(this.lastEvent, last);
    if (news.length > 0) this.emit("events", news);
  }
}

export function wordsFor(error: unknown): string {
  return error instanceof TurnedDown && error.status === 401
    ? "This machine's ticket was revoked. Run down, then join with a new invite."
    : failureOf(error).message;
}
