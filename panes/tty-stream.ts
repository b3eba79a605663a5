// Reading and writing a terminal device without Node's streams, which cost a third of a keystroke's time.
import { writeSync } from "node:fs";
import type { SocketConstructorOpts } from "node:net";
import { ReadStream } from "node:tty";

/** Every read is used up before the next one starts, so all devices share one buffer. */
const readBuffer = Buffer.allocUnsafeSlow(65_536);
const retryMsMin = 1;
/** A device that stays full is tried less and less often, so a frozen reader costs next to nothing. */
const retryMsMax = 250;

/** `got` must be done with the bytes when it returns. It returns false to pause until `resume` is called. */
export function readTty(fd: number, got: (bytes: Buffer) => boolean): ReadStream {
  const onread = { buffer: readBuffer, callback: (length: number) => got(readBuffer.subarray(0, length)) };
  const stream = new ReadStream(fd, { onread } as SocketConstructorOpts);
  // A hang-up reads as EIO. The owner learns of the end from the process or the client.
  return stream.on("error", () => {}).resume();
}

/** Writes to a non-blocking device at once, and keeps what it does not take for later. */
export class TtyWriter {
  queuedBytes = 0;
  private queue: Buffer[] = [];
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly fd: number,
    private readonly drained: () => void = () => {},
  ) {}

  get queuedWrites(): number {
    return this.queue.length;
  }

  write(bytes: Buffer): void {
    if (this.isClosed) return;
    const written = this.queuedBytes > 0 ? 0 : this.put(bytes);
    if (written === bytes.length) return;
    this.queue.push(Buffer.from(bytes.subarray(written)));
    this.queuedBytes += bytes.length - written;
    this.timer ??= setTimeout(() => this.retry(retryMsMin), retryMsMin);
  }

  close(): void {
    clearTimeout(this.timer);
    this.isClosed = true;
    this.queue = [];
    this.queuedBytes = 0;
  }

  private retry(waitedMs: number): void {
    const queuedBefore = this.queuedBytes;
    let done = 0;
    for (const bytes of this.queue) {
      const written = this.put(bytes);
      this.queuedBytes -= written;
      if (written < bytes.length) {
        this.queue[done] = bytes.subarray(written);
        break;
      }
      done++;
    }
    this.queue.splice(0, done);
    const waitMs = this.queuedBytes < queuedBefore ? retryMsMin : Math.min(waitedMs * 2, retryMsMax);
    this.timer = this.queuedBytes > 0 ? setTimeout(() => this.retry(waitMs), waitMs) : undefined;
    if (!this.timer) this.drained();
  }

  private put(bytes: Buffer): number {
    try {
      return writeSync(this.fd, bytes);
    } catch (error) {
      // Any other error means that nobody is left to read.
      return (error as NodeJS.ErrnoException).code === "EAGAIN" ? 0 : bytes.length;
    }
  }
}
