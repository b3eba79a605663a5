// Stops a member's runaway loop before it fills the disk or starves the others.

import type { Member } from "../room/types.js";
import { minuteMs } from "../shared/durations.js";
import { callsPerMinuteMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";

export class TooFast extends Refusal {}

export class CallRate {
  private minuteEndsAt = 0;
  private readonly calls = new Map<number, number>();

  count({ id, name }: Pick<Member, "id" | "name">, now: number): void {
    if (now >= this.minuteEndsAt) {
      this.minuteEndsAt = now + minuteMs;
      this.calls.clear();
    }
    const count = (this.calls.get(id) ?? 0) + 1;
    this.calls.set(id, count);
    if (count <= callsPerMinuteMax) return;
    const seconds = Math.ceil((this.minuteEndsAt - now) / 1000);
    throw new TooFast(`${name} has made ${callsPerMinuteMax} calls in a minute, the limit. Go on in ${seconds} s.`);
  }
}
