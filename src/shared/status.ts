import type { PaneState } from "../../providers/verdict.js";
import type { Stick } from "../room/types.js";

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
}
