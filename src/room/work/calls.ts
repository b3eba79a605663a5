// A call of a capability: a message to its owner, and exactly one ending, which is a message to the caller.
import { pendingCallsMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { jsonText, plainText, quoted, suggestion } from "../../shared/text.js";
import { post } from "../conversation/messages.js";
import { ack, change, hasRead, unread } from "../mail/receipts.js";
import { memberEverNamed, memberWithId, systemId } from "../members/members.js";
import { presenceOf } from "../members/profiles.js";
import { isoTime, type Store } from "../storage/store.js";
import type { Member } from "../types.js";
import { capabilityNamed } from "./capabilities.js";
import type { Call } from "./types.js";

interface CallRow extends Pick<Call, "id" | "capability" | "state" | "result"> {
  readonly owner: number;
  readonly caller: number;
  readonly due_at: number;
  readonly request: number | null;
  readonly answer: number | null;
}

function rowsWhere(store: Store, condition: string, ...values: number[]): CallRow[] {
  return store.all(`SELECT * FROM calls WHERE ${condition}`, ...values);
}

function callOf(store: Store, { id, capability, owner, caller, state, result, due_at }: CallRow): Call {
  const nameOf = (member: number): string => memberWithId(store, member).name;
  return { id, capability, owner: nameOf(owner), caller: nameOf(caller), state, result, dueAt: isoTime(due_at) };
}

const callWithId = (store: Store, id: number): Call => callOf(store, rowsWhere(store, "id = ?", id)[0]!);

export function pendingCalls(store: Store): Call[] {
  return rowsWhere(store, "state = 'pending'").map((row) => callOf(store, row));
}

export function startCall(
  store: Store,
  { caller, name, input, timeoutMs }: { caller: number; name: string; input: unknown; timeoutMs: number },
): Call {
  const capability = capabilityNamed(store, name);
  const owner = memberEverNamed(store, capability.owner);
  if (owner.id === caller) throw new Refusal(`${capability.name} is your own capability. Do the work yourself.`);
  if (!capability.isAvailable) {
    const absence = presenceOf(owner) === "offline" ? "is offline" : `has ${owner.presence}`;
    throw new Refusal(`${owner.name}, who offers ${capability.name}, ${absence}. Call it when who shows them again.`);
  }
  if (rowsWhere(store, "state = 'pending' AND caller = ?", caller).length >= pendingCallsMax) {
    throw new Refusal(`You have ${pendingCallsMax} calls under way, which is the limit. Wait for one to end.`);
  }
  const sql = "INSERT INTO calls (capability, owner, caller, due_at) VALUES (?, ?, ?, ?)";
  const id = store.run(sql, capability.name, owner.id, caller, store.now + timeoutMs);
  const text = [
    `C${id} calls ${owner.name}'s ${capability.name}`,
    jsonText(input),
    `With command, within ${timeoutMs / 1000} s: "capability answer C${id} 'RESULT'". Add --failed if you cannot do it.`,
  ].join("\n");
  const request = post(store, { author: caller, kind: "call", text, recipients: [{ member: owner, urgency: "wake" }] });
  store.run("UPDATE calls SET request = ? WHERE id = ?", request, id);
  store.append({ type: "call", call: id, change: "pending" }, caller);
  return callWithId(store, id);
}

const endings = { done: "answered", failed: "failed", timeout: "timed out", exited: "ended" };

function end(store: Store, row: CallRow, state: keyof typeof endings, result: string): void {
  const isOwners = state === "done" || state === "failed";
  const answer = post(store, {
    author: isOwners ? row.owner : systemId,
    kind: "call",
    text: `C${row.id} ${endings[state]}: ${row.capability}\n${result}`,
    recipients: [{ member: memberWithId(store, row.caller), urgency: "wake" }],
    replyTo: row.request ?? undefined,
    // An agent that calls again at each time-out wakes itself, and the brake must see that.
    causedBy: isOwners ? row.owner : row.caller,
  });
  store.run("UPDATE calls SET state = ?, result = ?, answer = ? WHERE id = ?", state, result, answer, row.id);
  // An owner that has not read the request yet must not start on it.
  const cancelled = "state = 'cancelled', reason = 'the call is over'";
  if (!isOwners) change(store, row.owner, cancelled, `${unread} AND NOT is_handed AND message = ?`, row.request);
  else if (row.request !== null) ack(store, { member: row.owner, id: row.request });
  store.append({ type: "call", call: row.id, change: state }, row.owner);
}

export function answerCall(
  store: Store,
  { owner, call, result, failed }: { owner: number; call: string; result: string; failed?: boolean },
): Call {
  const id = call.replace(/^[c#]/i, "");
  const [row] = /^\d{1,15}$/.test(id) ? rowsWhere(store, "id = ? AND owner = ?", Number(id), owner) : [];
  if (!row) {
    const open = rowsWhere(store, "state = 'pending' AND owner = ?", owner).map((each) => `${each.id}`);
    throw new Refusal(`No call ${quoted(call)} was made to you. ${suggestion(id, open, "C")}`);
  }
  if (row.state !== "pending") {
    const { name } = memberWithId(store, row.caller);
    throw new Refusal(`C${row.id} is over (${endings[row.state]}). If it still matters, tell ${name} with say.`);
  }
  end(store, row, failed ? "failed" : "done", plainText(result));
  return callWithId(store, row.id);
}

/** The caller is still waiting, and takes the ending as its result. So the message that holds it wakes nobody. */
export function collectCall(store: Store, id: number): Call {
  const row = rowsWhere(store, "id = ?", id)[0]!;
  if (row.answer !== null) ack(store, { member: row.caller, id: row.answer });
  return callOf(store, row);
}

export function expireCalls(store: Store): void {
  for (const row of rowsWhere(store, "state = 'pending' AND due_at <= ?", store.now)) {
    const isRead = row.request === null || hasRead(store, row.owner, row.request);
    end(
      store,
      row,
      "timeout",
      `${memberWithId(store, row.owner).name} did not ${isRead ? "answer" : "read"} it in time.`,
    );
  }
}

export function endCallsTo(store: Store, owner: Member, presence: "exited" | "left"): void {
  for (const row of rowsWhere(store, "state = 'pending' AND owner = ?", owner.id)) {
    end(store, row, "exited", `${owner.name} ${presence} before it answered.`);
  }
}
