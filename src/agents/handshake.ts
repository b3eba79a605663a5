// CLIs show their prompt while they are still connecting to MCP. A model woken then would have none of our tools.

/** How long after its first prompt a CLI gets to start connecting. Some never do until a tool is called. */
const beginMsMax = 1000;
const stepMsMax = 5000;
/** The list has to get there and be taken in. */
const settleMs = 300;

export class Handshake {
  /** No wake before this time. */
  endsAt = 0;
  private hasListedTools = false;

  sawPrompt(): void {
    this.endsAt ||= Date.now() + beginMsMax;
  }

  /** Returns whether that moved the end. */
  sawRequest(method: unknown): boolean {
    if (this.hasListedTools) return false;
    this.hasListedTools = method === "tools/list" || method === "tools/call";
    this.endsAt = Date.now() + (this.hasListedTools ? settleMs : stepMsMax);
    return true;
  }
}
