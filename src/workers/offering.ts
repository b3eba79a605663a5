// `worker host`: what a joined machine offers to run. The offers are kept in its own folder.
import type { Offer } from "../room/workers/types.js";
import type { Server } from "../server/server.js";
import { offersMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { type Terms, termsOf } from "./granting.js";

interface Offering extends Pick<Terms, "model" | "repo"> {
  readonly providers?: readonly string[] | undefined;
  readonly at_once: number;
  readonly stop?: boolean | undefined;
}

/** An offer takes the place of the last one for its repository. */
export async function offer({ far, team }: Server, asked: Offering, cwd: string): Promise<readonly Offer[]> {
  if (!far) throw new Refusal("Only a machine that has joined another's room is a worker host. Here, use grant.");
  const { providers = [], stop } = asked;
  const hasTerms = providers.length > 0 || asked.model || asked.repo;
  if (stop && hasTerms) throw new Refusal("--stop withdraws every offer. Give it alone.", true);
  if (stop) await far.setOffers([]);
  else if (hasTerms) {
    const terms = await termsOf(team, { ...asked, member: "", providers }, cwd);
    const others = far.membership.offers.filter(({ repository }) => repository !== terms.repository);
    if (others.length >= offersMax) throw new Refusal(`A machine offers up to ${offersMax} repositories. Use --stop.`);
    await far.setOffers([...others, { ...terms, atOnce: asked.at_once }]);
  }
  return far.membership.offers;
}
