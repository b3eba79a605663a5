import { damageIn } from "./database.js";
import { fact, setFact } from "./facts.js";
import type { Store } from "./store.js";

export const storageRules = { fact, setFact, damage: (store: Store) => damageIn(store.db) };
