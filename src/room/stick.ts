// The stick is a checkout's one open turn. A unique index makes two holders impossible.
import { Refusal } from "../shared/refusal.js";
import { plainText } from "../shared/text.js";
import { memberNamed, members, memberWithId, operatorId } from "./members.js";
import { messageWithId, notify, post } from "./messages.js";
import { hasRead, quieten } from "./receipts.js";
import { isoTime, type Store } from "./store.js";
import type { Handoff, Member, Stick, TurnEnding } from "./types.js";

interface Turn {
  readonly id: number;
  readonly checkout: number;
  readonly holder: number;
  readonly startedAt: number;
  readonly grantMessage: number | null;
}

const selectOpenTurns = `SELECT id, checkout, holder, started_at AS startedAt, grant_message AS grantMessage
  FROM turns WHERE ended_at IS NULL`;

function openTurn(store: Store, checkout: number): Turn | undefined {
  return store.get<Turn>(`${selectOpenTurns} AND checkout = ?`, checkout);
}

function queueOf(store: Store, checkout: number): Member[] {
  const waiters = store.all<{ member: number }>(
    "SELECT member FROM waiters WHERE checkout = ? ORDER BY place",
    checkout,
  );
  return waiters.map(({ member }) => memberWithId(store, member));
}

function startTurn(store: Store, checkout: number, holder: Member, grantMessage: number | null): number {
  store.run("DELETE FROM waiters WHERE member = ?", holder.id);
  const sql = "INSERT INTO turns (checkout, holder, started_at, grant_message) VALUES (?, ?, ?, ?)";
  const turn = store.run(sql, checkout, holder.id, store.now, grantMessage);
  store.append({ type: "granted", turn, isTaken: grantMessage === null }, holder.id);
  return turn;
}

function endTurn(store: Store, turn: Turn, ending: TurnEnding, handoffMessage: number | null = null): void {
  const sql = "UPDATE turns SET ended_at = ?, ending = ?, handoff_message = ? WHERE id = ?";
  store.run(sql, store.now, ending, handoffMessage, turn.id);
  // A grant that was never read is no reason to wake anyone now.
  if (turn.grantMessage !== null) quieten(store, turn.holder, turn.grantMessage);
  store.append({ type: "turn-ended", turn: turn.id, ending }, turn.holder);
}

function stickOf(store: Store, checkout: number): Stick {
  const turn = openTurn(store, checkout);
  return {
    checkout: store.get<{ path: string }>("SELECT path FROM checkouts WHERE id = ?", checkout)!.path,
    holder: turn ? memberWithId(store, turn.holder).name : null,
    turn: turn?.id ?? null,
    since: turn ? isoTime(turn.startedAt) : null,
    queue: queueOf(store, checkout).map(({ name }) => name),
  };
}

/** The room's own checkout comes first. */
export function sticks(store: Store): Stick[] {
  const checkouts = new Set(members(store).flatMap(({ checkout }) => checkout ?? []));
  return [...checkouts].map((checkout) => stickOf(store, checkout));
}

export interface Taking extends Stick {
  readonly state: "granted" | "queued";
  /** What the holder before left for whoever comes next. */
  readonly handoff: Handoff | null;
}

/** Harmless to repeat. The operator does not queue: the holder loses the stick and is told. */
export function take(store: Store, memberId: number): Taking {
  const member = memberWithId(store, memberId);
  const checkout = member.checkout!;
  const turn = openTurn(store, checkout);
  if (turn?.holder === member.id) return { state: "granted", ...stickOf(store, checkout), handoff: null };
  if (turn && member.id !== operatorId) {
    if (
      store.get("INSERT OR IGNORE INTO waiters (member, checkout) VALUES (?, ?) RETURNING place", member.id, checkout)
    ) {
      store.append({ type: "queued" }, member.id);
    }
    return { state: "queued", ...stickOf(store, checkout), handoff: null };
  }
  if (turn) takeAway(store, turn);
  const last = store.get<{ message: number | null }>(
    "SELECT handoff_message AS message FROM turns WHERE checkout = ? AND holder IS NOT NULL ORDER BY id DESC LIMIT 1",
    checkout,
  );
  startTurn(store, checkout, member, null);
  return {
    state: "granted",
    ...stickOf(store, checkout),
    handoff: last?.message ? messageWithId(store, last.message).handoff : null,
  };
}

function takeAway(store: Store, turn: Turn): void {
  endTurn(store, turn, "taken");
  const text = "The operator took the stick from you. Stop editing. Call stick_take when you need to write again.";
  notify(store, memberWithId(store, turn.holder), "quiet", text);
}

