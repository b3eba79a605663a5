// When each member was inside a tool call. It is the only evidence of who changed a file.

/** A call that fails or is interrupted may never report its end, so all end when their agent comes to rest. */
export type ToolCallEdge = "began" | "ended" | "all-ended";

interface Span {
  readonly from: number;
  to: number;
}

const spansMax = 5000;
/** A file's time comes from a coarser clock than ours. */
const slackMs = 20;

export class ToolCalls {
  private readonly members = new Map<number, { running: number; readonly spans: Span[] }>();

  note(member: number, edge: ToolCallEdge): void {
    const calls = this.members.get(member) ?? { running: 0, spans: [] };
    if (edge === "began") {
      this.members.set(member, calls);
      if (calls.running++ === 0) calls.spans.push({ from: Date.now(), to: Infinity });
      if (calls.spans.length > spansMax) calls.spans.shift();
    } else if (calls.running > 0) {
      calls.running = edge === "ended" ? calls.running - 1 : 0;
      if (calls.running === 0) calls.spans.at(-1)!.to = Date.now();
    }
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
