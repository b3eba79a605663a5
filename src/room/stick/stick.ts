// The stick is a checkout's one open turn. A unique index makes two holders impossible.

import { localMachine } from "../../shared/places.js";
import { Refusal } from "../../shared/refusal.js";
import { plainText } from "../../shared/text.js";
import { changedText } from "../../shared/texts/file-lists.js";
import { checkoutAt, checkoutPath } from "../checkouts.js";
import { messageWithId, notify, post } from "../conversation/messages.js";
import { forward, hasRead, quieten } from "../mail/receipts.js";
import { memberNamed, members, memberWithId, operatorId } from "../members/members.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Handoff, Member, Stick, TurnEnding } from "../types.js";
import { ableWaiters, dequeue, enqueue, overtake, queueOf } from "./waiters.js";

export interface OpenTurn {
  readonly id: number;
  readonly checkout: number;
  readonly holder: number;
  readonly startedAt: number;
  readonly grantMessage: number | null;
  readonly isAccepted: number;
}

export const selectOpenTurns = `SELECT id, checkout, holder, started_at AS startedAt, grant_message AS grantMessage,
  is_accepted AS isAccepted FROM turns WHERE ended_at IS NULL`;

export function openTurn(store: Store, checkout: number): OpenTurn | undefined {
  return store.get<OpenTurn>(`${selectOpenTurns} AND checkout = ?`, checkout);
}

export function turnHeldBy(store: Store, member: number): OpenTurn | undefined {
  return store.get<OpenTurn>(`${selectOpenTurns} AND holder = ?`, member);
}

/** Whether the holder knows that it has the stick. */
export function isHeeded(store: Store, { holder, grantMessage, isAccepted }: OpenTurn): boolean {
  return grantMessage === null || isAccepted === 1 || hasRead(store, holder, grantMessage);
}

/** The last handoff, until a holder has worked from it. */
export function openHandoff(store: Store, checkout: number): number | null {
  return store.value<number>("SELECT handoff FROM checkouts WHERE id = ?", checkout) ?? null;
}

export function startTurn(store: Store, checkout: number, holder: Member, grantMessage: number | null): number {
  dequeue(store, holder.id);
  const last = store.get<{ holder: number; ending: TurnEnding }>(
    "SELECT holder, ending FROM turns WHERE checkout = ? AND holder IS NOT NULL ORDER BY id DESC LIMIT 1",
    checkout,
  );
  const sql = "INSERT INTO turns (checkout, holder, started_at, grant_message) VALUES (?, ?, ?, ?)";
  const turn = store.run(sql, checkout, holder.id, store.now, grantMessage);
  const succeedsDead = last?.ending === "exited" && last.holder !== holder.id;
  store.append({ type: "granted", turn, isTaken: grantMessage === null, succeedsDead }, holder.id);
  const handoff = openHandoff(store, checkout);
  if (handoff !== null && grantMessage !== null) forward(store, handoff, holder.id, "quiet");
  return turn;
}

export function endTurn(store: Store, turn: OpenTurn, ending: TurnEnding, handoffMessage: number | null = null): void {
  const sql = "UPDATE turns SET ended_at = ?, ending = ?, handoff_message = ? WHERE id = ?";
  store.run(sql, store.now, ending, handoffMessage, turn.id);
  // A grant or a handoff that was never read is no reason to wake anyone now.
  for (const message of [turn.grantMessage, openHandoff(store, turn.checkout)]) {
    if (message !== null) quieten(store, turn.holder, message);
  }
  if (handoffMessage !== null || (ending !== "declined" && ending !== "undid" && isHeeded(store, turn))) {
    store.run("UPDATE checkouts SET handoff = NULL WHERE id = ?", turn.checkout);
  }
  store.append({ type: "turn-ended", turn: turn.id, ending }, turn.holder);
}

export function stickOf(store: Store, checkout: number): Stick {
  const turn = openTurn(store, checkout);
  return {
    checkout: checkoutPath(store, checkout),
    holder: turn ? memberWithId(store, turn.holder).name : null,
    turn: turn?.id ?? null,
    since: turn ? isoTime(turn.startedAt) : null,
    queue: queueOf(store, checkout).map(({ name }) => name),
  };
}

/** The room's own checkout comes first. */
export function sticks(store: Store): Stick[] {
  // The operator may hold the stick of a checkout that everyone has left.
  const checkouts = new Set(
    [...members(store), ...store.all<OpenTurn>(selectOpenTurns)].flatMap(({ checkout }) => checkout ?? []),
  );
  return [...checkouts].map((checkout) => stickOf(store, checkout));
}

interface Taking extends Stick {
  readonly state: "granted" | "queued";
  /** What the holder before left for whoever comes next. */
  readonly handoff: Handoff | null;
}

/** Harmless to repeat. The operator does not queue: the holder loses the stick and is told. */
export function take(store: Store, memberId: number): Taking {
  const member = memberWithId(store, memberId);
  return takeIn(store, member.checkout!, member);
}

/** The operator belongs to the room's own checkout, and may take the stick of any. */
export function takeAt(store: Store, path: string): Taking {
  return takeIn(store, checkoutAt(store, path), memberWithId(store, operatorId));
}

