import { Worker } from "node:worker_threads";
import type { RuleName } from "../room/rules.js";
import type { Fault } from "../room/storage/faults.js";
import type { CallKey } from "../room/storage/idempotency.js";
import type { RoomAnswer, RoomCall, RoomWork } from "../room/thread.js";
import { builtFile } from "../shared/build.js";
import { minuteMs } from "../shared/durations.js";
import { errorOf, failureOf, Refusal } from "../shared/refusal.js";
import { RoomEnd } from "../shared/room-end.js";

interface Waiting {
  readonly call: RoomCall;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** No system tells when a disk has space again, so during a fault, and only then, we ask. */
const mendingMs = 2000;
const quietAfterDeathMs = minuteMs;

/** The room of this machine. If the thread dies, another takes its place. */
export class RoomThread extends RoomEnd {
  private thread: Worker | undefined;
  private begun: Int32Array = new Int32Array(1);
  private waiting: Waiting[] = [];
  private mendingTimer: NodeJS.Timeout | undefined;
  private isClosed = false;
  private diedAt = 0;

  constructor(private readonly folder: string) {
    super();
  }

  async start(): Promise<boolean> {
    this.begun = new Int32Array(new SharedArrayBuffer(4));
    const thread = new Worker(builtFile("room.cjs"), {
      workerData: { folder: this.folder, begun: this.begun } satisfies RoomWork,
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    let death: unknown = "it exited";
    this.thread = thread
      .on("message", (answer: RoomAnswer) => this.thread === thread && this.onAnswer(answer))
      .on("error", (error) => {
        death = error;
      })
      .on("exit", () => this.thread === thread && this.onDeath(death));
    return (await this.call({ name: "start" })) === true;
  }

  async close(): Promise<void> {
    this.eventListeners.clear();
    const closed = this.call({ name: "close" });
    this.isClosed = true;
    await closed;
  }

  protected callRule(name: RuleName, input: unknown, key: CallKey | undefined): Promise<unknown> {
    return this.call({ name, input, key });
  }

  private call(call: RoomCall): Promise<unknown> {
    // The process is about to end, and a view or a waker that asks now has nobody left to tell.
    if (this.isClosed) return new Promise(() => {});
    return new Promise((resolve, reject) => this.send({ call, resolve, reject }));
  }

  private send(waiting: Waiting): void {
    // A start that fails refuses the calls behind it.
    if (!this.thread) this.start().catch(() => {});
    this.thread!.postMessage(waiting.call);
    this.waiting.push(waiting);
  }

  private onAnswer(answer: RoomAnswer): void {
    const { call, resolve, reject } = this.waiting.shift()!;
    Atomics.sub(this.begun, 0, 1);
    for (const bug of answer.bugs) console.error(bug);
    if ("failure" in answer) reject(errorOf(answer.failure));
    else resolve(answer.result);
    if (call.name === "start" && "failure" in answer) return this.giveUp(errorOf(answer.failure));
    if (call.name === "start" && "result" in answer && !answer.result) {
      return this.giveUp(new Refusal("Another process has taken this room's database. End it, or run down."));
    }
    this.follow(answer.fault);
    this.announce(answer.events);
  }

  private follow(fault: Fault | undefined): void {
    const isNews = fault?.cause !== this.fault?.cause;
    this.fault = fault;
    clearTimeout(this.mendingTimer);
    if (fault) this.mendingTimer = setTimeout(() => this.call({ name: "mend" }).catch(console.error), mendingMs);
    if (isNews) this.emit("fault", fault);
  }

  private giveUp(error: Error): void {
    void this.thread?.terminate();
    this.thread = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(error);
  }

  /** The waiting calls that had not begun go to the next thread. */
  private onDeath(cause: unknown): void {
    console.error(cause instanceof Error ? cause : `The room's thread died: ${cause}`);
    const error = new Error(`The room's thread died (${failureOf(cause).message}). Check whether the call took effect`);
    if (this.waiting[0]?.call.name === "start") return this.giveUp(error);
    this.thread = undefined;
    for (const { reject } of this.waiting.splice(0, Math.max(1, this.begun[0]!))) reject(error);
    for (const waiting of this.waiting.splice(0)) this.send(waiting);
    // Its last events may be lost, and this one makes everyone look again. Not often: looking may be what kills it.
    if (Date.now() - this.diedAt > quietAfterDeathMs) {
      this.room.warn("the room's thread died and was started again. See: agentmux logs").catch(console.error);
    }
    this.diedAt = Date.now();
  }
}
