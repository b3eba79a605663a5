// A joined machine as a worker host. Its offers are in its own folder, and an order that none covers starts nothing.
import type { FarRoom } from "../machines/far-room.js";
import type { PlacedOrder } from "../room/machines/hosting.js";
import type { Offer } from "../room/workers/types.js";
import type { Server } from "../server/server.js";
import { offersMax } from "../shared/limits.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { providersText } from "../shared/texts/worker-text.js";
import { discard, seatsIn } from "../worktrees/worktrees.js";
import { type Terms, termsOf } from "./granting.js";
import { startWorkerHere } from "./start-here.js";

interface Offering extends Pick<Terms, "model" | "repo"> {
  readonly providers?: readonly string[] | undefined;
  readonly at_once: number;
  readonly stop?: boolean | undefined;
}

/** An offer takes the place of the last one for its repository. */
export async function offer({ far, team }: Server, asked: Offering, cwd: string): Promise<readonly Offer[]> {
  if (!far) throw new Refusal("Only a machine that has joined another's room is a worker host. Here, use grant.");
  const { providers = [], stop } = asked;
  if (stop && (providers.length > 0 || asked.model || asked.repo))
    throw new Refusal("--stop withdraws every offer. Give it alone.", true);
  if (stop) await far.setOffers([]);
  else if (providers.length > 0 || asked.model || asked.repo) {
    const terms = await termsOf(team, { ...asked, member: "", providers }, cwd);
    const others = far.membership.offers.filter(({ repository }) => repository !== terms.repository);
    if (others.length >= offersMax) throw new Refusal(`A machine offers up to ${offersMax} repositories. Use --stop.`);
    await far.setOffers([...others, { ...terms, atOnce: asked.at_once }]);
  }
  return far.membership.offers;
}

/** The order with its model filled in. Of its words only the base is not one of the offer's own. */
function offered(offers: readonly Offer[], order: PlacedOrder, running: number): PlacedOrder {
  const offer = offers.find(({ repository }) => repository === order.repository);
  if (!offer) throw new Refusal(`It does not offer the repository ${quoted(order.repository)}.`);
  const models = Object.hasOwn(offer.providers, order.provider) ? offer.providers[order.provider] : undefined;
  if (!models || (order.model !== null && !models.includes(order.model)))
    throw new Refusal(`It offers only ${providersText(offer)}.`);
  if (running >= offer.atOnce)
    throw new Refusal(`It runs ${offer.atOnce} at once. Free a place with: worker stop NAME`);
  return { ...order, model: order.model ?? models[0] ?? null };
}

async function fill({ team, ui }: Server, far: FarRoom, order: PlacedOrder): Promise<void> {
  const trees = (await team.site.room.worktrees()).filter(({ origin }) => origin === order.repository);
  // Whatever runs in the repository's worktrees as a worker counts, whatever the room calls it.
  const running = trees
    .flatMap(({ path }) => seatsIn(team, path))
    .filter(({ occupant, state }) => occupant.kind === "agent" && occupant.role === "worker" && state !== "exited");
  team.site.config.refresh();
  const tree = await startWorkerHere(ui, offered(far.membership.offers, order, running.length));
  try {
    await far.call("fillOrder", { id: order.id, tree });
  } catch {
    // The room has given up on it, so it has had no assignment and its tree holds nothing.
    await Promise.all(seatsIn(team, tree.path).map((seat) => team.remove(seat)));
    await discard(team, { ...tree, origin: order.repository }, tree.branch);
  }
}

/** In turn with all other launches, so an order is answered before the list is read again. */
export async function fillOrders(server: Server): Promise<void> {
  const { far, ui } = server;
  // A server that has yet to open its own panes would take a worker's for them.
  if (!far || ui.workspace.isEmpty) return;
  await server.inTurn(async () => {
    for (const order of (await far.call("openOrders")) as PlacedOrder[]) {
      await fill(server, far, order).catch((error) =>
        // The room may have given up on it meanwhile.
        far.call("refuseOrder", { id: order.id, reason: failureOf(error).message }).catch(console.info),
      );
    }
  });
}
