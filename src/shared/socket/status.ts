import type { PaneState } from "../../../providers/verdict.js";
import type { Stick } from "../../room/types.js";

/** What became of a pane of the room's last server. `text` follows its name in a sentence. */
export interface Restored {
  readonly name: string;
  readonly outcome: "resumed" | "new" | "waiting";
  readonly text: string;
}

/** The answer to `up`. */
export interface Launched {
  readonly room: string;
  readonly started: readonly string[];
  /** The number of the run that it began. */
  readonly run?: number;
  readonly restored?: readonly Restored[] | undefined;
  readonly problem?: string | undefined;
}

export interface RoomStatus {
  readonly room: string;
  readonly pid: number;
  readonly version: string;
  readonly mcpUrl: string;
  /** Attached terminals. */
  readonly clients: number;
  readonly panes: readonly {
    readonly name: string;
    readonly provider: string | null;
    readonly pid: number | null;
    readonly state: PaneState;
    /** What the state was judged from. */
    readonly evidence: string | null;
    readonly exitCode: number | null;
  }[];
  readonly sticks: readonly Stick[];
  /** Why the room cannot save, while it cannot. */
  readonly fault: string | null;
  /** On a machine that has joined another's room: where that is, who we are there, and why the link is down. */
  readonly joined?: { readonly url: string; readonly name: string; readonly problem: string | null } | undefined;
}
