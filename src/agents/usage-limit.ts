// When an agent's usage limit ends, and when to tell it so: the turn that the limit cut short left no mail to wake it.
import { resetTimeOf } from "../../providers/limits.js";
import type { Verdict } from "../../providers/verdict.js";
import { minuteMs } from "../shared/durations.js";
import { clockTime } from "../shared/text.js";

/** The vendor's clock is not ours. */
const slackMs = 5000;
/** A limit that always ends "in 1s" must not be woken into for ever. */
const reminderGapMs = 30 * minuteMs;

export const reminder = "Your usage limit has ended. Go on with what it cut short, if anything.";

export class UsageLimit {
  private endsAt: number | undefined;
  private remindedAt = -Infinity;

  see({ state, detail }: Verdict): void {
    if (state === "working") this.endsAt = undefined;
    // The time is read once: "2:00 PM" read again after two o'clock would mean tomorrow.
    if (state === "limit" && detail) this.endsAt ??= resetTimeOf(detail, new Date())?.getTime();
  }

  /** Follows "is". */
  get text(): string {
    return this.endsAt === undefined ? "limited, reset time unknown" : `limited until ${clockTime(this.endsAt)}`;
  }

  get overAt(): number | undefined {
    return this.endsAt && this.endsAt + slackMs;
  }

  /** Undefined if no reminder is owed. */
  get remindAt(): number | undefined {
    const { overAt, remindedAt } = this;
    return overAt && remindedAt < overAt ? Math.max(overAt, remindedAt + reminderGapMs) : undefined;
  }

  reminded(): void {
    this.remindedAt = Date.now();
  }
}
