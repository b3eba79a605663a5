// Why a wake must wait. Any doubt holds it, and the reason goes on the receipt.
import type { Verdict } from "../../providers/verdict.js";
import type { Outlook } from "../room/brake.js";
import { clockTime } from "../shared/text.js";

export interface Hold {
  /** Follows the agent's name: "codex has a draft". */
  readonly reason: string;
  /** When to look again even if nothing happens. */
  readonly until?: number;
  /** What the operator can do, if the hold will not end by itself. */
  readonly remedy?: "resume" | "wake";
}

export interface Situation {
  readonly now: number;
  readonly verdict: Verdict;
  readonly outlook: Outlook;
  readonly lastKeyAt: number;
  /** When the usage limit on the screen ends, if it says. */
  readonly limitEndsAt: number | undefined;
  /** The operator has asked for this wake, which overrules the brake and a limit that may be over. */
  readonly isAskedFor: boolean;
  isInForeground(): boolean;
}

/** A key may not be on the screen yet, and a submitted prompt takes a moment to show as a turn. */
export const keyQuietMs = 1000;
/** The vendor's clock is not ours. */
const limitSlackMs = 5000;

export function holdFor(situation: Situation): Hold | undefined {
  const { now, outlook, lastKeyAt, isAskedFor } = situation;
  const hold = (isAskedFor ? undefined : roomHold(outlook)) ?? screenHold(situation);
  if (hold) return hold;
  if (now < lastKeyAt + keyQuietMs) return { reason: "is being typed to", until: lastKeyAt + keyQuietMs };
  return situation.isInForeground() ? undefined : { reason: "is not in the foreground of its pane" };
}

function roomHold({ brake, brakeEndsAt }: Outlook): Hold | undefined {
  if (brake === "paused") return { reason: "is paused" };
  if (brake === "chain")
    return { reason: "is held by the brake: agents woke each other with no progress", remedy: "resume" };
  if (brake !== "budget") return undefined;
  return { reason: "is held by the brake: it has had its wakes for this hour", remedy: "resume", until: brakeEndsAt! };
}

function screenHold({ now, verdict, limitEndsAt, isAskedFor }: Situation): Hold | undefined {
  if (verdict.wakeable) return undefined;
  switch (verdict.state) {
    case "limit": {
      const until = limitEndsAt === undefined ? undefined : limitEndsAt + limitSlackMs;
      const isOver = until !== undefined && now >= until;
      if (verdict.prompt === "" && (isOver || isAskedFor)) return undefined;
      if (isOver) return { reason: "still shows its usage limit" };
      return { reason: `is ${limitText(limitEndsAt)}`, until };
    }
    case "draft":
      return { reason: "has a draft" };
    case "blocked":
      return { reason: "is blocked by a dialog" };
    case "working":
      return { reason: "is working" };
    case "starting":
      return { reason: "is starting", remedy: "wake" };
    case "exited":
      return { reason: "has exited" };
    default:
      return { reason: "shows an unknown screen", remedy: "wake" };
  }
}

export function limitText(endsAt: number | undefined): string {
  return endsAt === undefined ? "limited, reset time unknown" : `limited until ${clockTime(endsAt)}`;
}
