// The room's end of a link. A machine's calls come in numbered batches, so that each takes effect once and in order.
import { freeName } from "../../shared/names.js";
import { mayNotJoin } from "../../shared/network/link-text.js";
import type { Role } from "../../shared/network/roles.js";
import { localMachine } from "../../shared/places.js";
import { type Failure, failureOf, Refusal } from "../../shared/refusal.js";
import { checkoutAt } from "../checkouts.js";
import { isPerson, roleOf } from "../guests/guests.js";
import { hold } from "../mail/receipts.js";
import { memberWithId } from "../members/members.js";
import { setOffline } from "../members/presence.js";
import { lastId } from "../storage/by-time.js";
import { type CallKey, once } from "../storage/idempotency.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Member, RoomEvent } from "../types.js";
import { type AllowedName, allowed } from "./allowed.js";
import { Machine } from "./machine.js";
import { orderRules } from "./orders.js";
import { dismiss, vacate } from "./presence.js";

interface Speaker {
  readonly person: number;
  readonly session: string;
}

/** A call whose input was turned down keeps its place in the batch. */
export type CheckedCall =
  | { readonly name: AllowedName; readonly input: unknown; readonly key?: CallKey | undefined }
  | { readonly failure: Failure };
type Answer = { readonly result?: unknown } | { readonly failure: Failure };

interface Exchange extends Speaker {
  readonly batch: number;
  readonly calls: readonly CheckedCall[];
  /** The last event that the machine has looked at. */
  readonly after: number;
}

export interface Exchanged {
  readonly answers: readonly Answer[];
  readonly events: readonly RoomEvent[];
  readonly last: number;
}

const sliceEvents = 500;

function machineOf(store: Store, person: number): Machine | undefined {
  const name = store.get<{ host: string }>("SELECT host FROM machines WHERE person = ?", person)?.host;
  return name === undefined ? undefined : new Machine(store, person, name);
}

function checkMayJoin(store: Store, person: number): void {
  if (!isPerson(store, person) || !["member", "admin"].includes(roleOf(store, person)!)) throw new Refusal(mayNotJoin);
}

/** Undefined once a later session has begun. */
function machineFor(store: Store, { person, session }: Speaker): Machine | undefined {
  checkMayJoin(store, person);
  const isCurrent = store.get("SELECT 1 FROM machines WHERE person = ? AND session = ?", person, session);
  return isCurrent ? machineOf(store, person) : undefined;
}

function setLinked({ store, person, memberIds }: Machine, isLinked: boolean): void {
  for (const id of memberIds) {
    const { name, isOffline } = memberWithId(store, id);
    if (Boolean(isOffline) === isLinked) setOffline(store, { member: id, isOffline: !isLinked });
    if (!isLinked && id !== person) hold(store, { member: id, reason: `${name} is offline` });
  }
}

/** A server has started on the person's machine. Whatever its last one left behind is over. */
function openLink(store: Store, { person, session, checkout }: Speaker & { checkout: string }) {
  checkMayJoin(store, person);
  const taken = store.all<{ host: string }>("SELECT host FROM machines").map(({ host }) => host);
  store.run(
    `INSERT INTO machines (person, host, session) VALUES (?, ?, ?)
     ON CONFLICT (person) DO UPDATE SET session = excluded.session, batch = 0, answers = '[]'`,
    person,
    freeName(memberWithId(store, person).name, [localMachine, ...taken]),
    session,
  );
  const machine = machineOf(store, person)!;
  vacate(machine);
  store.run("UPDATE members SET checkout = ? WHERE id = ?", checkoutAt(store, machine.path(checkout)), person);
  return { person: memberWithId(store, person), last: lastId(store, "events") };
}

function closeLink(store: Store, speaker: Speaker): void {
  const machine = machineFor(store, speaker);
  if (!machine) return;
  vacate(machine);
  setLinked(machine, false);
  store.run("UPDATE machines SET session = '', answers = '[]' WHERE person = ?", speaker.person);
}

/** The machine has gone silent. Its agents keep their sticks, since they may be in the middle of an edit. */
function loseLink(store: Store, person: number): void {
  const machine = machineOf(store, person);
  if (machine) setLinked(machine, false);
}

function answerTo(machine: Machine, call: CheckedCall): Answer {
  if ("failure" in call) return call;
  const { store } = machine;
  const { name, input, key } = call;
  const rule = (): unknown => (allowed[name] as (machine: Machine, input: unknown) => unknown)(machine, input);
  try {
    return {
      result: store.attempt(() => (key ? once(store, { ...key, member: machine.member(key.member) }, rule) : rule())),
    };
  } catch (error) {
    if (error instanceof Refusal) return { failure: failureOf(error) };
    // Trouble with the storage refuses the whole batch, which the machine then sends again.
    if (/^SQLITE_(?!CONSTRAINT|ERROR)/.test((error as { code?: string }).code ?? "")) throw error;
    return { failure: { kind: "refused", message: `The room could not carry out ${call.name}.` } };
  }
}

function answersTo(machine: Machine, batch: number, calls: readonly CheckedCall[]): Answer[] {
  const { store, person } = machine;
  if (calls.length === 0) return [];
  // In a larger batch the room would hold all the files in memory, and store them with its answers.
  if (calls.length > 1 && calls.some((call) => "name" in call && call.name === "attachment"))
    throw new Refusal("Attachments are fetched one at a time.", true);
  const sql = "SELECT batch, answers FROM machines WHERE person = ?";
  const done = store.get<{ batch: number; answers: string }>(sql, person)!;
  if (batch === done.batch) return JSON.parse(done.answers);
  if (batch < done.batch) throw new Refusal("A later batch of calls has overtaken this one.");
  const before = store.changes;
  const answers = calls.map((call) => answerTo(machine, call));
  // A batch that only reads can simply run again, so it costs no write.
  if (store.changes > before)
    store.run("UPDATE machines SET batch = ?, answers = ? WHERE person = ?", batch, JSON.stringify(answers), person);
  return answers;
}

function eventsFor(machine: Machine, after: number): Omit<Exchanged, "answers"> {
  const { store } = machine;
  const latest = lastId(store, "events");
  const last = Math.min(latest, after + sliceEvents);
  const rows = store.all<{ at: number; channel: number; detail: string }>(
    "SELECT id, at, type, member, message, channel, detail FROM events WHERE id > ? AND id <= ? ORDER BY id",
    after,
    last,
  );
  const channels = [...new Set(rows.map(({ channel }) => channel))];
  const open = channels.filter((channel) => machine.mayRead(channel));
  const events = rows
    .filter(({ channel }) => open.includes(channel))
    .map(({ detail, ...event }) => ({ ...JSON.parse(detail), ...event, at: isoTime(event.at) }));
  return { events, last };
}

/** Null once another session speaks for the machine. */
function exchange(store: Store, request: Exchange): Exchanged | null {
  const machine = machineFor(store, request);
  if (!machine) return null;
  if (request.after > lastId(store, "events"))
    throw new Refusal("The room was restored from a backup. Run down, then up.", true);
  setLinked(machine, true);
  return { answers: answersTo(machine, request.batch, request.calls), ...eventsFor(machine, request.after) };
}

/** For a command that a machine forwards. */
function machineMember(store: Store, request: Speaker & { member: number }): { member: Member; role: Role } | null {
  const id = machineFor(store, request)?.member(request.member);
  return id === undefined ? null : { member: memberWithId(store, id), role: roleOf(store, id)! };
}

export const machineRules = { openLink, closeLink, loseLink, exchange, machineMember, dismiss, ...orderRules };
