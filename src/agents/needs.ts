// Who needs the operator, and for what.
import { counted, oneLine } from "../shared/text.js";
import type { Seat } from "./seat.js";

export interface Need {
  readonly kind: "dialog" | "limit" | "exit" | "failed" | "brake" | "unknown" | "run";
  readonly text: string;
  /** It holds a stick that others wait for. */
  readonly holdsUp?: boolean;
}

/** A CLI is slow to start, but not this slow. After that, its screen is one that no rule knows. */
export const startMsMax = 30_000;

export function whoWaits(names: readonly string[]): string {
  return `${names.join(" and ")} ${names.length > 1 ? "wait" : "waits"}`;
}

export function needOf(seat: Seat, now: number): Need | undefined {
  const { agent, name, pane } = seat;
  if (seat.driver) return seat.driver.need;
  if (seat.unstarted)
    return seat.unstarted.spec.kind === "agent" ? { kind: "exit", text: seat.unstarted.text } : undefined;
  if (pane.exitCode !== undefined) {
    const isNews = seat.occupant.kind === "agent" || pane.exitCode !== 0;
    return isNews ? { kind: "exit", text: `exited with code ${pane.exitCode}` } : undefined;
  }
  if (seat.fallen)
    return { kind: "exit", text: `lost ${seat.fallen.occupant.name}, which exited with code ${seat.fallen.code}` };
  if (!agent) return undefined;
  const { state, evidence, detail, prompt } = agent.verdict;
  const { hold, failed, limit } = agent.waker;
  const stalled = (kind: Need["kind"], text: string): Need => {
    if (agent.holdsUp.length === 0) return { kind, text };
    const waiting = `It holds the stick, and ${whoWaits(agent.holdsUp)}: /stick next passes it on`;
    return { kind, text: `${text}. ${waiting}`, holdsUp: true };
  };
  // A file's whole path, as in a worktree, fills four rows of a narrow console.
  const question = detail?.replace(`: ${seat.occupant.cwd}/`, ": ./");
  if (state === "blocked") return stalled("dialog", question ? `asks: ${oneLine(question, 400)}` : `shows ${evidence}`);
  const wayOn = prompt === undefined ? "Look at its pane" : `/wake ${name} tries now`;
  if (state === "limit") return stalled("limit", `is ${limit.text}${hold ? `. ${wayOn}` : ""}`);
  if (failed > 0)
    return { kind: "failed", text: `has not read ${counted(failed, "message")}. /wake ${name} tries again` };
  if (hold?.remedy === "resume") return { kind: "brake", text: `${hold.reason}. /resume goes on` };
  const isUnknown = state === "unknown" || (state === "starting" && now >= seat.startedAt + startMsMax);
  if (hold?.remedy !== "wake" || !isUnknown) return undefined;
  return { kind: "unknown", text: `shows ${evidence} and has mail. If it is at its prompt, /wake ${name}` };
}
