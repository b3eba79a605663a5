import { damage, fact, setFact } from "./facts.js";

export const storageRules = { damage, fact, setFact };
