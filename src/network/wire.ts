// What the routes answer, beyond the commands' own results. Types only, so the page can share them.
import type { PaneState } from "../../providers/verdict.js";
import type { Role } from "../shared/network/roles.js";

export type { FedEvent as StreamEvent } from "../room/guests/feed.js";

export interface Me {
  readonly room: string;
  readonly name: string;
  /** Null for a pane's ticket. */
  readonly role: Role | null;
  readonly commands: readonly string[];
  readonly lastEvent: number;
}

/** What a message's `attachments` hold here. */
export interface WireAttachment {
  readonly name: string;
  readonly bytes: number;
  readonly url: string;
}

export interface PaneEntry {
  readonly name: string;
  readonly provider: string | null;
  readonly state: PaneState;
  readonly isShared: boolean;
}

export interface Span {
  readonly text: string;
  /** An index into the 256 colours, or `#rrggbb`. */
  readonly fg?: number | string;
  readonly bg?: number | string;
  readonly bold?: true;
  readonly dim?: true;
  readonly italic?: true;
  readonly underline?: true;
  readonly inverse?: true;
  /** It is one character that takes two cells. A browser's fonts give it some other width. */
  readonly wide?: true;
}

export interface ScreenFrame {
  readonly cols: number;
  readonly rows: number;
  readonly cursor: { readonly x: number; readonly y: number } | null;
  readonly lines: readonly (readonly Span[])[];
}

export interface RoomEntry {
  readonly room: string;
  readonly isCurrent: boolean;
  readonly unread: number;
  readonly mentions: number;
}
