// The room's one seam. Each rule is a synchronous transaction that takes and returns plain data.
// Each folder's rules.ts lists those that the rest of the program may call.

import { conversationRules } from "./conversation/rules.js";
import { guestRules } from "./guests/rules.js";
import { machineRules } from "./machines/exchange.js";
import { mailRules } from "./mail/rules.js";
import { memberRules } from "./members/rules.js";
import { memoryRules } from "./memory/rules.js";
import { runRules } from "./runs.js";
import { stickRules } from "./stick/rules.js";
import { storageRules } from "./storage/rules.js";
import type { Store } from "./storage/store.js";
import type { RoomEvent } from "./types.js";
import { workRules } from "./work/rules.js";
import { workerRules } from "./workers/rules.js";
import { worktreeRules } from "./worktrees/rules.js";

export const rules = {
  ...storageRules,
  ...memberRules,
  ...conversationRules,
  ...mailRules,
  ...stickRules,
  ...worktreeRules,
  ...workRules,
  ...memoryRules,
  ...workerRules,
  ...guestRules,
  ...runRules,
  ...machineRules,
};

export type RuleName = keyof typeof rules;

type Remote<Rule> = Rule extends (store: Store, ...input: infer Input) => infer Result
  ? (...input: Input) => Promise<Result>
  : never;

/** The room as the rest of the program sees it. Calls take effect in the order they are made. */
export type Room = { readonly [Name in RuleName]: Remote<(typeof rules)[Name]> } & {
  /** Listeners hear of events after their commit. Returns the way to stop listening. */
  listen(listener: (events: readonly RoomEvent[]) => void): () => void;
};
