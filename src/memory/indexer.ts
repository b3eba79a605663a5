// Keeps the search index close behind the messages. Searches are right without it, and slower.
import type { Room } from "../room/rules.js";

/** Indexing many messages in one commit costs a fraction of indexing each. */
const waitingMax = 50;

export function keepIndexed(room: Room): void {
  let waiting = 0;
  let isRunning = false;
  const catchUp = async (): Promise<void> => {
    if (isRunning) return;
    isRunning = true;
    try {
      do waiting = 0;
      while ((await room.indexMessages()) || waiting >= waitingMax);
    } catch {
      // A full or failing disk is told of by the calls that it refuses. The next batch tries again.
    } finally {
      isRunning = false;
    }
  };
  room.listen((events) => {
    waiting += events.filter(({ type, message }) => message !== null && type !== "receipt").length;
    // A deleted channel's messages leave the index too, and have no events of their own.
    if (events.some((event) => event.type === "channel" && event.change === "deleted")) waiting = waitingMax;
    if (waiting >= waitingMax) void catchUp();
  });
  void catchUp();
}
