// What becomes of a worker, and how its coordinator hears of it. Nobody has to poll.
import { Refusal } from "../../shared/refusal.js";
import { comebackText, endNotice, reportText, silenceNotice } from "../../shared/texts/worker-text.js";
import { directChannel } from "../conversation/channels.js";
import { notify, post, postDirect } from "../conversation/messages.js";
import { unread } from "../mail/receipts.js";
import { memberWithId, systemId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { Member, Urgency } from "../types.js";
import type { Worker } from "./types.js";
import { hasReadAssignment, isUnfinished, moveWorker, workerNamed, workersWhere, workerWithId } from "./workers.js";

function coordinatorOf(store: Store, { member }: Worker): Member {
  return memberWithId(store, memberWithId(store, member).coordinator!);
}

function tellCoordinator(store: Store, worker: Worker, text: string, urgency: Urgency = "wake"): void {
  // As the worker's act, so that the brake sees two that keep waking each other.
  notify(store, coordinatorOf(store, worker), urgency, text, worker.member);
}

/** Undefined for one who is no worker. */
export function coordinatorsChannel(store: Store, { id, coordinator }: Member): number | undefined {
  return coordinator && directChannel(store, id, coordinator);
}

/** In its conversation with its coordinator, where its last words then go. */
export function instruct(store: Store, worker: Member, text: string): void {
  const channel = coordinatorsChannel(store, worker);
  post(store, { author: systemId, kind: "notice", text, channel, recipients: [{ member: worker, urgency: "wake" }] });
}

/** One that is asked for changes reports again. */
export function reportAsWorker(store: Store, report: { member: number; summary: string; failed: boolean }): Worker {
  const { member, summary, failed } = report;
  const before = workerWithId(store, member)!;
  if (before.state === "stopped" || before.state === "removed")
    throw new Refusal("Your assignment is over, and nothing waits for a report. End your turn.");
  if (!hasReadAssignment(store, member))
    throw new Refusal("You have not read your assignment. Call inbox, do it, then report.");
  store.run("UPDATE workers SET report = ? WHERE member = ?", summary, member);
  const worker = moveWorker(store, { ...before, report: summary }, failed ? "blocked" : "done");
  // An answer asks for none, so the coordinator's next words do not come back to the worker.
  const to = coordinatorOf(store, worker);
  postDirect(store, { author: member, to, kind: "answer", urgency: "wake", text: reportText(worker) });
  return worker;
}

/** A word from its coordinator sets a waiting worker to work again. */
export function resumeWorker(store: Store, member: number): void {
  const worker = workerWithId(store, member)!;
  if (worker.state === "blocked" || worker.state === "silent") moveWorker(store, worker, "working");
}

/** As after a usage limit, or when the operator has typed to it. */
export function noteProgress(store: Store, member: number): void {
  const worker = workerWithId(store, member);
  if (worker?.state === "silent") moveWorker(store, worker, "working");
}

/** The member's turn has ended. If it is a worker that nothing will wake, its coordinator would wait for ever. */
export function noteSilence(store: Store, member: number): void {
  const worker = workerWithId(store, member);
  if (worker?.state !== "working") return;
  const willWake = `SELECT 1 FROM receipts WHERE member = ? AND ${unread} AND urgency != 'quiet'
    UNION ALL SELECT 1 FROM waiters WHERE member = ? UNION ALL SELECT 1 FROM reminders WHERE member = ?
    UNION ALL SELECT 1 FROM calls WHERE caller = ? AND state = 'pending'`;
  if (store.get(willWake, member, member, member, member)) return;
  tellCoordinator(store, moveWorker(store, worker, "silent"), silenceNotice(worker));
}

export function loseWorker(store: Store, member: number, cause: string): void {
  const worker = workerWithId(store, member);
  if (worker && isUnfinished(worker))
    tellCoordinator(store, moveWorker(store, worker, "dead"), endNotice(worker, cause));
}

/** After `respawn` or a restart of the room. One that waited for its coordinator goes on waiting. */
export function regainWorker(store: Store, member: Member): void {
  const worker = workerWithId(store, member.id);
  if (worker?.state !== "working" && worker?.state !== "dead") return;
  if (worker.state === "dead") {
    const text = `Your worker ${worker.name} runs again, and goes on with its assignment. Wait for its report.`;
    tellCoordinator(store, moveWorker(store, worker, "working"), text, "quiet");
  }
  if (hasReadAssignment(store, member.id)) instruct(store, member, comebackText);
}

/** For when a new server has restored what it will. */
export function missWorkers(store: Store): void {
  // Nobody waits for these any longer, and the next worker may get the same name.
  store.run("DELETE FROM orders");
  for (const worker of workersWhere(store, "state = 'starting'")) {
    store.run("UPDATE workers SET state = 'removed' WHERE member = ?", worker.member);
    tellCoordinator(store, worker, `Your worker ${worker.name} was cut off as it started. Start another in its place.`);
  }
  for (const { member } of workersWhere(store, "state != 'removed' AND presence = 'left'"))
    loseWorker(store, member, "ended with the room's last server");
}

/** The caller then closes its pane. One that is done stays so. */
export function stopWorker(store: Store, { actor, name }: { actor: number; name: string }): Worker {
  const worker = workerNamed(store, { reader: actor, name });
  if (actor === worker.member) throw new Refusal("Only your coordinator stops you. Call report, and end your turn.");
  if (worker.state === "starting") throw new Refusal(`${worker.name} is just starting. Try again in a moment.`);
  if (!isUnfinished(worker)) return worker;
  if (actor !== coordinatorOf(store, worker).id) {
    const text = `The operator stopped your worker ${worker.name}. Wait for no report, and do not replace it unasked.`;
    notify(store, coordinatorOf(store, worker), "wake", text);
  }
  return moveWorker(store, worker, "stopped");
}

export function forgetWorkerIn(store: Store, path: string): void {
  for (const worker of workersWhere(store, "state != 'removed' AND tree ->> 'path' = ?", path))
    moveWorker(store, worker, "removed");
}
