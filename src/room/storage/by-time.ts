import type { Store } from "./store.js";

export function lastId(store: Store, table: "messages" | "events"): number {
  return store.value<number>(`SELECT max(id) FROM ${table}`) ?? 0;
}

/** The id of the last row before a time. Ids rise with time, so halving finds it with no index to keep. */
export function lastIdBefore(store: Store, table: "messages" | "events", time: number): number {
  let [low, high] = [0, lastId(store, table)];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const at = store.value<number>(`SELECT at FROM ${table} WHERE id >= ? ORDER BY id LIMIT 1`, middle)!;
    if (at < time) low = middle;
    else high = middle - 1;
  }
  return low;
}
