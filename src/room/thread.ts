// The room's thread. SQLite is synchronous, and here neither an fsync nor a search holds up a key.

import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { type Failure, failureOf } from "../shared/refusal.js";
import { rules } from "./rules.js";
import { Clerk, type Outcome, type RuleCall } from "./storage/clerk.js";
import { type Connection, databaseIn, lockRoom } from "./storage/database.js";
import type { Fault } from "./storage/faults.js";
import type { RoomEvent } from "./types.js";

/** `start` answers whether this server is the room's one server. Every call gets one answer, in order. */
export type RoomCall = RuleCall | { readonly name: "start" | "mend" | "close" };

export type RoomAnswer = ({ readonly result: unknown } | { readonly failure: Failure }) & {
  readonly events: RoomEvent[];
  readonly fault: Fault | undefined;
  /** For the log, which the main thread writes. */
  readonly bugs: string[];
};

export interface RoomWork {
  readonly folder: string;
  /** In shared memory: how many calls have begun whose answer the main thread has not had yet. */
  readonly begun: Int32Array;
}

/** The first of them waits for the last. */
const callsPerCommitMax = 64;

const { folder, begun } = workerData as RoomWork;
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

function runAlone(call: RoomCall): Outcome {
  try {
    return { result: resultOf(call), events: clerk?.takeEvents() ?? [] };
  } catch (error) {
    return { error, events: clerk?.takeEvents() ?? [] };
  }
}

function answer(outcome: Outcome): void {
  const told = "error" in outcome ? { failure: failureOf(outcome.error) } : { result: outcome.result };
  if ("error" in outcome && told.failure?.kind === "bug") noteBug(outcome.error);
  const news = { events: outcome.events, fault: clerk?.fault, bugs: bugs.splice(0) };
  parentPort!.postMessage({ ...told, ...news } satisfies RoomAnswer);
}

const isRule = (call: RoomCall): call is RuleCall => Object.hasOwn(rules, call.name);

/** Calls that queued up during the last commit share the next, so a busy room pays for few fsyncs. */
parentPort!.on("message", (first: RoomCall) => {
  const calls = [first];
  while (calls.length < callsPerCommitMax && isRule(calls.at(-1)!)) {
    const next = receiveMessageOnPort(parentPort!);
    if (!next) break;
    calls.push(next.message);
  }
  Atomics.add(begun, 0, calls.length);
  const outcomes = calls.length > 1 && calls.every(isRule) ? clerk?.runTogether(calls) : undefined;
  for (const [index, call] of calls.entries()) answer(outcomes?.[index] ?? runAlone(call));
});
