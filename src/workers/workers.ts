// What the commands for workers need beyond the room's rules. It loads when one of them is first run.

import type { Seat } from "../agents/seat.js";
import type { Caller } from "../agents/site.js";
import type { Team } from "../agents/team.js";
import type { Hiring } from "../room/workers/hiring.js";
import type { Worker } from "../room/workers/types.js";
import type { Server } from "../server/server.js";
import { checkIsLocal, isLocal, machineNameOf } from "../shared/places.js";
import { type Ask, askFirst } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { discard, listWorktrees, stateOf } from "../worktrees/worktrees.js";
import { repositoryOf } from "./granting.js";
import { startWorkerHere } from "./start-here.js";
import { startWorkerThere } from "./start-there.js";

export { termsOf } from "./granting.js";
export { offer } from "./offering.js";
export { fillOrders } from "./orders.js";

export async function start(server: Server, caller: Caller, asked: Omit<Hiring, "coordinator" | "taken">) {
  const { team, ui } = server;
  const { room, config } = team.site;
  config.refresh();
  const order = await room.hireWorker({ ...asked, coordinator: caller.member.id, taken: team.names });
  try {
    if (!isLocal(order.repository)) return await startWorkerThere(room, order);
    // HEAD is the coordinator's own, if it works in that repository.
    const own = caller.seat?.occupant.cwd;
    const from = own && (await repositoryOf(team, own)) === order.repository ? own : order.repository;
    const tree = await server.afterLaunches(() => startWorkerHere(ui, order, from));
    return await room.workerStarted({ member: order.member, tree });
  } catch (error) {
    await room.workerNotStarted(order.member);
    throw error;
  }
}

/** A worker that could not be restored has a pane with no member, which is found by its name. */
function seatOf({ seats }: Team, { member, name }: Worker): Seat | undefined {
  return seats.find((seat) => seat.member?.id === member || (seat.unstarted && seat.name === name));
}

export async function stop(team: Team, actor: number, name: string): Promise<Worker> {
  const worker = await team.site.room.stopWorker({ actor, name });
  const seat = seatOf(team, worker);
  if (seat) await team.remove(seat);
  else if (worker.tree && !isLocal(worker.tree.path)) await team.site.room.dismiss(worker.member);
  return worker;
}

/** Each with what its pane needs of the operator, and what its tree holds that is not merged. */
export async function list(team: Team, reader: number) {
  const workers = await team.site.room.workersFor(reader);
  const trees = workers.length > 0 ? await listWorktrees(team) : [];
  const members = await team.site.room.members();
  return workers.map((worker) => {
    if (worker.tree && !isLocal(worker.tree.path)) {
      const pane = members.some(({ id }) => id === worker.member) ? "unknown" : null;
      return { ...worker, pane, need: null, work: `its tree is on ${machineNameOf(worker.tree.path)}'s machine` };
    }
    const seat = seatOf(team, worker);
    const work = trees.find(({ path }) => path === worker.tree?.path)?.work ?? null;
    return { ...worker, pane: seat?.state ?? null, need: seat?.need?.text ?? null, work };
  });
}

export async function discardWorker(team: Team, name: string, isAgreed: boolean, ask: Ask | undefined) {
  const { room, operator } = team.site;
  const worker = await room.workerNamed({ reader: operator.id, name });
  if (worker.tree) checkIsLocal(worker.tree.path);
  const tree = (await room.worktrees()).find(({ path }) => path === worker.tree?.path);
  if (!tree) throw new Refusal(`${worker.name} has no worktree here. End it with: worker stop ${worker.name}`);
  const { work, panes } = await stateOf(team, tree);
  const other = panes.find((pane) => pane !== worker.name);
  if (other) throw new Refusal(`${other} also runs in ${tree.name}. First run: close ${other}`);
  const isBusy = worker.state === "working";
  if ((work || isBusy) && !isAgreed) {
    const loss = [isBusy && "is still at work", work && `has ${work}`].filter(Boolean).join(", and ");
    if (!ask) throw new Refusal(`${worker.name} ${loss}. To throw that away: worker discard ${worker.name} --yes`);
    await askFirst(ask, { title: `Discard the work of ${worker.name}?`, text: `It ${loss}. That cannot be undone.` });
  }
  await stop(team, operator.id, worker.name);
  await discard(team, tree, worker.tree!.branch);
  return { name: worker.name, work };
}
