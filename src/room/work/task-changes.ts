// Adding, taking, giving and finishing tasks.
import { openTasksMax } from "../../shared/limits.js";
import { checkedName } from "../../shared/names.js";
import { Refusal } from "../../shared/refusal.js";
import { oneLine, plainText } from "../../shared/text.js";
import { defaultBoard, isClosed, taskBrief, taskRef, taskRefs } from "../../shared/texts/task-text.js";
import { memberEverNamed, memberNamed, memberWithId, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import { addNeeds, dropNeeds, freedBy, idsOf } from "./task-needs.js";
import { assignment, formerOwner, moveHeadline, postUnblocked, proposal, toldOfMove } from "./task-news.js";
import { dropStaleWakes, postNews, type TaskNews } from "./task-thread.js";
import { boardNamed, isBlocked, isOpen, openTasksOf, taskNamed, tasksWhere, taskWithId } from "./tasks.js";
import type { Task, TaskState } from "./types.js";

/** Who acts, and on which task. */
export interface OnTask {
  readonly actor: number;
  readonly task: string;
}

interface TaskFields {
  readonly title?: string;
  readonly details?: string;
  readonly criteria?: readonly string[];
  readonly board?: string;
  readonly needs?: readonly string[];
}

function setFields(store: Store, id: number, { title, details, criteria, board, needs = [] }: TaskFields): void {
  const line = (text: string): string => oneLine(text, Infinity);
  if (title !== undefined && !line(title)) throw new Refusal("The task's title is empty. Give it some text.", true);
  store.run(
    `UPDATE tasks SET title = coalesce(?, title), details = coalesce(?, details), criteria = coalesce(?, criteria),
       board = coalesce(?, board) WHERE id = ?`,
    title === undefined ? null : line(title),
    details === undefined ? null : plainText(details).trim(),
    criteria === undefined ? null : JSON.stringify(criteria.map(line).filter(Boolean)),
    board === undefined ? null : checkedName(board),
    id,
  );
  addNeeds(store, id, needs);
}

function checkOpenTasksLimit(store: Store): void {
  if (store.value<number>(`SELECT count(*) FROM tasks WHERE ${isOpen}`)! < openTasksMax) return;
  throw new Refusal(`A room has at most ${openTasksMax} open tasks. Finish or cancel some.`);
}

export function addTask(
  store: Store,
  {
    actor,
    owner,
    isProposal,
    ...fields
  }: TaskFields & { actor: number; title: string; owner?: string; isProposal?: boolean },
): Task {
  checkOpenTasksLimit(store);
  // Before it has an id, which would be offered as the nearest match to an unknown one.
  idsOf(store, fields.needs ?? []);
  const id = store.run(
    `INSERT INTO tasks (board, title, details, criteria, state, is_proposal, owner, creator, created_at, changed_at)
     VALUES (?, '', '', '[]', ?, ?, ?, ?, ?, ?)`,
    defaultBoard,
    isProposal ? "proposed" : "todo",
    Number(isProposal === true),
    owner === undefined ? null : memberNamed(store, owner).id,
    actor,
    store.now,
    store.now,
  );
  setFields(store, id, fields);
  const task = taskWithId(store, id);
  if (isProposal) postNews(store, task, proposal(store, actor, task));
  else if (task.owner) postNews(store, task, { ...assignment(store, actor, task), change: "added" });
  else postNews(store, task, { actor, change: "added", headline: "added", body: taskBrief(task) });
  return taskWithId(store, id);
}

const isHeld = (store: Store, { owner }: Task): boolean =>
  owner !== null && memberEverNamed(store, owner).presence !== "left";

function changeable(store: Store, { actor, task: spelling }: OnTask): Task {
  const task = taskNamed(store, spelling);
  const isFree = task.state === "todo" && !isHeld(store, task);
  const entitled = [task.owner, task.creator];
  if (isFree || actor === operatorId || entitled.includes(memberWithId(store, actor).name)) return task;
  const ref = taskRef(task.id);
  throw new Refusal(
    `${ref} belongs to ${task.owner ?? task.creator}. Ask for the change with: task comment ${ref} TEXT`,
  );
}

function checkIsAccepted(task: Task): void {
  const ref = taskRef(task.id);
  if (task.state === "proposed")
    throw new Refusal(`${ref} is only proposed. It is accepted with: task move ${ref} todo`);
  if (isClosed(task)) throw new Refusal(`${ref} is ${task.state}. It is reopened with: task move ${ref} todo`);
}

function checkIsUnblocked({ id, blockedBy }: Task): void {
  if (blockedBy.length === 0) return;
  const wayOut = `Finish that first, or: task edit ${taskRef(id)} --drop-needs ${taskRef(blockedBy[0]!)}`;
  throw new Refusal(`${taskRef(id)} is blocked by ${taskRefs(blockedBy)}. ${wayOut}`);
}

/** The oldest task that can start: one's own before those that nobody has. */
function nextFor(store: Store, actor: number, board: string | undefined): Task {
  const [next] = tasksWhere(
    store,
    `state = 'todo' AND coalesce(tasks.owner = ?, true) AND coalesce(board = ?, true) AND NOT ${isBlocked}
     ORDER BY tasks.owner IS NULL, id LIMIT 1`,
    actor,
    board === undefined ? null : boardNamed(store, board),
  );
  if (!next) throw new Refusal("No task is ready to be claimed. tasks shows what is taken or blocked.");
  return next;
}

/** Harmless to repeat. A task whose owner has left the room is anybody's. */
export function claimTask(
  store: Store,
  { actor, task: spelling, board }: { actor: number; task?: string; board?: string },
): Task {
  const task = spelling === undefined ? nextFor(store, actor, board) : taskNamed(store, spelling);
  const isOwn = task.owner === memberWithId(store, actor).name;
  checkIsAccepted(task);
  if (!isOwn && isHeld(store, task)) {
    throw new Refusal(`${task.owner} has ${taskRef(task.id)} already. task claim alone takes the next free one.`);
  }
  if (isOwn && task.state === "doing") return task;
  checkIsUnblocked(task);
  dropStaleWakes(store, task);
  store.run("UPDATE tasks SET owner = ?, state = 'doing' WHERE id = ?", actor, task.id);
  store.run("UPDATE members SET activity = NULL WHERE id = ?", actor);
  postNews(store, task, { actor, change: "doing", headline: "claimed", tell: [[task.owner, "quiet"]] });
  return taskWithId(store, task.id);
}

/** With no `owner`, the task goes back to the board. */
export function assignTask(store: Store, { owner, ...on }: OnTask & { owner?: string }): Task {
  const { actor } = on;
  const before = changeable(store, on);
  checkIsAccepted(before);
  const member = owner === undefined ? undefined : memberNamed(store, owner);
  if ((member?.name ?? null) === before.owner) return before;
  dropStaleWakes(store, before);
  store.run("UPDATE tasks SET owner = ?, state = 'todo' WHERE id = ?", member?.id ?? null, before.id);
  const task = taskWithId(store, before.id);
  const news: TaskNews = member ? assignment(store, actor, task) : { actor, change: "released", headline: "released" };
  postNews(store, task, { ...news, tell: [...(news.tell ?? []), formerOwner(before)] });
  return taskWithId(store, task.id);
}

export function releaseTasksOf(store: Store, member: number): void {
  for (const { id } of openTasksOf(store, member)) assignTask(store, { actor: operatorId, task: `${id}` });
}

function checkMayAccept(actor: number, task: Task): void {
  const others = (voters: readonly string[] = []): number => voters.filter((name) => name !== task.creator).length;
  if (actor === operatorId || others(task.votes?.up) > others(task.votes?.down)) return;
  throw new Refusal(
    `${taskRef(task.id)} needs more votes for it than against it from the others, or the operator's word.`,
  );
}

function checkMove(store: Store, actor: number, task: Task, state: TaskState, note: string): void {
  if (state === "cancelled") return;
  if (state === "todo") {
    // Withdrawing a proposal and reopening it is no way round the vote.
    if (task.state === "proposed" || (task.state === "cancelled" && task.votes)) checkMayAccept(actor, task);
    if (isClosed(task)) checkOpenTasksLimit(store);
    return;
  }
  checkIsAccepted(task);
  checkIsUnblocked(task);
  if (state !== "doing" && actor !== operatorId && !note && !task.result) {
    throw new Refusal(`Say what came of ${taskRef(task.id)}, and what you checked, with --result TEXT.`, true);
  }
}

/** `result` is kept when the task is finished or cancelled. On the way back it is a note to the owner. */
export function moveTask(
  store: Store,
  { state, result = "", ...on }: OnTask & { state: Exclude<TaskState, "proposed">; result?: string },
): Task {
  const { actor } = on;
  const before = changeable(store, on);
  const note = plainText(result).trim();
  if (state === before.state && (!note || note === before.result)) return before;
  if (state !== before.state) checkMove(store, actor, before, state, note);
  const isEnd = state !== "todo" && state !== "doing";
  if (isEnd) dropStaleWakes(store, before);
  store.run(
    "UPDATE tasks SET state = ?, result = ?, owner = coalesce(owner, ?) WHERE id = ?",
    state,
    isEnd ? note || before.result : null,
    state === "todo" || state === "cancelled" ? null : actor,
    before.id,
  );
  const task = taskWithId(store, before.id);
  postNews(store, task, {
    actor,
    change: state,
    headline: moveHeadline(before, state),
    body: [note],
    tell: toldOfMove(before, task),
  });
  if (isClosed(task) && !isClosed(before))
    for (const freed of freedBy(store, task.id)) postUnblocked(store, actor, freed);
  return taskWithId(store, task.id);
}

export function editTask(
  store: Store,
  {
    actor,
    task: spelling,
    dropNeeds: dropped = [],
    ...fields
  }: OnTask & TaskFields & { dropNeeds?: readonly string[] },
): Task {
  const before = changeable(store, { actor, task: spelling });
  dropNeeds(store, before.id, dropped);
  setFields(store, before.id, fields);
  const task = taskWithId(store, before.id);
  const changed = (["title", "details", "criteria", "board", "needs"] as const).filter(
    (field) => JSON.stringify(task[field]) !== JSON.stringify(before[field]),
  );
  if (changed.length === 0) return task;
  const body = [...taskBrief(task), task.blockedBy.length > 0 ? `It waits for ${taskRefs(task.blockedBy)}.` : ""];
  const urgency = task.state === "doing" && changed.some((field) => field !== "board") ? "wake" : "quiet";
  postNews(store, task, {
    actor,
    change: "edited",
    headline: `edited (${changed.join(", ")})`,
    body,
    tell: [[task.owner, urgency]],
  });
  if (before.blockedBy.length > 0 && task.blockedBy.length === 0 && !isClosed(task)) postUnblocked(store, actor, task);
  return taskWithId(store, task.id);
}