function takeIn(store: Store, checkout: number, member: Member): Taking {
  const turn = openTurn(store, checkout);
  if (turn?.holder === member.id) {
    if (!turn.isAccepted) store.run("UPDATE turns SET is_accepted = 1 WHERE id = ?", turn.id);
    return { state: "granted", ...stickOf(store, checkout), handoff: null };
  }
  if (turn && member.id !== operatorId) {
    enqueue(store, member);
    return { state: "queued", ...stickOf(store, checkout), handoff: null };
  }
  if (turn) takeAway(store, turn);
  const handoff = openHandoff(store, checkout);
  startTurn(store, checkout, member, null);
  return {
    state: "granted",
    ...stickOf(store, checkout),
    handoff: handoff === null ? null : messageWithId(store, handoff).handoff,
  };
}

/** A member takes the stick out of turn, and tells its holder and the operator why. */
export function takeOver(store: Store, { member: memberId, reason }: { member: number; reason: string }): Taking {
  const member = memberWithId(store, memberId);
  const turn = openTurn(store, member.checkout!);
  if (!turn || turn.holder === member.id || member.id === operatorId) return take(store, memberId);
  const why = plainText(reason).trim();
  if (!why) throw new Refusal("A takeover needs a reason. Say why the holder should lose the stick.", true);
  if (turn.holder === operatorId) throw new Refusal("The operator holds the stick. Ask for it with say.");
  overtake(store, turn.checkout, member, () => "Call stick_take to queue.");
  endTurn(store, turn, "taken");
  const recipients = [turn.holder, operatorId].map((id) => ({
    member: memberWithId(store, id),
    urgency: "quiet" as const,
  }));
  const text = `I took the stick from ${recipients[0]!.member.name}: ${why}`;
  post(store, { author: member.id, kind: "text", text, recipients });
  return take(store, memberId);
}

export function takeAway(store: Store, turn: OpenTurn): void {
  endTurn(store, turn, "taken");
  const text = "The operator took the stick from you. Do not edit until it is yours again: stick_take queues you.";
  notify(store, memberWithId(store, turn.holder), "quiet", text);
}

export interface Passing extends Omit<Handoff, "to"> {
  readonly member: number;
  readonly to?: string;
  /** Whose stick, if not that of the member's own checkout. Only the operator holds others. */
  readonly path?: string;
}

/** To the named member, else to the longest waiter, else to nobody. The operator may pass it whoever holds it. */
export function pass(store: Store, { member: memberId, to, path, ...notes }: Passing): Stick & { id: number } {
  const member = memberWithId(store, memberId);
  const named = to === undefined ? undefined : memberNamed(store, to);
  const checkout =
    (member.id === operatorId ? named : undefined)?.checkout ?? (path ? checkoutAt(store, path) : member.checkout!);
  const turn = openTurn(store, checkout);
  if (turn?.holder !== member.id && member.id !== operatorId) {
    const holder = turn ? memberWithId(store, turn.holder).name : "Nobody";
    const wayOut = "Call stick_take to ask for it, or tell the next one with say and their @name.";
    throw new Refusal(`${holder} holds the stick, so you cannot pass it. ${wayOut}`);
  }
  if (named) checkSuccessor(member, named, checkout);
  if (named && member.id !== operatorId) {
    overtake(store, checkout, named, (first) => `Pass the stick to ${first}, and tell ${named.name} with say.`);
  }
  const next = named ?? ableWaiters(store, checkout)[0];
  if (!turn && !next) throw new Refusal("The stick is free, and nobody waits for it. Name who gets it with --to.");
  const handoff: Handoff = {
    to: next?.name ?? null,
    status: checkedNote("status", notes.status),
    next_action: checkedNote("next_action", notes.next_action),
    artifacts: notes.artifacts.map(plainText),
    changed: notes.changed,
  };
  const isOwn = turn?.holder === member.id;
  if (turn && !isOwn) {
    if (turn.holder === next?.id) throw new Refusal(`${next.name} holds the stick already. Send it a message instead.`);
    takeAway(store, turn);
  }
  const id = handOff(store, { author: member.id, checkout, own: isOwn ? turn : undefined, next, handoff });
  return { id, ...stickOf(store, checkout) };
}

interface HandingOff {
  readonly author: number;
  readonly checkout: number;
  /** The author's turn, which this ends. */
  readonly own: OpenTurn | undefined;
  readonly next: Member | undefined;
  readonly handoff: Handoff;
}

/** Returns the handoff's message. */
export function handOff(store: Store, { author, checkout, own, next, handoff }: HandingOff): number {
  const recipients = next ? [{ member: next, urgency: "wake" as const }] : [];
  const id = post(store, { author, kind: "handoff", text: textOf(handoff), handoff, recipients });
  if (own) endTurn(store, own, handoff.isAutomatic ? "idle" : "passed", id);
  if (next) startTurn(store, checkout, next, id);
  store.run("UPDATE checkouts SET handoff = ? WHERE id = ?", id, checkout);
  return id;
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

function textOf({ status, next_action, artifacts, isAutomatic, changed }: Handoff): string {
  const label = isAutomatic ? "Automatic handoff. Last answer" : "Status";
  const claimed = artifacts.length > 0 && `Files: ${artifacts.join(", ")}`;
  const seen = changed && `Git says turn ${changed.turn} changed: ${changedText(changed)}`;
  return [`${label}: ${status}`, `Next: ${next_action}`, claimed, seen].filter(Boolean).join("\n");
}

/** No turn and no queue outlives the server that watched over its members. */
export function breakOpenTurns(store: Store): void {
  const isHere = "checkout IN (SELECT id FROM checkouts WHERE host = ?)";
  store.run(`DELETE FROM waiters WHERE ${isHere}`, localMachine);
  for (const turn of store.all<OpenTurn>(`${selectOpenTurns} AND ${isHere}`, localMachine))
    endTurn(store, turn, "broken");
}
