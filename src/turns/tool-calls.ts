// When each member was inside a tool call. It is the only evidence of who changed a file.
import { toolCallsKeptMax } from "../shared/limits.js";

/**
 * A call that fails or is interrupted may never report its end, so all end when their agent comes to rest.
 * One that has `asked` for permission does nothing until a key is `typed` in its pane, or it `went-on` without one.
 */
export type ToolCallEdge = "began" | "ended" | "all-ended" | "asked" | "typed" | "went-on";

interface Span {
  readonly from: number;
  to: number;
}

/** A file's time comes from a coarser clock than ours. */
export const slackMs = 20;

export class ToolCalls {
  private readonly members = new Map<number, { running: number; readonly spans: Span[] }>();

  note(member: number, edge: ToolCallEdge): void {
    if (edge === "began" && !this.members.has(member)) this.members.set(member, { running: 0, spans: [] });
    const calls = this.members.get(member);
    if (!calls) return;
    const { spans } = calls;
    const last = spans.at(-1)!;
    const isAsking = calls.running > 0 && last.to < Infinity;
    // Nobody knows since when it has run, so its wait counts as running.
    if (isAsking && (edge === "went-on" || edge === "began" || edge === "ended")) last.to = Infinity;
    if (edge === "began" ? calls.running++ === 0 : edge === "typed" && isAsking) {
      spans.push({ from: Date.now(), to: Infinity });
      if (spans.length > toolCallsKeptMax) spans.shift();
    }
    if (edge === "ended") calls.running = Math.max(0, calls.running - 1);
    if (edge === "all-ended") calls.running = 0;
    if (calls.running === 0 || (edge === "asked" && calls.running === 1)) last.to = Math.min(last.to, Date.now());
  }

  /** False for a member that reports no calls: nothing is known of it. */
  isOutside(member: number, time: number): boolean {
    return this.members.has(member) && !this.activeAt(time).includes(member);
  }

  activeAt(time: number): number[] {
    const covers = ({ from, to }: Span): boolean => from - slackMs <= time && time <= to + slackMs;
    return [...this.members].filter(([, { spans }]) => spans.findLast(covers)).map(([member]) => member);
  }
}
