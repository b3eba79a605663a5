// When each member was inside a tool call. It is the only evidence of who changed a file.

interface Span {
  readonly from: number;
  to: number;
}

const spansMax = 5000;
/** A file's time comes from a coarser clock than ours. */
const slackMs = 20;

export class ToolCalls {
  private readonly members = new Map<number, { running: number; readonly spans: Span[] }>();

  note(member: number, edge: "began" | "ended", now = Date.now()): void {
    const calls = this.members.get(member) ?? { running: 0, spans: [] };
    this.members.set(member, calls);
    if (edge === "began") {
      if (calls.running++ === 0) calls.spans.push({ from: now, to: Infinity });
      if (calls.spans.length > spansMax) calls.spans.shift();
    } else if (calls.running > 0 && --calls.running === 0) calls.spans.at(-1)!.to = now;
  }

  /** A call that failed or was interrupted may never report its end. */
  endAll(member: number): void {
    while (this.members.get(member)?.running) this.note(member, "ended");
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
