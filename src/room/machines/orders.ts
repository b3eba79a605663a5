// Workers on a joined machine. The room leaves an order, and the machine decides by its own offers whether to fill it.
import { bareName } from "../../shared/names.js";
import { machineNameOf } from "../../shared/places.js";
import { Refusal } from "../../shared/refusal.js";
import { quoted } from "../../shared/text.js";
import { offersNotice } from "../../shared/texts/worker-text.js";
import { notify } from "../conversation/messages.js";
import { memberNamed, memberWithId, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import { workerStarted } from "../workers/hiring.js";
import { reportAsWorker } from "../workers/news.js";
import type { Offer, Worker, WorkerOrder, WorkerTree } from "../workers/types.js";
import { workersFor, workerWithId } from "../workers/workers.js";
import type { Machine } from "./machine.js";

export type PlacedOrder = WorkerOrder & { readonly id: number };

/** With each repository as the room knows it. */
function offersOf(store: Store, spelling: string): Offer[] {
  const { id, name } = memberNamed(store, spelling);
  const row = store.get<{ offers: string }>("SELECT offers FROM machines WHERE person = ?", id);
  if (!row) throw new Refusal(`${name} has joined with no machine. Name a teammate who ran join.`);
  return JSON.parse(row.offers);
}

/** Returns the order's id. */
function placeOrder(store: Store, order: WorkerOrder): number {
  const name = machineNameOf(order.repository);
  const { person } = store.get<{ person: number }>("SELECT person FROM machines WHERE host = ?", name)!;
  const { presence, isOffline } = memberWithId(store, person);
  if (presence !== "here" || isOffline)
    throw new Refusal(`${name}'s machine is offline, so no worker starts there. Try later, or tell the operator.`);
  store.append({ type: "order" }, order.member);
  return store.run("INSERT INTO orders (person, terms) VALUES (?, ?)", person, JSON.stringify(order));
}

/** Undefined while the machine has not answered, unless the wait `isOver`. Any other result ends the order. */
function collectOrder(store: Store, { id, isOver }: { id: number; isOver: boolean }): Worker | string | undefined {
  const sql = "SELECT terms ->> 'member' AS member, refusal FROM orders WHERE id = ?";
  const { member, refusal } = store.get<{ member: number; refusal: string | null }>(sql, id)!;
  const worker = workerWithId(store, member)!;
  if (worker.state === "starting" && refusal === null && !isOver) return undefined;
  store.run("DELETE FROM orders WHERE id = ?", id);
  return worker.state === "starting" ? (refusal ?? "It did not answer in time.") : worker;
}

/** For the room's own machine. */
export const orderRules = { offersOf, placeOrder, collectOrder };

export function openOrders(machine: Machine): PlacedOrder[] {
  const sql = `SELECT id, terms FROM orders JOIN workers ON member = terms ->> 'member'
    WHERE person = ? AND refusal IS NULL AND state = 'starting' ORDER BY id`;
  return machine.store.all<{ id: number; terms: string }>(sql, machine.person).map(({ id, terms }) => {
    const order: WorkerOrder = JSON.parse(terms);
    return { ...order, id, repository: machine.ownPaths([order.repository])[0]! };
  });
}

function openOrder(machine: Machine, id: number): PlacedOrder {
  const order = openOrders(machine).find((each) => each.id === id);
  if (order) return order;
  throw new Refusal("The room no longer waits for that worker.");
}

/** The machine's person sees the workers that it hosts, and a worker itself. Their trees are as the machine knows them. */
function ownWorkers(machine: Machine, reader: number): Worker[] {
  const known = workersFor(machine.store, machine.member(reader) === machine.person ? operatorId : reader);
  return known.flatMap(({ tree, ...worker }) =>
    tree ? machine.ownPaths([tree.path]).map((path) => ({ ...worker, tree: { ...tree, path } })) : [],
  );
}

function ownWorker(machine: Machine, { reader, name }: { reader: number; name: string }): Worker {
  const worker = ownWorkers(machine, reader).find((each) => each.name === bareName(name));
  if (worker) return worker;
  throw new Refusal(`You have no worker ${quoted(name)} on this machine. workers lists them.`);
}

/** What a joined machine may call. */
export const ordering = {
  setOffers(machine: Machine, offers: readonly Offer[]): void {
    const { store, person } = machine;
    const text = JSON.stringify(offers.map((offer) => ({ ...offer, repository: machine.path(offer.repository) })));
    if (!store.get("UPDATE machines SET offers = ? WHERE person = ? AND offers != ? RETURNING 1", text, person, text))
      return;
    notify(store, memberWithId(store, operatorId), "quiet", offersNotice(memberWithId(store, person).name, offers));
  },
  openOrders,
  fillOrder(machine: Machine, { id, tree }: { id: number; tree: WorkerTree }): void {
    const member = machine.agent(openOrder(machine, id).member);
    workerStarted(machine.store, { member, tree: { ...tree, path: machine.path(tree.path) } });
  },
  refuseOrder(machine: Machine, { id, reason }: { id: number; reason: string }): void {
    machine.store.append({ type: "order" }, openOrder(machine, id).member);
    machine.store.run("UPDATE orders SET refusal = ? WHERE id = ?", reason, id);
  },
  reportAsWorker: (machine: Machine, report: Parameters<typeof reportAsWorker>[1]) =>
    reportAsWorker(machine.store, { ...report, member: machine.author(machine.worker(report.member)) }),
  workersFor: ownWorkers,
  workerNamed: ownWorker,
  /** Its pane is closed next, and that is what its coordinator hears of. */
  stopWorker(machine: Machine, { actor, name }: { actor: number; name: string }): Worker {
    if (actor === machine.person) return ownWorker(machine, { reader: actor, name });
    throw new Refusal("Only its coordinator stops a worker. If that is you, call report, and end your turn.");
  },
};
