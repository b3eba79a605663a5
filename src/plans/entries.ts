// What is stored of a run: its setup, and the entries of its blackboard, which are only ever appended.
import type { SavedAgent } from "../recovery/saved-room.js";
import type { FileChange } from "../room/types.js";
import type { Plan } from "./plan.js";
import type { TestResults } from "./testing/results.js";

/** Somewhere that a run works. */
export interface Place {
  readonly cwd: string;
  readonly checkout: string;
  /** Null where the run works in place. */
  readonly worktree: string | null;
  /** The one agent that it is for, in a race. */
  readonly agent: string | null;
}

/** All that is settled when a run starts. */
export interface Setup {
  readonly id: number;
  readonly plan: Plan;
  readonly task: string;
  /** Null if none was given or found. Then each test step looks again, since an agent may write the first tests. */
  readonly test: string | null;
  readonly places: readonly Place[];
  /** Each goes by the roles and names that the plan may call it. `pane` is null for one that was running already. */
  readonly agents: readonly { name: string; goesBy: readonly string[]; pane: SavedAgent | null }[];
  readonly scratch: string;
  readonly timeoutMs: number;
  readonly isInteractive: boolean;
  /** It was started with a terminal, so its window stays until someone closes it. */
  readonly isAttended: boolean;
}

export interface Lane {
  /** The number of the fan-out's step. */
  readonly of: number;
  readonly first: string;
  readonly agent: string | null;
}

export interface Wait {
  readonly kind: "limit" | "operator" | "other";
  readonly text: string;
}

/** A place's files, against those that the run found there. */
export interface Changes {
  readonly place: Place;
  readonly base: string;
  readonly snapshot: string;
  /** The first of `count`. */
  readonly files: readonly FileChange[];
  readonly count: number;
  readonly alteredTests: readonly FileChange[];
}

export interface LaneResult extends Lane {
  readonly isSuccess: boolean;
}

export interface Result {
  readonly outcome: "success" | "failure" | "skipped";
  /** One line. */
  readonly summary: string;
  /** What later steps are told. */
  readonly output: string;
  readonly tests?: TestResults | undefined;
  readonly alteredTests?: readonly FileChange[] | undefined;
  /** What a review approved. */
  readonly snapshot?: string;
  readonly lanes?: readonly LaneResult[];
  readonly picked?: string;
}

export interface Given {
  readonly input: string;
  readonly checkout: string;
  readonly agent?: string;
  readonly snapshot?: string | undefined;
  /** The agent, or the room itself for a command. */
  readonly member: number;
  readonly message: number | null;
  readonly turn: number | null;
}

export interface Asking {
  readonly text: string;
  readonly choices: readonly string[];
  /** For a pick: what each choice has changed. */
  readonly changes?: readonly Changes[];
}

export interface Ending {
  readonly state: "succeeded" | "failed" | "timed out" | "cancelled" | "stopped";
  readonly reason: string;
}

export type Entry =
  | { readonly type: "resumed" | "ready" }
  | { readonly type: "note"; readonly text: string }
  | { readonly type: "prepared"; readonly checkout: string; readonly snapshot: string | null }
  | { readonly type: "waiting"; readonly step: number | null; readonly wait: Wait | null }
  | { readonly type: "began"; readonly step: number; readonly name: string; readonly lane: Lane | null }
  | { readonly type: "asked"; readonly step: number; readonly asking: Asking }
  | { readonly type: "answered"; readonly step: number; readonly choice: string; readonly text?: string | undefined }
  | { readonly type: "given"; readonly step: number; readonly given: Given }
  | { readonly type: "reminded"; readonly step: number }
  | { readonly type: "reported"; readonly step: number; readonly summary: string; readonly failed: boolean }
  | { readonly type: "ended"; readonly step: number; readonly result: Result; readonly turns?: readonly number[] }
  | ({ readonly type: "finished"; readonly changes: readonly Changes[] } & Ending);

export type Recorded = Entry & { readonly at: number };
