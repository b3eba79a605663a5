// Reading workers, and changing their state.

import { bareName } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { oneLine, quoted, suggestion } from "../../shared/text.js";
import { hasRead } from "../mail/receipts.js";
import { operatorId } from "../members/members.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Worker, WorkerState } from "./types.js";

type WorkerRow = Omit<Worker, "criteria" | "tree" | "startedAt"> & {
  criteria: string;
  tree: string | null;
  startedAt: number;
};

export function workersWhere(store: Store, condition: string, ...values: (string | number)[]): Worker[] {
  const sql = `SELECT member, m.name, (SELECT name FROM members WHERE id = m.coordinator) AS coordinator, w.provider, model,
      assignment, criteria, state, tree, report, started_at AS startedAt
    FROM workers w JOIN members m ON m.id = member WHERE ${condition} ORDER BY member`;
  return store.all<WorkerRow>(sql, ...values).map((row) => ({
    ...row,
    criteria: JSON.parse(row.criteria),
    tree: row.tree === null ? null : JSON.parse(row.tree),
    startedAt: isoTime(row.startedAt),
  }));
}

export function workerWithId(store: Store, member: number): Worker | undefined {
  return workersWhere(store, "member = ?", member)[0];
}

/** The operator sees all, a coordinator its own, and a worker itself. */
export function workersFor(store: Store, reader: number): Worker[] {
  return workersWhere(store, `state != 'removed' AND ? IN (member, m.coordinator, ${operatorId})`, reader);
}

export function workerNamed(store: Store, { reader, name }: { reader: number; name: string }): Worker {
  const known = workersFor(store, reader);
  const worker = known.find((each) => each.name === bareName(name));
  if (worker) return worker;
  const names = known.map((each) => each.name);
  const advice = names.length > 0 ? suggestion(bareName(name), names) : "See: help worker";
  throw new Refusal(`${reader === operatorId ? "There is" : "You have"} no worker ${quoted(name)}. ${advice}`);
}

export const isUnfinished = ({ state }: Worker): boolean => ["working", "blocked", "silent"].includes(state);

export function moveWorker(store: Store, worker: Worker, state: WorkerState): Worker {
  store.run("UPDATE workers SET state = ? WHERE member = ?", state, worker.member);
  store.append({ type: "worker", change: state, coordinator: worker.coordinator }, worker.member);
  return { ...worker, state };
}

/** For a recap: a line while the member is a worker with something left to do. */
export function openAssignments(store: Store, member: number): string[] {
  return workersWhere(store, "member = ?", member)
    .filter((worker) => isUnfinished(worker) && hasReadAssignment(store, member))
    .map(({ coordinator, assignment }) => {
      return `assignment from ${coordinator}, which "worker show" prints and report ends: ${oneLine(assignment)}`;
    });
}

export function hasReadAssignment(store: Store, member: number): boolean {
  const message = store.value<number | null>("SELECT message FROM workers WHERE member = ?", member)!;
  return message !== null && hasRead(store, member, message);
}
