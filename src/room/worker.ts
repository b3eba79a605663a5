// The room's thread. SQLite is synchronous, and here neither an fsync nor a search holds up a key.
import { parentPort, workerData } from "node:worker_threads";
import { type Failure, failureOf } from "../shared/refusal.js";
import { Clerk, type RuleCall } from "./clerk.js";
import { type Connection, databaseIn, lockRoom } from "./database.js";
import type { Fault } from "./faults.js";
import type { RoomEvent } from "./types.js";

/** `start` answers whether this server is the room's one server. Every call gets one answer, in order. */
export type RoomCall = RuleCall | { readonly name: "start" | "mend" | "close" };

export type RoomAnswer = ({ readonly result: unknown } | { readonly failure: Failure }) & {
  readonly events: RoomEvent[];
  readonly fault: Fault | undefined;
  /** For the log, which the main thread writes. */
  readonly bugs: string[];
};

const folder = workerData as string;
const bugs: string[] = [];
const noteBug = (error: unknown): void => void bugs.push((error instanceof Error && error.stack) || String(error));
let lock: Connection | undefined;
let clerk: Clerk | undefined;

function resultOf(call: RoomCall): unknown {
  switch (call.name) {
    case "start":
      lock = lockRoom(folder);
      if (lock) clerk = new Clerk(databaseIn(folder), noteBug);
      return lock !== undefined;
    case "mend":
      return clerk!.mend();
    case "close":
      return clerk!.close();
    default:
      return clerk!.run(call);
  }
}

function outcomeOf(call: RoomCall): { result: unknown } | { failure: Failure } {
  try {
    return { result: resultOf(call) };
  } catch (error) {
    const failure = failureOf(error);
    if (failure.kind === "bug") noteBug(error);
    return { failure };
  }
}

parentPort!.on("message", (call: RoomCall) => {
  const outcome = outcomeOf(call);
  const news = { events: clerk?.takeEvents() ?? [], fault: clerk?.fault, bugs: bugs.splice(0) };
  parentPort!.postMessage({ ...outcome, ...news } satisfies RoomAnswer);
});
