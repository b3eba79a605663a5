export type TaskState = "proposed" | "todo" | "doing" | "review" | "done" | "cancelled";

export interface Task {
  readonly id: number;
  readonly board: string;
  readonly title: string;
  readonly details: string;
  readonly criteria: readonly string[];
  readonly state: TaskState;
  readonly owner: string | null;
  readonly creator: string;
  /** The tasks that it depends on, and those of them that are still open. */
  readonly needs: readonly number[];
  readonly blockedBy: readonly number[];
  /** The first message of its thread. */
  readonly thread: number | null;
  readonly result: string | null;
  /** Who voted which way. Null unless it began as a proposal. */
  readonly votes: { readonly up: readonly string[]; readonly down: readonly string[] } | null;
  readonly createdAt: string;
  readonly changedAt: string;
}

/** `words` is how it was asked for. */
export type Repeat = { readonly words: string } & (
  | { readonly everyMs: number }
  | { readonly cron: string; readonly zone?: string }
);

export interface Reminder {
  readonly id: number;
  readonly from: string;
  readonly to: string;
  readonly text: string;
  readonly dueAt: string;
  readonly repeat: Repeat | null;
}

export interface Capability {
  readonly name: string;
  readonly owner: string;
  readonly ownerId: number;
  readonly description: string;
  readonly schema: Readonly<Record<string, unknown>>;
  /** Its owner runs, and is not offline. */
  readonly isAvailable: boolean;
}

export interface Call {
  readonly id: number;
  readonly capability: string;
  readonly owner: string;
  readonly caller: string;
  readonly state: "pending" | "done" | "failed" | "timeout" | "exited";
  /** The owner's answer, or why there is none. */
  readonly result: string | null;
  readonly dueAt: string;
}

export interface Profile {
  readonly name: string;
  readonly presence: "here" | "offline" | "exited" | "left";
  readonly description: string | null;
  /** What it says that it works on, or else the task that it claimed last. */
  readonly task: string | null;
  readonly tags: readonly string[];
}

export interface DeliveryFigures {
  /** Including those that were acked. */
  readonly delivered: number;
  readonly acked: number;
  readonly waiting: number;
  readonly failed: number;
  readonly wakesInLastHour: number;
}

export type WorkEvent =
  | {
      readonly type: "task";
      readonly task: number;
      readonly change: TaskState | "added" | "assigned" | "released" | "edited" | "voted" | "unblocked";
    }
  | { readonly type: "reminder"; readonly reminder: number; readonly change: "set" | "fired" | "skipped" | "cancelled" }
  | { readonly type: "capability"; readonly capability: string; readonly change: "added" | "removed" }
  | { readonly type: "call"; readonly call: number; readonly change: Call["state"] }
  | { readonly type: "profile" | "offline" | "online" | "removed" };
