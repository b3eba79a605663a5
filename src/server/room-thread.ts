import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Room, RuleName } from "../room/rules.js";
import type { RoomEvent } from "../room/types.js";
import type { RoomAnswer, RoomCall, RoomFiles } from "../room/worker.js";
import { builtFile } from "../shared/build.js";
import { errorOf } from "../shared/refusal.js";

type Listener = (events: readonly RoomEvent[]) => void;

/** The main thread's end of the room. */
export class RoomThread {
  readonly room: Room;
  private readonly worker: Worker;
  private readonly waiting: { resolve(result: unknown): void; reject(error: Error): void }[] = [];
  private readonly listeners = new Set<Listener>();
  private isClosed = false;
  private failure: Error | undefined;

  constructor(folder: string) {
    const workerData: RoomFiles = { database: join(folder, "room.db"), lock: join(folder, "server.lock") };
    this.worker = new Worker(builtFile("room.cjs"), { workerData, resourceLimits: { maxYoungGenerationSizeMb: 2 } });
    this.worker.on("message", (answer: RoomAnswer) => this.onAnswer(answer));
    this.worker.on("error", (error) => {
      this.failure = error;
      for (const { reject } of this.waiting.splice(0)) reject(error);
    });
    const listen = (listener: Listener): (() => void) => {
      this.listeners.add(listener);
      return () => this.listeners.delete(listener);
    };
    this.room = new Proxy({} as Room, {
      get: (_, name: RuleName | "listen") =>
        name === "listen" ? listen : (input: unknown) => this.call({ name, input }),
    });
  }

  /** Resolves to false if another server has the room. */
  async start(): Promise<boolean> {
    return (await this.call({ name: "start" })) === true;
  }

  async close(): Promise<void> {
    this.listeners.clear();
    const closed = this.call({ name: "close" });
    this.isClosed = true;
    await closed;
  }

  private call(call: RoomCall): Promise<unknown> {
    // The process is about to end, and a view or a waker that asks now has nobody left to tell.
    if (this.isClosed) return new Promise(() => {});
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      this.worker.postMessage(call);
      this.waiting.push({ resolve, reject });
    });
  }

  private onAnswer(answer: RoomAnswer): void {
    const { resolve, reject } = this.waiting.shift()!;
    if ("failure" in answer) return reject(errorOf(answer.failure));
    resolve(answer.result);
    if (answer.events.length > 0) for (const listener of this.listeners) listener(answer.events);
  }
}
