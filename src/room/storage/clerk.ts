// Runs the room's calls. While the storage fails, reading goes on and changes are refused, until it works again.

import { statSync } from "node:fs";
import { unsavedReportsMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { clockTime } from "../../shared/text.js";
import { type RuleName, rules } from "../rules.js";
import type { RoomEvent } from "../types.js";
import { connectReadOnly, damageIn, formatOf } from "./database.js";
import { type Fault, faultOf, gone } from "./faults.js";
import { type CallKey, once } from "./idempotency.js";
import { seal } from "./seal.js";
import { Store } from "./store.js";

export interface RuleCall {
  readonly name: RuleName;
  readonly input?: unknown;
  readonly key?: CallKey | undefined;
}

export type Outcome = ({ readonly result: unknown } | { readonly error: unknown }) & { readonly events: RoomEvent[] };

/** The rules that record what has happened already, and so cannot be refused. During a fault they wait in memory. */
const reports: readonly RuleName[] = [
  ...(["exit", "leave", "setStalled", "setOffline", "rest", "progress", "warn", "remind", "postAnswer"] as const),
  ...(["hold", "countWake", "wakeCalledOff", "fail", "confirm", "offerAgain", "takeBack", "setCause"] as const),
];

/** A fault is over when this much can be written. With less, the next message would bring it back. */
const headroomBytes = 256 << 10;

export class Clerk {
  fault: Fault | undefined;
  private readonly store: Store;
  private readonly inode: number | undefined;
  private readonly unsaved: (RuleCall & { readonly at: number })[] = [];
  private events: RoomEvent[] = [];
  private faultAt = 0;
  /** The file's time of change when it was last found damaged. */
  private damagedAt: number | undefined;

  constructor(
    private readonly path: string,
    private readonly onBug: (error: unknown) => void,
  ) {
    this.store = new Store(path);
    this.inode = this.file?.ino;
  }

  run(call: RuleCall): unknown {
    this.mend();
    // SQLite would go on writing to a file that has no name.
    if (!this.fault && this.file?.ino !== this.inode) this.enter(gone(this.path));
    const wasHealthy = !this.fault;
    try {
      return this.transact(call, Date.now());
    } catch (error) {
      const fault = faultOf(error, this.path);
      if (!fault) throw error;
      if (wasHealthy || fault.cause === "database damaged") this.enter(fault);
    }
    return this.runDuringFault(call);
  }

  /**
   * Runs calls that came together under one commit, each still whole or not at all. Undefined if the storage is in
   * trouble: then none has taken effect, and each must be run alone.
   */
  runTogether(calls: readonly RuleCall[]): Outcome[] | undefined {
    if (this.fault || this.file?.ino !== this.inode) return undefined;
    const outcomeOf = (call: RuleCall): Outcome => {
      try {
        return { result: this.transact(call, Date.now()), events: this.takeEvents() };
      } catch (error) {
        if (faultOf(error, this.path) || !this.store.db.inTransaction) throw error;
        return { error, events: [] };
      }
    };
    try {
      return this.store.transact(Date.now(), () => calls.map(outcomeOf)).result;
    } catch (error) {
      // Each call would wait for the lock again.
      const fault = faultOf(error, this.path);
      if (fault?.cause === "database locked") this.enter(fault);
      return undefined;
    }
  }

  /** What has been committed since this was last called. */
  takeEvents(): RoomEvent[] {
    return this.events.splice(0);
  }

  /** Ends the fault if its cause is gone. */
  mend(): void {
    const { fault, store } = this;
    if (!fault) return;
    try {
      if (this.file?.ino !== this.inode || (fault.cause === "database damaged" && this.isStillDamaged())) return;
      store.setReadOnly(false);
      store.tryWriting(headroomBytes);
      while (this.unsaved.length > 0) this.saveReport();
      const text = `saving again. It had stopped at ${clockTime(this.faultAt)}: ${fault.cause}`;
      this.transact({ name: "warn", input: text }, Date.now());
      this.fault = undefined;
    } catch (error) {
      const next = faultOf(error, this.path);
      if (!next) this.onBug(error);
      this.enter(next ?? fault);
    }
  }

  close(): void {
    this.mend();
    // The last connection to close moves the log into the file, unless it is one that only reads.
    const last = this.fault?.cause === "database damaged" ? connectReadOnly(this.path) : undefined;
    try {
      if (last) formatOf(last);
    } catch {
      // Its header is damaged too. It has joined the log by now, which is all that it is for.
    }
    this.store.close();
    last?.close();
    if (!this.fault && this.file?.ino === this.inode) seal(this.path);
  }

  private get file(): { ino: number; mtimeMs: number } | undefined {
    return statSync(this.path, { throwIfNoEntry: false });
  }

  private transact({ name, input, key }: RuleCall, at: number): unknown {
    const { store } = this;
    const rule = (): unknown => (rules[name] as (store: Store, input: unknown) => unknown)(store, input);
    const { result, events } = store.transact(at, key ? () => once(store, key, rule) : rule);
    this.events = this.events.concat(events);
    return result;
  }

  private enter(fault: Fault): void {
    if (!this.fault) this.faultAt = Date.now();
    this.fault = fault;
    this.damagedAt = fault.cause === "database damaged" ? this.file?.mtimeMs : undefined;
    this.store.setReadOnly(true);
  }

  /** The call that met the fault may only have wanted to read. */
  private runDuringFault(call: RuleCall): unknown {
    try {
      return this.transact(call, Date.now());
    } catch (error) {
      if (!faultOf(error, this.path)) throw error;
    }
    if (!reports.includes(call.name) || call.key || this.unsaved.length >= unsavedReportsMax) {
      throw new Refusal(this.fault!.message);
    }
    this.unsaved.push({ ...call, at: Date.now() });
    // Of these only `rest` has an answer: who waits for the stick.
    return call.name === "rest" ? [] : undefined;
  }

  private saveReport(): void {
    try {
      this.transact(this.unsaved[0]!, this.unsaved[0]!.at);
    } catch (error) {
      if (faultOf(error, this.path)) throw error;
      this.onBug(error);
    }
    this.unsaved.shift();
  }

  /** The check reads the whole file, so it runs only when something has changed the file. */
  private isStillDamaged(): boolean {
    if (this.damagedAt === this.file?.mtimeMs) return true;
    this.damagedAt = this.file?.mtimeMs;
    this.store.db.pragma("shrink_memory");
    return damageIn(this.store.db) !== null;
  }
}
