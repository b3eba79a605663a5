// Has a joined machine run a worker.
import type { Room } from "../room/rules.js";
import type { Worker, WorkerOrder } from "../room/workers/types.js";
import { orderMsMax } from "../shared/limits.js";
import { hostOf } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { within } from "../shared/within.js";

export async function startWorkerThere(room: Room, order: WorkerOrder): Promise<Worker> {
  const id = await room.placeOrder(order);
  const deadline = performance.now() + orderMsMax;
  for (;;) {
    let stopListening = (): void => {};
    const news = new Promise<void>((resolve) => {
      stopListening = room.listen((events) => events.some(({ member }) => member === order.member) && resolve());
    });
    try {
      const outcome = await room.collectOrder({ id, isOver: performance.now() >= deadline });
      if (typeof outcome === "string")
        throw new Refusal(`${hostOf(order.repository)}'s machine started no worker. ${outcome}`);
      if (outcome) return outcome;
      await within(deadline - performance.now(), news);
    } finally {
      stopListening();
    }
  }
}
