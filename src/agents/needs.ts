// Who needs the operator, and for what.
import { counted, oneLine } from "../shared/text.js";
import type { Seat } from "./seat.js";

export interface Need {
  readonly kind: "dialog" | "limit" | "exit" | "failed" | "brake" | "unknown";
  readonly text: string;
}

/** A CLI is slow to start, but not this slow. After that, its screen is one that no rule knows. */
export const startMsMax = 30_000;

export function needOf(seat: Seat, now: number): Need | undefined {
  const { agent, name, pane } = seat;
  if (pane.exitCode !== undefined) {
    const isNews = seat.occupant.kind === "agent" || pane.exitCode !== 0;
    return isNews ? { kind: "exit", text: `exited with code ${pane.exitCode}` } : undefined;
  }
  if (!agent) return undefined;
  const { state, evidence, detail } = agent.verdict;
  const { hold, failed, limit } = agent.waker;
  if (state === "blocked")
    return { kind: "dialog", text: detail ? `asks: ${oneLine(detail, 400)}` : `shows ${evidence}` };
  if (state === "limit") return { kind: "limit", text: `is ${limit.text}${hold ? `. /wake ${name} tries now` : ""}` };
  if (failed > 0)
    return { kind: "failed", text: `has not read ${counted(failed, "message")}. /wake ${name} tries again` };
  if (hold?.remedy === "resume") return { kind: "brake", text: `${hold.reason}. /resume goes on` };
  const isUnknown = state === "unknown" || (state === "starting" && now >= seat.startedAt + startMsMax);
  if (hold?.remedy !== "wake" || !isUnknown) return undefined;
  return { kind: "unknown", text: `shows an unknown screen and has mail. If it is at its prompt, /wake ${name}` };
}
