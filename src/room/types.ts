import type { AccessEvent } from "./guests/guests.js";
import type { NoteEvent } from "./memory/notes.js";
import type { WorkEvent } from "./work/types.js";
import type { WorkerEvent } from "./workers/types.js";

export type MemberKind = "operator" | "system" | "agent" | "command" | "outside";

export interface Member {
  readonly id: number;
  readonly name: string;
  /** Only an `agent` is woken. A `command` pane and an `outside` member read their inbox when they like. */
  readonly kind: MemberKind;
  readonly provider: string | null;
  readonly checkout: number | null;
  /** An `exited` member still has its pane and gets mail. One that `left` has neither. */
  readonly presence: "here" | "exited" | "left";
  /** 1 while it is not woken. The operator's stands for the whole room, and is passed on to agents that join. */
  readonly isPaused: 0 | 1;
  /** 1 while an outside member is silent. */
  readonly isOffline: 0 | 1;
  /** Each is a name that reaches all who have it. */
  readonly tags: readonly string[];
  /** For a worker: the id of the member that started it. */
  readonly coordinator?: number;
}

export type Urgency = "quiet" | "wake" | "steer";
export type ReceiptState = "queued" | "typed" | "delivered" | "acked" | "failed";

/** Why a member gets a message: by name, with `@everyone` or `@channel`, as a follower, or for being in the channel. */
export type Cause = "named" | "all" | "thread" | "channel" | "missed";

export interface Channel {
  readonly id: number;
  /** Without its `#`. A direct conversation's is `@ada+bob`. */
  readonly name: string;
  readonly kind: "public" | "private" | "direct" | "deleted";
  readonly topic: string;
  readonly owner: number;
  readonly isArchived: 0 | 1;
}

export type ChannelChange =
  | ("opened" | "created" | "joined" | "left" | "muted" | "unmuted" | "topic" | "renamed")
  | ("archived" | "reopened" | "deleted");

export interface Attachment {
  readonly name: string;
  readonly bytes: number;
  readonly path: string;
}

export interface Reaction {
  readonly emoji: string;
  readonly by: readonly string[];
}

export interface Receipt {
  readonly to: string;
  readonly state: ReceiptState;
  /** Why it waits or failed. */
  readonly reason: string | null;
  readonly urgency: Urgency;
  readonly outcome: string | null;
}

export interface Handoff {
  readonly to: string | null;
  readonly status: string;
  readonly next_action: string;
  readonly artifacts: readonly string[];
  /** The room wrote it for an idle holder, from its last answer. */
  readonly isAutomatic?: boolean;
  /** What git says the turn changed: the first of `count` files. Absent where git could not tell. */
  readonly changed?: ChangedFiles | undefined;
}

export interface FileChange {
  readonly path: string;
  readonly change: "added" | "modified" | "deleted" | "renamed";
  /** The name that a renamed file had. */
  readonly from?: string;
  /** It changed while the turn's holder was in no tool call, so someone else may have saved it. */
  readonly isOutside?: boolean;
  /** It was huge or unreadable, so no snapshot holds it as the turn found it. */
  readonly wasLeftOut?: boolean;
}

export interface ChangedFiles {
  readonly turn: number;
  readonly files: readonly FileChange[];
  readonly count: number;
}

export interface Turn {
  readonly turn: number;
  /** Null for the changes between two held turns. */
  readonly holder: string | null;
  readonly checkout: string;
  readonly startedAt: string;
  readonly endedAt: string | null;
  /** The ids of the git trees at its start and end, where they are kept. */
  readonly before: string | null;
  readonly after: string | null;
  readonly files: readonly FileChange[];
  /** The turn that this one took back. */
  readonly undoes: number | null;
  /** `broken` if the room's server ended during it. Null while it lasts, and for one with no holder. */
  readonly ending: TurnEnding | null;
  readonly handoff: Handoff | null;
}

export interface Message {
  readonly id: number;
  readonly from: string;
  /** An `answer` is an agent's last words in a turn, which we posted for it. A `notice` comes from the room. */
  readonly kind: "text" | "handoff" | "answer" | "notice" | "task" | "reminder" | "call";
  readonly channel: string;
  readonly channelId: number;
  readonly isPrivate?: true;
  readonly text: string;
  readonly at: string;
  readonly replyTo: number | null;
  /** The id of the message that began its thread. */
  readonly thread: number | null;
  /** Of a thread's first message: those that members wrote, which leaves out the answers that we posted. */
  readonly replies: number;
  readonly editedAt?: string;
  /** Its text is then empty. */
  readonly deleted?: { readonly at: string; readonly by: string };
  readonly attachments?: readonly Attachment[];
  readonly reactions?: readonly Reaction[];
  readonly handoff: Handoff | null;
  readonly receipts: readonly Receipt[];
}

/** A message as one recipient gets it. */
export interface Letter extends Omit<Message, "receipts"> {
  readonly urgency: Urgency;
  readonly cause: Cause;
  /** Earlier messages that help to understand a mention, oldest first and perhaps cut short. */
  readonly context?: readonly Pick<Message, "id" | "from" | "text">[];
  /** It was handed over before, and nothing showed that it arrived. */
  readonly isRepeat: boolean;
  /** Set if it gave the reader the stick: whether that turn still runs. */
  readonly grant: "open" | "ended" | null;
}

export interface Stick {
  readonly checkout: string;
  readonly holder: string | null;
  readonly turn: number | null;
  readonly since: string | null;
  readonly queue: readonly string[];
}

export type TurnEnding =
  "passed" | "undid" | "released" | "idle" | "lapsed" | "declined" | "taken" | "exited" | "broken";

export type EventDetail =
  | NoteEvent
  | AccessEvent
  | { readonly type: "receipt"; readonly state?: ReceiptState }
  | WorkEvent
  | WorkerEvent
  | { readonly type: "joined" | "left" | "message" | "queued" | "paused" | "resumed" }
  | { readonly type: "edited" | "deleted" | "reacted" | "followed" | "unfollowed" }
  | { readonly type: "channel"; readonly channel: number; readonly change: ChannelChange; readonly by?: string }
  | { readonly type: "channel-deleted"; readonly name: string }
  | { readonly type: "undid"; readonly turn: number; readonly undone: number }
  | { readonly type: "warned"; readonly text: string }
  | {
      readonly type: "flagged";
      readonly turn: number;
      /** The first of `count` files. */
      readonly paths: readonly string[];
      readonly count: number;
      /** The members that were in a tool call then. */
      readonly during: readonly string[];
    }
  | { readonly type: "unqueued" | "stalled" | "recovered" | "edited-out-of-turn" }
  | { readonly type: "renamed"; readonly former: string }
  | { readonly type: "exited"; readonly code: number }
  | { readonly type: "granted"; readonly turn: number; readonly isTaken: boolean; readonly succeedsDead: boolean }
  | { readonly type: "turn-ended"; readonly turn: number; readonly ending: TurnEnding };

/** Events hold ids, never a message's text. */
export type RoomEvent = EventDetail & {
  readonly id: number;
  readonly at: string;
  readonly member: number | null;
  readonly message: number | null;
  /** Who may read this channel may know of the event. */
  readonly channel: number;
};

/** An event with what it refers to, ready to be shown. */
export interface TimelineEntry {
  readonly event: RoomEvent;
  readonly name: string | null;
  readonly message: Message | null;
}
