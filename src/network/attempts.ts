// Counts wrong tickets, invites and codes by the address that they came from.
import { minuteMs } from "../shared/durations.js";
import { failedAttemptsMax } from "../shared/limits.js";
import { HttpRefusal } from "./http-refusal.js";

/** With more addresses failing than this, the rest count as one. */
const addressesMax = 10_000;

export class Attempts {
  private minuteEndsAt = 0;
  /** By address, how often each wrong secret was tried. A client that repeats a dead ticket shuts out only itself. */
  private readonly failures = new Map<string, Map<string, number>>();

  constructor(private readonly now: () => number = () => performance.now()) {}

  /** Resolves to what `lookUp` finds for a secret's hash. After too many failures it is refused without a look. */
  async make<Found>(
    address: string,
    hash: string,
    lookUp: () => Promise<Found | undefined>,
  ): Promise<Found | undefined> {
    this.check(address, hash);
    const found = await lookUp();
    if (found !== undefined) return found;
    // Checked again, since attempts that came at the same moment have all passed the first check.
    const tried = this.check(address, hash);
    this.failures.set(this.keyFor(address), tried.set(hash, (tried.get(hash) ?? 0) + 1));
    return undefined;
  }

  private keyFor(address: string): string {
    return this.failures.has(address) || this.failures.size < addressesMax ? address : "others";
  }

  private check(address: string, hash: string): Map<string, number> {
    if (this.now() >= this.minuteEndsAt) {
      this.minuteEndsAt = this.now() + minuteMs;
      this.failures.clear();
    }
    const tried = this.failures.get(this.keyFor(address)) ?? new Map<string, number>();
    if (Math.max(tried.size, tried.get(hash) ?? 0) < failedAttemptsMax) return tried;
    const seconds = Math.ceil((this.minuteEndsAt - this.now()) / 1000);
    throw new HttpRefusal(429, `Too many failed attempts from your address. Try again in ${seconds} s.`);
  }
}
