// The main thread's end of the room, whose rules run in another thread or on another machine.
import { EventEmitter } from "node:events";
import type { Room, RuleName } from "../room/rules.js";
import type { Fault } from "../room/storage/faults.js";
import type { CallKey } from "../room/storage/idempotency.js";
import type { RoomEvent } from "../room/types.js";
import { contained } from "./flow/contained.js";

type Listener = Parameters<Room["listen"]>[0];

export abstract class RoomEnd extends EventEmitter<{ fault: [fault: Fault | undefined] }> {
  readonly room = this.keyed(() => undefined);
  /** Why the room cannot save, while it cannot. On a joined machine that shows as an outage instead. */
  fault: Fault | undefined;
  protected readonly eventListeners = new Set<Listener>();

  /** Resolves to false if another server has the room. */
  abstract start(): Promise<boolean>;

  abstract close(): Promise<void>;

  protected abstract callRule(name: RuleName, input: unknown, key: CallKey | undefined): Promise<unknown>;

  /** The room, where a rule that `keyFor` gives a key takes effect only once. */
  keyed(keyFor: (rule: RuleName) => CallKey | undefined): Room {
    const listen = (listener: Listener): (() => void) => {
      this.eventListeners.add(listener);
      return () => this.eventListeners.delete(listener);
    };
    return new Proxy({} as Room, {
      get: (_, name: RuleName | "listen") =>
        name === "listen" ? listen : (input: unknown) => this.callRule(name, input, keyFor(name)),
    });
  }

  protected announce(events: readonly RoomEvent[]): void {
    if (events.length === 0) return;
    for (const listener of this.eventListeners) contained(() => listener(events));
  }
}
