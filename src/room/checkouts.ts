import { localMachine, machineNameOf } from "../shared/places.js";
import type { Store } from "./storage/store.js";

/** Its id. One that is new gets it here. */
export function checkoutAt(store: Store, path: string): number {
  const host = machineNameOf(path);
  store.run("INSERT OR IGNORE INTO checkouts (host, path) VALUES (?, ?)", host, path);
  return store.value<number>("SELECT id FROM checkouts WHERE host = ? AND path = ?", host, path)!;
}

export function checkoutPath(store: Store, checkout: number): string {
  return store.value<string>("SELECT path FROM checkouts WHERE id = ?", checkout)!;
}

export function checkoutsWithAgents(store: Store, host = localMachine): string[] {
  const sql = `SELECT DISTINCT path FROM members JOIN checkouts c ON c.id = checkout
    WHERE kind IN ('agent', 'outside') AND presence != 'left' AND host = ?`;
  return store.column<string>(sql, host);
}
