// What the routes and commands answer with, as far as the page reads it.
import type { PaneState } from "../../../providers/verdict.js";
import type { Need as PaneNeed } from "../../agents/needs.js";
import type { WireAttachment } from "../../network/wire.js";
import type { Guest } from "../../room/guests/guests.js";
import type { MemberKind, Receipt, Message as StoredMessage } from "../../room/types.js";
import type { Profile } from "../../room/work/types.js";

export interface Message extends Omit<StoredMessage, "attachments"> {
  readonly attachments?: readonly WireAttachment[];
}

export interface RoomEvent {
  readonly id?: number;
  /** Besides the room's own: `panes` when a pane's state changed, and `connected` when the stream is back. */
  readonly type: string;
  readonly message?: number | null;
  readonly body?: Message;
  readonly receipt?: Receipt;
}

export interface Member extends Pick<Profile, "name" | "presence"> {
  readonly kind: MemberKind;
  readonly provider: string | null;
  readonly role: string | null;
  readonly state: PaneState | null;
  readonly stick: "holds" | "waits" | null;
  readonly description?: string;
  readonly task?: string;
  readonly tags?: readonly string[];
  /** Of one who came by an invite. */
  readonly guest?: Guest | undefined;
}

export interface Need extends Pick<PaneNeed, "kind" | "text"> {
  readonly pane: string;
  readonly since: string;
}
