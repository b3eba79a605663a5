// How a stick moves on when its holder does not pass it.

import { grantUnreadMsMax, handoffTextMax, namedFilesMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { plainText, quoted } from "../../shared/text.js";
import { checkoutAt, checkoutPath } from "../checkouts.js";
import { messageWithId, notify, post } from "../conversation/messages.js";
import { hasRead, quieten } from "../mail/receipts.js";
import { memberNamed, members, memberWithId, operatorId } from "../members/members.js";
import type { Store } from "../storage/store.js";
import type { ChangedFiles, Member, Stick, Urgency } from "../types.js";
import { noteSilence } from "../workers/news.js";
import {
  endTurn,
  handOff,
  isHeeded,
  type OpenTurn,
  openTurn,
  selectOpenTurns,
  startTurn,
  stickOf,
  takeAway,
  turnHeldBy,
} from "./stick.js";
import { ableWaiters, dequeue } from "./waiters.js";

export function grantNext(store: Store, checkout: number, cause: string, urgency: Urgency = "wake"): void {
  const [next] = ableWaiters(store, checkout);
  if (next) startTurn(store, checkout, next, notify(store, next, urgency, `You now hold the stick. ${cause}`));
}

function turnIfOpen(store: Store, id: number): OpenTurn | undefined {
  return store.get<OpenTurn>(`${selectOpenTurns} AND id = ?`, id);
}

/**
 * An agent's model has ended its turn. If nobody waits, its stick is let go without a word.
 * Returns those who wait for it to hand off.
 */
export function rest(store: Store, member: number): string[] {
  noteSilence(store, member);
  const turn = turnHeldBy(store, member);
  if (!turn || (turn.grantMessage !== null && !hasRead(store, member, turn.grantMessage))) return [];
  const waiting = ableWaiters(store, turn.checkout).map(({ name }) => name);
  if (waiting.length === 0) endTurn(store, turn, "released");
  return waiting;
}

/** A member whose program has ended leaves the queue, and its stick goes to the longest waiter. */
export function giveUp(store: Store, member: Member): void {
  dequeue(store, member.id);
  const turn = turnHeldBy(store, member.id);
  if (!turn) return;
  endTurn(store, turn, "exited");
  // The wake waits for `tellDirtyFiles`, since no rule can ask git.
  grantNext(store, turn.checkout, `${member.name} exited with no handoff.`, "quiet");
}

/** For the successor of a dead holder. `files` is null if git could not say in time. */
export function tellDirtyFiles(store: Store, news: { turn: number; files: readonly string[] | null }): void {
  const turn = turnIfOpen(store, news.turn);
  if (!turn) return;
  const holder = memberWithId(store, turn.holder);
  if (turn.grantMessage === null) {
    if (news.files?.length !== 0) notify(store, holder, "steer", dirtyText(news.files));
    return;
  }
  quieten(store, holder.id, turn.grantMessage);
  const message = notify(store, holder, "wake", dirtyText(news.files));
  store.run("UPDATE turns SET grant_message = ? WHERE id = ?", message, turn.id);
}

function dirtyText(files: readonly string[] | null): string {
  if (!files) return "Check git status for the last holder's half-done work.";
  if (files.length === 0) return "The last holder left no uncommitted changes.";
  const named = files.slice(0, namedFilesMax).map((file) => plainText(JSON.stringify(file)));
  const more = files.length > named.length ? ` and ${files.length - named.length} more` : "";
  return `The last holder left these files dirty, and perhaps half done: ${named.join(", ")}${more}.`;
}

/** A holder turns the stick down, or a waiter leaves the queue. */
export function decline(
  store: Store,
  { member: memberId, reason, path }: { member: number; reason: string; path?: string },
): Stick {
  const member = memberWithId(store, memberId);
  const turn = path ? openTurn(store, checkoutAt(store, path)) : turnHeldBy(store, member.id);
  if (turn?.holder !== member.id) {
    if (!dequeue(store, member.id)) throw new Refusal("You neither hold the stick nor wait for it. Carry on.");
    store.append({ type: "unqueued" }, member.id);
    return stickOf(store, member.checkout!);
  }
  endTurn(store, turn, "declined");
  const giver = turn.grantMessage === null ? undefined : messageWithId(store, turn.grantMessage).from;
  const recipients = members(store)
    .filter(({ name }) => name === giver)
    .map((each) => ({ member: each, urgency: "wake" as const }));
  const why = plainText(reason).trim();
  post(store, { author: member.id, kind: "text", text: `I decline the stick${why ? `: ${why}` : "."}`, recipients });
  grantNext(store, turn.checkout, `${member.name} declined it.`);
  return stickOf(store, turn.checkout);
}

interface PassingOn {
  readonly holder?: string;
  readonly path?: string;
  readonly dirty?: readonly string[] | null;
}

/** The operator moves a stick to the longest waiter: that of a checkout, of a holder, or else the room's own. */
export function passOn(store: Store, { holder: holderName, path, dirty = null }: PassingOn = {}): Stick {
  const turn =
    holderName === undefined || path
      ? openTurn(store, path ? checkoutAt(store, path) : memberWithId(store, operatorId).checkout!)
      : turnHeldBy(store, memberNamed(store, holderName).id);
  if (!turn) {
    const who = holderName === undefined ? "Nobody holds the stick" : `${quoted(holderName)} holds no stick`;
    throw new Refusal(`${who}. Give it to someone with: stick pass --to NAME`);
  }
  if (ableWaiters(store, turn.checkout).length === 0) {
    throw new Refusal("Nobody who can use the stick waits for it. Give it to someone with: stick pass --to NAME");
  }
  if (turn.holder === operatorId) endTurn(store, turn, "released");
  else takeAway(store, turn);
  const { name } = memberWithId(store, turn.holder);
  grantNext(store, turn.checkout, `It was moved on from ${name} with no handoff. ${dirtyText(dirty)}`);
  return stickOf(store, turn.checkout);
}

/** An agent has come to a dialog or a usage limit, or has got past it. */
export function setStalled(store: Store, { member, isStalled }: { member: number; isStalled: boolean }): void {
  store.run("UPDATE members SET is_stalled = ? WHERE id = ? AND presence = 'here'", Number(isStalled), member);
  const checkout = store.value<number>("SELECT checkout FROM waiters WHERE member = ?", member);
  if (!checkout) return;
  store.append({ type: isStalled ? "stalled" : "recovered" }, member);
  if (!openTurn(store, checkout)) grantNext(store, checkout, "It came free while you were held up.");
}

export interface Holding {
  readonly turn: number;
  readonly checkout: number;
  readonly path: string;
  readonly holder: number;
  /** Those who could use the stick now. */
  readonly waiting: readonly string[];
  /** Null unless the holder has yet to hear of its turn and someone waits. */
  readonly lapsesAt: number | null;
}

function lapseTimeOf(store: Store, turn: OpenTurn): number | null {
  const isSafe = turn.holder === operatorId || isHeeded(store, turn) || ableWaiters(store, turn.checkout).length === 0;
  return isSafe ? null : turn.startedAt + grantUnreadMsMax;
}

export function holdings(store: Store): Holding[] {
  return store.all<OpenTurn>(selectOpenTurns).map((turn) => ({
    turn: turn.id,
    checkout: turn.checkout,
    path: checkoutPath(store, turn.checkout),
    holder: turn.holder,
    waiting: ableWaiters(store, turn.checkout).map(({ name }) => name),
    lapsesAt: lapseTimeOf(store, turn),
  }));
}

/** Moves an unread grant on, if its time is up. */
export function lapse(store: Store, turnId: number): void {
  const turn = turnIfOpen(store, turnId);
  if (!turn || store.now < (lapseTimeOf(store, turn) ?? Infinity)) return;
  endTurn(store, turn, "lapsed");
  const holder = memberWithId(store, turn.holder);
  // Back in the queue, two agents that cannot be reached would hand it to and fro for ever. This wake waits instead.
  notify(store, holder, "wake", "The stick moved on before you could be told. Call stick_take if you still need it.");
  grantNext(store, turn.checkout, `${holder.name} could not be reached.`);
}

/** Hands off for a holder that sits idle, if someone still waits. */
export function passForIdle(store: Store, idle: { turn: number; lastAnswer: string; changed?: ChangedFiles }): void {
  const turn = turnIfOpen(store, idle.turn);
  const [next] = turn ? ableWaiters(store, turn.checkout) : [];
  if (!turn || !next) return;
  const holder = memberWithId(store, turn.holder);
  const answer = plainText(idle.lastAnswer).trim() || "(none)";
  const handoff = {
    to: next.name,
    status: answer.length > handoffTextMax ? `${answer.slice(0, handoffTextMax - 1)}…` : answer,
    next_action: `${holder.name} stopped without a handoff. Check what it changed, then go on with your own task.`,
    artifacts: [],
    isAutomatic: true,
    changed: idle.changed,
  };
  handOff(store, { author: holder.id, checkout: turn.checkout, own: turn, next, handoff });
  notify(store, holder, "quiet", `You were idle while ${next.name} waited, so the stick moved on.`);
}
