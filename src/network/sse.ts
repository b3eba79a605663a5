import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { unreadStreamBytesMax } from "../shared/limits.js";
import type { Call } from "./context.js";
import { wireJson } from "./json.js";

/** With TCP keep-alive the system notices a reader that has vanished, so we need no timer. */
const keepAliveMs = 30_000;

export function sseText(data: unknown, { id, event }: { id?: number; event?: string } = {}): string {
  return `${id === undefined ? "" : `id: ${id}\n`}${event ? `event: ${event}\n` : ""}data: ${wireJson(data)}\n\n`;
}

/** One reader's stream of server-sent events. */
export class Sse {
  /** What the route returns. */
  readonly answer = RESPONSE_ALREADY_SENT;
  private readonly response: ServerResponse;
  private readonly signal: AbortSignal;

  constructor(c: Call) {
    this.response = c.env.outgoing;
    this.signal = c.var.signal;
    this.response.socket?.setKeepAlive(true, keepAliveMs);
    this.response.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 1000\n\n");
    if (c.req.method === "HEAD") this.end();
    this.onEnd(() => this.response.writableEnded || this.drop());
  }

  get isOver(): boolean {
    return this.signal.aborted || this.response.writableEnded || this.response.destroyed;
  }

  /** A reader that has fallen too far behind is dropped instead. It can come back with its last id. */
  write(text: string): void {
    if (this.isOver) return;
    if (this.response.writableLength > unreadStreamBytesMax) this.drop();
    else this.response.write(text);
  }

  /** Resolves when the reader is ready for more, or gone. */
  async drained(): Promise<void> {
    if (this.response.writableNeedDrain) await once(this.response, "drain", { signal: this.signal }).catch(() => {});
  }

  onEnd(act: () => void): void {
    if (this.signal.aborted) act();
    else this.signal.addEventListener("abort", act);
  }

  end(): void {
    this.response.end();
  }

  drop(): void {
    this.response.destroy();
  }
}