export interface Passing extends Omit<Handoff, "to"> {
  readonly member: number;
  readonly to?: string;
}

/** To the named member, else to the longest waiter, else to nobody. The operator may pass it whoever holds it. */
export function pass(store: Store, { member: memberId, to, ...notes }: Passing): Stick & { id: number } {
  const member = memberWithId(store, memberId);
  const named = to === undefined ? undefined : memberNamed(store, to);
  const checkout = (member.id === operatorId ? named : undefined)?.checkout ?? member.checkout!;
  const turn = openTurn(store, checkout);
  if (turn?.holder !== member.id && member.id !== operatorId) {
    const holder = turn ? memberWithId(store, turn.holder).name : "Nobody";
    throw new Refusal(`${holder} holds the stick, so you cannot pass it. Call stick_take to ask for it.`);
  }
  if (named) checkSuccessor(member, named, checkout);
  const next = named ?? queueOf(store, checkout)[0];
  if (!turn && !next) throw new Refusal("The stick is free, and nobody waits for it. Name who gets it with --to.");
  const handoff: Handoff = {
    to: next?.name ?? null,
    status: checkedNote("status", notes.status),
    next_action: checkedNote("next_action", notes.next_action),
    artifacts: notes.artifacts.map(plainText),
  };
  const isOwn = turn?.holder === member.id;
  if (turn && !isOwn) {
    if (turn.holder === next?.id) throw new Refusal(`${next.name} holds the stick already. Send it a message instead.`);
    takeAway(store, turn);
  }
  const recipients = next ? [{ member: next, urgency: "wake" as const }] : [];
  const id = post(store, { author: member.id, kind: "handoff", text: textOf(handoff), handoff, recipients });
  if (turn && isOwn) endTurn(store, turn, "passed", id);
  if (next) startTurn(store, checkout, next, id);
  return { id, ...stickOf(store, checkout) };
}

function checkSuccessor(member: Member, next: Member, checkout: number): void {
  if (next.id === member.id) throw new Refusal("You cannot pass the stick to yourself. Name someone else, or nobody.");
  if (next.presence === "exited")
    throw new Refusal(`${next.name} has exited. Pass the stick to someone else, or to nobody.`);
  if (next.checkout !== checkout && next.id !== operatorId) {
    throw new Refusal(`${next.name} works in another checkout, which has its own stick. Send it a message instead.`);
  }
}

function checkedNote(field: string, raw: string): string {
  const text = plainText(raw).trim();
  if (!text) throw new Refusal(`The handoff's ${field} is blank. Say what is done and what comes next.`, true);
  return text;
}

function textOf({ status, next_action, artifacts }: Handoff): string {
  return `Status: ${status}\nNext: ${next_action}${artifacts.length > 0 ? `\nFiles: ${artifacts.join(", ")}` : ""}`;
}

/**
 * An agent's model has ended its turn. If nobody waits, its stick is let go without a word.
 * Returns those who wait for it to hand off.
 */
export function rest(store: Store, member: number): string[] {
  const turn = store.get<Turn>(`${selectOpenTurns} AND holder = ?`, member);
  if (!turn || (turn.grantMessage !== null && !hasRead(store, member, turn.grantMessage))) return [];
  const waiting = queueOf(store, turn.checkout).map(({ name }) => name);
  if (waiting.length === 0) endTurn(store, turn, "released");
  return waiting;
}

/** A member whose program has ended leaves the queue, and its stick goes to the longest waiter. */
export function giveUp(store: Store, member: Member): void {
  moveOn(store, member, "exited", "exited");
}

/** The same for an agent that has hit its usage limit, and so cannot hand off. */
export function stepAside(store: Store, member: number): void {
  moveOn(store, memberWithId(store, member), "released", "hit its usage limit");
}

function moveOn(store: Store, member: Member, ending: TurnEnding, cause: string): void {
  store.run("DELETE FROM waiters WHERE member = ?", member.id);
  const turn = store.get<Turn>(`${selectOpenTurns} AND holder = ?`, member.id);
  if (!turn) return;
  endTurn(store, turn, ending);
  const [next] = queueOf(store, turn.checkout);
  if (!next) return;
  const text = `You now hold the stick. ${member.name} ${cause} with no handoff, so check git status for half-done work.`;
  startTurn(store, turn.checkout, next, notify(store, next, "wake", text));
}

/** No turn and no queue outlives the server that watched over its members. */
export function breakOpenTurns(store: Store): void {
  store.run("DELETE FROM waiters");
  for (const turn of store.all<Turn>(selectOpenTurns)) endTurn(store, turn, "broken");
}
