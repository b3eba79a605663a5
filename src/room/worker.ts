// The room's thread. SQLite is synchronous, and here neither an fsync nor a search holds up a key.
import { parentPort, workerData } from "node:worker_threads";
import Database from "better-sqlite3";
import { type Failure, failureOf } from "../shared/refusal.js";
import { type RuleName, rules } from "./rules.js";
import { Store } from "./store.js";
import type { RoomEvent } from "./types.js";

export interface RoomFiles {
  readonly database: string;
  readonly lock: string;
}

/** `start` answers whether this server is the room's one server. Every call gets one answer, in order. */
export interface RoomCall {
  readonly name: RuleName | "start" | "close";
  readonly input?: unknown;
}

export type RoomAnswer = { readonly result: unknown; readonly events: RoomEvent[] } | { readonly failure: Failure };

const files = workerData as RoomFiles;
let lock: Database.Database | undefined;
let store: Store;

/** The kernel drops SQLite's file lock when a process dies, so it can never be stale. */
function takeLock(): boolean {
  lock = new Database(files.lock, { timeout: 0 });
  try {
    lock.exec("BEGIN EXCLUSIVE");
    return true;
  } catch (error) {
    if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return false;
    throw error;
  }
}

function answer({ name, input }: RoomCall): RoomAnswer {
  if (name === "start") {
    const isOurs = takeLock();
    if (isOurs) store = new Store(files.database);
    return { result: isOurs, events: [] };
  }
  if (name === "close") return { result: store.close(), events: [] };
  const rule = rules[name] as (store: Store, input: unknown) => unknown;
  return store.transact(Date.now(), () => rule(store, input));
}

parentPort!.on("message", (call: RoomCall) => {
  try {
    parentPort!.postMessage(answer(call));
  } catch (error) {
    parentPort!.postMessage({ failure: failureOf(error) });
  }
});
