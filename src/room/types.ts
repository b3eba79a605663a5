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
}

export type Urgency = "quiet" | "wake" | "steer";
export type ReceiptState = "queued" | "typed" | "delivered" | "acked" | "failed";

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
}

export interface Message {
  readonly id: number;
  readonly from: string;
  /** An `answer` is an agent's last words in a turn, which we posted for it. A `notice` comes from the room. */
  readonly kind: "text" | "handoff" | "answer" | "notice";
  readonly channel: string;
  readonly text: string;
  readonly at: string;
  readonly replyTo: number | null;
  readonly handoff: Handoff | null;
  readonly receipts: readonly Receipt[];
}

/** A message as one recipient gets it. */
export interface Letter extends Omit<Message, "receipts"> {
  readonly urgency: Urgency;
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

export type TurnEnding = "passed" | "released" | "taken" | "exited" | "broken";

export type EventDetail =
  | { readonly type: "joined" | "left" | "message" | "receipt" | "queued" | "paused" | "resumed" }
  | { readonly type: "renamed"; readonly former: string }
  | { readonly type: "exited"; readonly code: number }
  | { readonly type: "granted"; readonly turn: number; readonly isTaken: boolean }
  | { readonly type: "turn-ended"; readonly turn: number; readonly ending: TurnEnding };

/** Events hold ids, never a message's text. */
export type RoomEvent = EventDetail & {
  readonly id: number;
  readonly at: string;
  readonly member: number | null;
  readonly message: number | null;
};

/** An event with what it refers to, ready to be shown. */
export interface TimelineEntry {
  readonly event: RoomEvent;
  readonly name: string | null;
  readonly message: Message | null;
}
