// The room's one seam. Each rule is a synchronous transaction that takes and returns plain data.

import { countWake, outlook, pause, progress, resume, wakesSince } from "./brake.js";
import { claim } from "./claims.js";
import { conversationRules } from "./conversation-rules.js";
import { damage, fact, setFact } from "./facts.js";
import { guestRules } from "./guest-rules.js";
import { history } from "./history.js";
import { machineRules } from "./machines/exchange.js";
import { memberNamed, members } from "./members.js";
import { memoryRules } from "./memory-rules.js";
import { messageWithId, remind } from "./messages.js";
import { exit, join, leave, open, rename, vacate } from "./presence.js";
import { ack, confirm, fail, handOver, hold, offerAgain, retry, takeBack, wakeCalledOff } from "./receipts.js";
import { closeReviews, review, reviews } from "./reviews.js";
import { runRules } from "./runs.js";
import { postAnswer, say } from "./saying.js";
import { pass, sticks, take, takeAt, takeOver } from "./stick.js";
import type { Store } from "./store.js";
import { decline, holdings, lapse, passForIdle, passOn, rest, setStalled, tellDirtyFiles } from "./succession.js";
import { timeline } from "./timeline.js";
import { turnRules } from "./turns.js";
import type { RoomEvent } from "./types.js";
import { beginUndo, endUndo } from "./undoing.js";
import { workRules } from "./work-rules.js";
import { workerRules } from "./worker-rules.js";
import { addWorktree, beginMerge, checkMayMerge, endMerge, forgetWorktree, worktrees } from "./worktrees.js";

export const rules = {
  ...conversationRules,
  ...memoryRules,
  ...workRules,
  ...runRules,
  ...workerRules,
  ...guestRules,
  ...machineRules,
  ...{ ...turnRules, beginUndo, endUndo },
  ...{ open, vacate, join, rename, exit, leave, members, memberNamed, fact, setFact, damage },
  ...{ say, postAnswer, remind, history, messageWithId, timeline },
  ...{ hold, wakeCalledOff, fail, retry, handOver, confirm, offerAgain, takeBack, ack },
  ...{ worktrees, addWorktree, forgetWorktree, checkMayMerge, beginMerge, endMerge, review, reviews, closeReviews },
  ...{ outlook, countWake, progress, pause, resume, wakesSince },
  ...{ sticks, take, takeAt, takeOver, pass, claim },
  ...{ rest, decline, passOn, setStalled, holdings, lapse, passForIdle, tellDirtyFiles },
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
