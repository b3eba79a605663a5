import { minuteMs } from "../shared/durations.js";

/** Someone who walks off, or whose link dies, does not detach. This long without a key, they count as away. */
const silenceMsMax = 15 * minuteMs;

/** Notices that the operator is back, with no timer. */
export class Absence {
  private seenAt = Date.now();
  private hasLeft = true;

  constructor(private readonly returned: (since: number) => void) {}

  /** Their last terminal has detached. */
  begin(): void {
    this.seenAt = Date.now();
    this.hasLeft = true;
  }

  /** They have attached, typed or clicked. */
  end(): void {
    const [since, now] = [this.seenAt, Date.now()];
    const wasAway = this.hasLeft || now - since >= silenceMsMax;
    this.seenAt = now;
    this.hasLeft = false;
    if (wasAway) this.returned(since);
  }
}
