// A joined machine fills the room's orders for workers. One that none of its offers covers starts nothing.
import type { FarRoom } from "../machines/far-room.js";
import type { PlacedOrder } from "../room/machines/orders.js";
import type { Offer } from "../room/workers/types.js";
import type { Server } from "../server/server.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { providersText } from "../shared/texts/worker-text.js";
import { discard, seatsIn } from "../worktrees/worktrees.js";
import { startWorkerHere } from "./start-here.js";

/** Refuses an order beyond the offer, and fills in its model. The room is free to choose only the base commit. */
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

/** It queues with all other launches, so each order is answered before the list is read again. */
export async function fillOrders(server: Server): Promise<void> {
  const { far, ui } = server;
  // A server that has yet to open its own panes would take a worker's for them.
  if (!far || ui.workspace.isEmpty) return;
  await server.afterLaunches(async () => {
    for (const order of (await far.call("openOrders")) as PlacedOrder[]) {
      await fill(server, far, order).catch((error) =>
        // The room may have given up on it meanwhile.
        far.call("refuseOrder", { id: order.id, reason: failureOf(error).message }).catch(console.info),
      );
    }
  });
}
