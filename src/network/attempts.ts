// Counts wrong tickets, invites and codes by the address that they came from.
import { failedAttemptsMax } from "../shared/limits.js";
import { HttpRefusal } from "./http-refusal.js";

const minuteMs = 60_000;
/** With more addresses failing than this, the rest count as one. */
const addressesMax = 10_000;

export class Attempts {
  private minuteEndsAt = 0;
  private readonly failures = new Map<string, number>();

  constructor(private readonly now: () => number = () => performance.now()) {}

  /** Resolves to what `lookUp` finds. An address that has failed too often is refused without a look. */
  async make<Found>(address: string, lookUp: () => Promise<Found | undefined>): Promise<Found | undefined> {
    if (this.now() >= this.minuteEndsAt) {
      this.minuteEndsAt = this.now() + minuteMs;
      this.failures.clear();
    }
    const key = this.failures.has(address) || this.failures.size < addressesMax ? address : "others";
    const check = (): void => {
      if ((this.failures.get(key) ?? 0) < failedAttemptsMax) return;
      const seconds = Math.ceil((this.minuteEndsAt - this.now()) / 1000);
      throw new HttpRefusal(429, `Too many failed attempts from your address. Try again in ${seconds} s.`);
    };
    check();
    const found = await lookUp();
    if (found !== undefined) return found;
    check();
    this.failures.set(key, (this.failures.get(key) ?? 0) + 1);
    return undefined;
  }
}
