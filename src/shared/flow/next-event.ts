import type { Room } from "../../room/rules.js";
import type { RoomEvent } from "../../room/types.js";

/** Resolves at the room's next event of a kind, after `timeoutMs` if that is given, or when the signal aborts. */
export function nextEvent(
  room: Room,
  isWanted: (event: RoomEvent) => boolean,
  timeoutMs: number | undefined,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      stopListening();
      signal.removeEventListener("abort", done);
      resolve();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(done, timeoutMs);
    const stopListening = room.listen((events) => events.some(isWanted) && done());
    signal.addEventListener("abort", done);
  });
}
