// Single values that a room keeps across restarts, such as its port.
import type { Store } from "./store.js";

export function fact(store: Store, name: string): string | undefined {
  return store.value<string>("SELECT value FROM facts WHERE name = ?", name);
}

export function setFact(store: Store, { name, value }: { name: string; value: string }): void {
  store.run("INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?)", name, value);
}
