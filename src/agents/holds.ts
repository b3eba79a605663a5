// Why a wake must wait. Any doubt holds it, and the reason goes on the receipt.
import type { Verdict } from "../../providers/verdict.js";
import type { Outlook } from "../room/mail/brake.js";
import type { UsageLimit } from "./usage-limit.js";

export interface Hold {
  /** Follows the agent's name: "codex has a draft". */
  readonly reason: string;
  /** When to look again even if nothing happens. */
  readonly until?: number;
  /** The state that caused it, if the screen did. The pane leaves that state a moment before the hold is lifted. */
  readonly state?: Verdict["state"];
  /** What the operator can do, if the hold will not end by itself. */
  readonly remedy?: "resume" | "wake";
}

interface Situation {
  readonly now: number;
  readonly verdict: Verdict;
  readonly stateSince: number;
  readonly outlook: Outlook;
  readonly lastKeyAt: number;
  readonly limit: UsageLimit;
  /** When the CLI will have our tools. */
  readonly connectedAt: number;
  /** The operator asked for this wake, which overrules the brake, a limit that may be over and an unknown screen. */
  readonly isAskedFor: boolean;
  isInForeground(): boolean;
}

/** A key may not be on the screen yet, and a submitted prompt takes a moment to show as a turn. */
export const keyQuietMs = 1000;
/** Between two known screens a CLI can show one that is not. The operator is called only if it stays. */
const redrawMsMax = 5000;

export function holdFor(situation: Situation): Hold | undefined {
  const { now, outlook, lastKeyAt, connectedAt, isAskedFor } = situation;
  const onScreen = screenHold(situation);
  const hold =
    (isAskedFor ? undefined : roomHold(outlook)) ?? (onScreen && { ...onScreen, state: situation.verdict.state });
  if (hold) return hold;
  if (!isAskedFor && now < connectedAt) return { reason: "is connecting to the room", until: connectedAt };
  const quietAt = lastKeyAt + keyQuietMs;
  if (!isAskedFor && now < quietAt) return { reason: "is being typed to", until: quietAt };
  return situation.isInForeground() ? undefined : { reason: "is not in the foreground of its pane" };
}

function roomHold({ brake, brakeEndsAt }: Outlook): Hold | undefined {
  if (brake === "paused") return { reason: "is paused" };
  if (brake === "storage") return { reason: "waits until the room can save again" };
  if (brake === "chain")
    return { reason: "is stopped by the brake: agents woke each other with no progress", remedy: "resume" };
  if (brake !== "budget") return undefined;
  return {
    reason: "is stopped by the brake: it has had its wakes for this hour",
    remedy: "resume",
    until: brakeEndsAt!,
  };
}

function screenHold({ now, verdict, stateSince, limit, isAskedFor }: Situation): Hold | undefined {
  if (verdict.wakeable) return undefined;
  switch (verdict.state) {
    case "limit": {
      const until = limit.overAt;
      const isOver = until !== undefined && now >= until;
      if (verdict.prompt === "" && (isOver || isAskedFor)) return undefined;
      if (isOver) return { reason: "still shows its usage limit" };
      return { reason: `is ${limit.text}`, until };
    }
    case "draft":
      return { reason: "has a draft" };
    case "blocked":
      return { reason: "is blocked by a dialog" };
    case "working":
      return { reason: "is working" };
    case "starting":
      return isAskedFor ? undefined : { reason: "is starting", remedy: "wake" };
    case "exited":
      return { reason: "has exited" };
    default: {
      if (isAskedFor) return undefined;
      const [reason, until] = [`shows ${verdict.evidence}`, stateSince + redrawMsMax];
      return now < until ? { reason, until } : { reason, remedy: "wake" };
    }
  }
}
