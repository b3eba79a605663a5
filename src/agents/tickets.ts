import { createHash, randomBytes } from "node:crypto";

const hashOf = (ticket: string): string => createHash("sha256").update(ticket).digest("hex");

/** Secrets and who they stand for. Only their hashes are kept, which also makes a look-up's time tell nothing. */
export class Tickets<Holder> {
  private readonly holders = new Map<string, Holder>();

  issue(holder: Holder): { ticket: string; revoke(): void } {
    const ticket = randomBytes(24).toString("hex");
    const hash = hashOf(ticket);
    this.holders.set(hash, holder);
    return { ticket, revoke: () => this.holders.delete(hash) };
  }

  holderOf(ticket: string): Holder | undefined {
    return this.holders.get(hashOf(ticket));
  }
}
