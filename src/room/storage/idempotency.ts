// A call with a key takes effect once. The key is stored in the transaction of the effect, so no crash parts them.

import { dayMs } from "../../shared/durations.js";
import { idempotencyDaysMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { quoted } from "../../shared/text.js";
import type { Store } from "./store.js";

export interface CallKey {
  /** Each member has keys of its own. */
  readonly member: number;
  readonly key: string;
  /** Tells apart the rules that one command calls. */
  readonly step: string;
  /** Stands for the command and its input. */
  readonly fingerprint: string;
}

/** A rule that only reads, or that refuses, leaves no key and runs again. */
export function once(store: Store, { member, key, step, fingerprint }: CallKey, rule: () => unknown): unknown {
  const expiredAt = store.now - idempotencyDaysMax * dayMs;
  const earlier = store.all<{ step: string; fingerprint: string; result: string | null }>(
    "SELECT step, fingerprint, result FROM keyed_calls WHERE member = ? AND key = ? AND at >= ?",
    ...[member, key, expiredAt],
  );
  if (earlier.some((call) => call.fingerprint !== fingerprint)) {
    throw new Refusal(`The key ${quoted(key)} was used for a different call. Give each call its own.`, true);
  }
  const done = earlier.find((call) => call.step === step);
  if (done) return done.result === null ? undefined : JSON.parse(done.result);

  const before = store.changes;
  const result = rule();
  if (store.changes === before) return result;
  store.run("DELETE FROM keyed_calls WHERE at < ?", expiredAt);
  store.run(
    "INSERT INTO keyed_calls (member, key, step, fingerprint, at, result) VALUES (?, ?, ?, ?, ?, ?)",
    ...[member, key, step, fingerprint, store.now, JSON.stringify(result) ?? null],
  );
  return result;
}
