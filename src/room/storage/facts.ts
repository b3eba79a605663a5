// Single values that a room keeps across restarts, such as its port.
import type { Store } from "./store.js";

export function fact(store: Store, name: string): string | undefined {
  return store.get<{ value: string }>("SELECT value FROM facts WHERE name = ?", name)?.value;
}

export function setFact(store: Store, { name, value }: { name: string; value: string }): void {
  store.run("INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?)", name, value);
}

/** What SQLite's own check finds wrong with the file, if anything. */
export function damage(store: Store): string | null {
  const { finding } = store.get<{ finding: string }>("SELECT quick_check AS finding FROM pragma_quick_check LIMIT 1")!;
  return finding === "ok" ? null : finding;
}
