import type { Room } from "../room/rules.js";
import type { Member, RoomEvent } from "../room/types.js";
import type { Call } from "../room/work/types.js";
import { nextEvent } from "../shared/flow/next-event.js";
import { callTimeoutSeconds, modelWaitSeconds } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { checkedArguments } from "./schemas.js";

interface Calling {
  readonly name: string;
  readonly input: string;
  /** In seconds: until the call fails, and until it returns with the result still to come by mail. */
  readonly timeout?: number;
  readonly wait?: number;
}

/** Resolves to the call as it stands when it ends, or when the caller will wait no longer. */
export async function callCapability(room: Room, caller: Member, calling: Calling, signal: AbortSignal): Promise<Call> {
  const {
    timeout = callTimeoutSeconds,
    wait = caller.kind === "agent" || caller.kind === "outside" ? modelWaitSeconds : undefined,
  } = calling;
  const capability = await room.capabilityNamed(calling.name);
  const input = await checkedArguments(capability, calling.input);
  if (signal.aborted) throw new Refusal("The call was called off before it was made.");
  const call = await room.startCall({ caller: caller.id, name: capability.name, input, timeoutMs: timeout * 1000 });
  const isOver = new AbortController();
  const isEnding = (event: RoomEvent): boolean =>
    event.type === "call" && event.call === call.id && event.change !== "pending";
  const ending = nextEvent(room, isEnding, wait && wait * 1000, AbortSignal.any([signal, isOver.signal]));
  try {
    // It may have ended in the same batch of answers that started it.
    if ((await room.pendingCalls()).some(({ id }) => id === call.id)) await ending;
  } finally {
    isOver.abort();
  }
  // The ending stays in the inbox of a caller that has gone.
  return signal.aborted ? call : room.collectCall(call.id);
}
