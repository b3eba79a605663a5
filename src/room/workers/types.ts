export interface Grant {
  readonly member: string;
  /** Each provider with the models that may be asked for, the default first. With none, it runs on its usual one. */
  readonly providers: Readonly<Record<string, readonly string[]>>;
  readonly repository: string;
  /** How many workers may have a pane at one time, and how many may be started in all. */
  readonly atOnce: number;
  readonly total: number;
  readonly used: number;
  readonly expiresAt: string;
  readonly isExpired: boolean;
}

/** What a joined machine lets the room start there. */
export type Offer = Pick<Grant, "providers" | "repository" | "atOnce">;

/** `silent`: it ended its turn with no report. `dead`: it ended before it was done. `removed`: its tree is gone. */
export type WorkerState = "starting" | "working" | "blocked" | "silent" | "done" | "dead" | "stopped" | "removed";

/** All that the machine which runs a worker is told. Only `base` is the coordinator's own text. */
export interface WorkerOrder {
  readonly member: number;
  readonly name: string;
  readonly provider: string;
  readonly model: string | null;
  readonly repository: string;
  readonly base: string;
}

export interface WorkerTree {
  readonly name: string;
  readonly path: string;
  readonly branch: string;
  /** The id of the commit that it began at. */
  readonly base: string;
}

export interface Worker {
  readonly member: number;
  readonly name: string;
  readonly coordinator: string;
  readonly provider: string;
  readonly model: string | null;
  readonly assignment: string;
  readonly criteria: readonly string[];
  readonly state: WorkerState;
  readonly tree: WorkerTree | null;
  /** Its last one. */
  readonly report: string | null;
  readonly startedAt: string;
}

export type WorkerEvent =
  | { readonly type: "order" }
  | { readonly type: "grant"; readonly change: "given" | "revoked" }
  | { readonly type: "worker"; readonly change: WorkerState | "started"; readonly coordinator: string };
