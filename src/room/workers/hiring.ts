// Whether a worker may start, and its assignment once it has. Running its program is the business of src/workers.
import { freeName } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { dayAndTime, oneLine, plainText, quoted } from "../../shared/text.js";
import { assignmentText, inductionText, providersText, workersText } from "../../shared/texts/worker-text.js";
import { postDirect } from "../conversation/messages.js";
import { memberWithId, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import { taskNamed } from "../work/tasks.js";
import { grantsFor } from "./grants.js";
import { instruct, loseWorker } from "./news.js";
import type { Grant, Worker, WorkerOrder, WorkerTree } from "./types.js";
import { workersWhere, workerWithId } from "./workers.js";

export interface Hiring {
  readonly coordinator: number;
  readonly provider: string;
  readonly model?: string | undefined;
  readonly base: string;
  readonly assignment?: string | undefined;
  readonly criteria?: readonly string[] | undefined;
  /** A task whose text and criteria come before those two. */
  readonly task?: string | undefined;
  /** Names that no member has, and yet a pane. */
  readonly taken: readonly string[];
}

const askOperator = "Ask the operator with say.";

function usableGrant(store: Store, coordinator: number): Grant {
  const { name, coordinator: superior } = memberWithId(store, coordinator);
  if (superior) throw new Refusal("A worker cannot start workers. Do it yourself, or report that you are blocked.");
  if (coordinator === operatorId)
    throw new Refusal("Agents start workers, after: grant NAME PROVIDER. For one of your own: add PROVIDER --worktree");
  const [grant] = grantsFor(store, coordinator);
  if (!grant) throw new Refusal(`You have no grant to start workers. Ask the operator to run: grant ${name} PROVIDER`);
  if (grant.isExpired) throw new Refusal(`Your grant expired at ${dayAndTime(grant.expiresAt)}. ${askOperator}`);
  if (grant.used >= grant.total)
    throw new Refusal(`You have started all the workers that your grant gives (${grant.total}). ${askOperator}`);
  return grant;
}

/** The grant's own spellings, so that no word of the coordinator's reaches a command line. */
function choiceIn(grant: Grant, asked: Hiring): Pick<WorkerOrder, "provider" | "model"> {
  const same = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();
  const notGranted = (what: string): Refusal =>
    new Refusal(`Your grant does not cover ${what}. It covers ${providersText(grant)}.`);
  const [provider, models = []] = Object.entries(grant.providers).find(([name]) => same(name, asked.provider)) ?? [];
  if (!provider) throw notGranted(`the provider ${quoted(asked.provider)}`);
  if (asked.model === undefined) return { provider, model: models[0] ?? null };
  const model = models.find((each) => same(each, asked.model!));
  if (model) return { provider, model };
  if (models.length === 0) throw new Refusal(`Your grant gives no choice of model for ${provider}. Leave --model out.`);
  throw notGranted(`the model ${quoted(asked.model)} for ${provider}`);
}

function checkHasPlace(store: Store, coordinator: number, { atOnce }: Grant): void {
  const running = workersWhere(
    store,
    "m.coordinator = ? AND (state = 'starting' OR (presence = 'here' AND tree NOT NULL))",
    coordinator,
  );
  if (running.length < atOnce) return;
  const done = running.find(({ state }) => state === "done");
  const wayOut = done
    ? `Free a place with: worker stop ${done.name}`
    : "End your turn until one reports, or end one with: worker stop NAME";
  const names = running.map(({ name }) => name);
  throw new Refusal(`You have ${workersText(names)}, and your grant allows ${atOnce} at once. ${wayOut}`);
}

function briefIn(store: Store, asked: Hiring): Pick<Worker, "assignment" | "criteria"> {
  const task = asked.task === undefined ? undefined : taskNamed(store, asked.task);
  const assignment = plainText([task?.title, task?.details, asked.assignment].filter(Boolean).join("\n")).trim();
  const criteria = [...(task?.criteria ?? []), ...(asked.criteria ?? [])]
    .map((each) => oneLine(each, Infinity))
    .filter(Boolean);
  if (!assignment) throw new Refusal("Say what the worker is to do, or name a task with --task.", true);
  if (criteria.length === 0)
    throw new Refusal("Say how the worker knows that it is done, as in: --criteria 'npm test passes'", true);
  return { assignment, criteria };
}

/** One that has never been in the room, so that its name brings no mail, no worktree and no other agent's settings. */
function newMember(store: Store, taken: readonly string[]): { id: number; name: string } {
  const namesIn = (table: string) => store.column<string>(`SELECT name FROM ${table}`);
  const inUse = [...taken, ...namesIn("worktrees")];
  const refused = store
    .all<{ id: number; name: string }>(
      "SELECT id, name FROM workers JOIN members ON id = member WHERE state = 'removed' AND checkout IS NULL",
    )
    .find(({ name }) => !inUse.includes(name));
  if (refused) return refused;
  const count = store.value<number>("SELECT count(*) FROM workers")!;
  const name = freeName(`worker-${count + 1}`, [...inUse, ...namesIn("members")]);
  const id = store.run("INSERT INTO members (name, kind, presence) VALUES (?, 'agent', 'left')", name);
  return { id, name };
}

/** Takes a place of the grant's. `workerStarted` or `workerNotStarted` must follow. */
export function hireWorker(store: Store, asked: Hiring): WorkerOrder {
  const { coordinator, base } = asked;
  const grant = usableGrant(store, coordinator);
  const { provider, model } = choiceIn(grant, asked);
  const { assignment, criteria } = briefIn(store, asked);
  checkHasPlace(store, coordinator, grant);
  const { id: member, name } = newMember(store, asked.taken);
  const description = `A worker of ${grant.member}`;
  store.run("UPDATE members SET coordinator = ?, description = ? WHERE id = ?", coordinator, description, member);
  store.run(
    "INSERT OR REPLACE INTO workers (member, provider, model, assignment, criteria, started_at) VALUES (?, ?, ?, ?, ?, ?)",
    ...[member, provider, model, assignment, JSON.stringify(criteria), store.now],
  );
  store.run("UPDATE grants SET used = used + 1 WHERE member = ?", coordinator);
  return { member, name, provider, model, repository: grant.repository, base };
}

export function workerStarted(store: Store, { member, tree }: { member: number; tree: WorkerTree }): Worker {
  store.run("UPDATE workers SET state = 'working', tree = ? WHERE member = ?", JSON.stringify(tree), member);
  const [worker, to] = [workerWithId(store, member)!, memberWithId(store, member)];
  // What the operator says to the room is not for a worker.
  const open = "SELECT id FROM channels WHERE kind = 'public'";
  store.run(`UPDATE channel_members SET is_muted = 1 WHERE member = ? AND channel IN (${open})`, member);
  store.append({ type: "worker", change: "started", coordinator: worker.coordinator }, member);
  instruct(store, to, inductionText(worker));
  const message = postDirect(store, { author: to.coordinator!, to, urgency: "wake", text: assignmentText(worker) });
  store.run("UPDATE workers SET message = ? WHERE member = ?", message, member);
  if (to.presence !== "here") loseWorker(store, member, "ended as it started,");
  return workerWithId(store, member)!;
}

/** It does not count against the grant. */
export function workerNotStarted(store: Store, member: number): void {
  store.run("UPDATE workers SET state = 'removed' WHERE member = ?", member);
  store.run("UPDATE grants SET used = max(used - 1, 0) WHERE member = ?", memberWithId(store, member).coordinator!);
}
