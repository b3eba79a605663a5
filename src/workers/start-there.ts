// Has a joined machine run a worker.

import type { Room } from "../room/rules.js";
import type { Worker, WorkerOrder } from "../room/workers/types.js";
import { nextEvent } from "../shared/flow/next-event.js";
import { orderMsMax } from "../shared/limits.js";
import { machineNameOf } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";

export async function startWorkerThere(room: Room, order: WorkerOrder): Promise<Worker> {
  const id = await room.placeOrder(order);
  const deadline = performance.now() + orderMsMax;
  for (;;) {
    const isOver = new AbortController();
    const leftMs = Math.max(0, deadline - performance.now());
    const news = nextEvent(room, ({ member }) => member === order.member, leftMs, isOver.signal);
    try {
      const outcome = await room.collectOrder({ id, isOver: performance.now() >= deadline });
      if (typeof outcome === "string")
        throw new Refusal(`${machineNameOf(order.repository)}'s machine started no worker. ${outcome}`);
      if (outcome) return outcome;
      await news;
    } finally {
      isOver.abort();
    }
  }
}
