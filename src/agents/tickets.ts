import { hashOf, newSecret } from "../shared/secrets.js";

/** Secrets and who they stand for. Only their hashes are kept, which also makes a look-up's time tell nothing. */
export class Tickets<Holder> {
  private readonly holders = new Map<string, Holder>();

  issue(holder: Holder): { ticket: string; revoke(): boolean } {
    const ticket = newSecret();
    const hash = hashOf(ticket);
    this.holders.set(hash, holder);
    return { ticket, revoke: () => this.holders.delete(hash) };
  }

  /** Gives each ticket the holder that `change` returns. With none, the ticket dies. */
  replace(change: (holder: Holder) => Holder | undefined): void {
    for (const [hash, holder] of this.holders) {
      const next = change(holder);
      if (next === undefined) this.holders.delete(hash);
      else this.holders.set(hash, next);
    }
  }

  holderOf(ticket: string): Holder | undefined {
    return this.holders.get(hashOf(ticket));
  }
}
