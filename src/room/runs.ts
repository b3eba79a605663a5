// Runs and their blackboards. An entry is committed together with what it says of mail, the stick and reviews.
import type { Entry, Given, Recorded, Setup } from "../plans/entries.js";
import { Refusal } from "../shared/refusal.js";
import { checkoutAt } from "./checkouts.js";
import { notify } from "./conversation/messages.js";
import { ack, hasRead, mail } from "./mail/receipts.js";
import { memberWithId, systemId } from "./members/members.js";
import { endTurn, openTurn, startTurn } from "./stick/stick.js";
import { grantNext } from "./stick/succession.js";
import { dequeue, queueOf } from "./stick/waiters.js";
import type { Store } from "./storage/store.js";
import type { Urgency } from "./types.js";
import { type Reviewing, review } from "./worktrees/reviews.js";

export interface StoredRun {
  readonly setup: Setup;
  readonly entries: readonly Recorded[];
}

function lastRunId(store: Store): number {
  return store.value<number>("SELECT max(id) FROM runs") ?? 0;
}

/** The newest first. */
function runIds(store: Store, { limit, state }: { limit: number; state?: string }): number[] {
  const sql = "SELECT id FROM runs WHERE state = coalesce(?, state) ORDER BY id DESC LIMIT ?";
  return store.column<number>(sql, state ?? null, limit);
}

function addRun(store: Store, { setup, notes }: { setup: Setup; notes: readonly string[] }): StoredRun {
  store.run("INSERT INTO runs (id, setup) VALUES (?, ?)", setup.id, JSON.stringify(setup));
  return { setup, entries: notes.map((text) => append(store, setup.id, { type: "note", text })) };
}

function runNumbered(store: Store, id: number): StoredRun {
  const setup = store.value<string>("SELECT setup FROM runs WHERE id = ?", id);
  if (!setup && lastRunId(store) === 0)
    throw new Refusal("There is no run yet. The operator starts one with: run claude --task TEXT");
  if (!setup) throw new Refusal(`There is no run ${id}. Look its number up with runs.`);
  const rows = store.all<{ at: number; entry: string }>(
    "SELECT at, entry FROM run_entries WHERE run = ? ORDER BY id",
    id,
  );
  return { setup: JSON.parse(setup), entries: rows.map(({ at, entry }) => ({ ...JSON.parse(entry), at })) };
}

function append(store: Store, run: number, entry: Entry): Recorded {
  store.run("INSERT INTO run_entries (run, at, entry) VALUES (?, ?, ?)", run, store.now, JSON.stringify(entry));
  if (entry.type === "finished" || entry.type === "resumed")
    store.run("UPDATE runs SET state = ? WHERE id = ?", entry.type === "finished" ? entry.state : "running", run);
  return { ...entry, at: store.now };
}

export interface Recording {
  readonly run: number;
  readonly entry: Entry;
  /** Steps that nobody is to work on any longer. */
  readonly withdrawn?: readonly Given[];
  readonly review?: Reviewing | undefined;
  readonly notice?: { readonly member: number; readonly text: string; readonly urgency: Urgency };
}

function record(store: Store, { run, entry, withdrawn = [], notice, ...also }: Recording): Recorded {
  const turns = withdrawn.flatMap((given) => withdrawStep(store, { run, given, entry }));
  if (also.review) review(store, also.review);
  if (notice) notify(store, memberWithId(store, notice.member), notice.urgency, notice.text);
  return append(store, run, entry.type === "ended" ? { ...entry, turns } : entry);
}

/** Commands of one fan-out share a turn, which ends with the last of them. */
function isStillShared(store: Store, run: number, turn: number, ending: number): boolean {
  const sql = `SELECT entry ->> 'step' AS step FROM run_entries WHERE run = ? AND entry ->> '$.given.turn' = ?
    EXCEPT SELECT entry ->> 'step' FROM run_entries WHERE run = ? AND entry ->> 'type' = 'ended'`;
  return store.column<number>(sql, run, turn, run).some((step) => step !== ending);
}

/** Returns the turns that were held for the step. */
function withdrawStep(store: Store, { run, given, entry }: { run: number; given: Given; entry?: Entry }): number[] {
  const { member, message, turn, checkout: path } = given;
  if (message !== null && !hasRead(store, member, message))
    ack(store, { member, id: message, outcome: `run ${run} took it back` });
  if (turn === null) return [];
  if (member === systemId && entry?.type === "ended" && isStillShared(store, run, turn, entry.step)) return [turn];
  const checkout = checkoutAt(store, path);
  const held = openTurn(store, checkout);
  if (dequeue(store, member)) store.append({ type: "unqueued" }, member);
  if (held?.holder === member) {
    endTurn(store, held, "released");
    grantNext(store, checkout, `A step of run ${run} has ended.`);
  }
  const sql = "SELECT id FROM turns WHERE checkout = ? AND holder = ? AND id >= ? ORDER BY id";
  return store.column<number>(sql, checkout, member, turn);
}

export interface Giving extends Omit<Given, "member" | "message" | "turn"> {
  readonly run: number;
  readonly step: number;
  /** Undefined for a command, whose turn the room itself holds. */
  readonly member?: number;
  readonly needsStick: boolean;
}

/** Sends a step's prompt and grants its turn. While another holds the stick it does nothing, and names them. */
function giveStep(store: Store, { run, step, member = systemId, needsStick, ...facts }: Giving): Recorded | string {
  const checkout = checkoutAt(store, facts.checkout);
  const held = needsStick ? openTurn(store, checkout) : undefined;
  const isShared = held?.holder === systemId && member === systemId;
  if (held && held.holder !== member) return memberWithId(store, held.holder).name;
  if (held && !isShared) endTurn(store, held, "released");
  const holder = memberWithId(store, member);
  const message = member === systemId ? null : notify(store, holder, "wake", facts.input);
  const turn = isShared ? held.id : needsStick ? startTurn(store, checkout, holder, message) : null;
  return append(store, run, { type: "given", step, given: { ...facts, member, message, turn } });
}

function hasReadStep(store: Store, { member, message }: Given): boolean {
  return message !== null && hasRead(store, member, message);
}

/** A report that comes before the prompt was read is about something else. */
function recordReport(store: Store, { given, ...recording }: Recording & { given: Given }): Recorded {
  if (!hasReadStep(store, given))
    throw new Refusal("You have a new step that you have not read. Call inbox, do it, then report.");
  return record(store, recording);
}

/** Whether an idle agent has stopped, and waits neither for a wake nor for the stick. */
function hasNothingComing(store: Store, { member, checkout }: Given): boolean {
  const { waking, failed } = mail(store, member);
  return waking + failed === 0 && !queueOf(store, checkoutAt(store, checkout)).some(({ id }) => id === member);
}

export const runRules = {
  ...{ lastRunId, runIds, addRun, runNumbered, recordInRun: record },
  ...{ giveStep, withdrawStep, hasReadStep, recordReport, hasNothingComing },
};
