import { setTimeout as sleep } from "node:timers/promises";
import { minuteMs } from "../shared/durations.js";
import { roomFlag } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { ask, connectToRoom } from "../shared/socket/connection.js";
import type { RoomStatus } from "../shared/socket/status.js";

const restartMsMax = minuteMs;
const retryMs = 100;

/** Resolves when another server than `pid` has the room, and has opened its panes. */
export async function roomAfterRestart(room: string, pid: number): Promise<RoomStatus> {
  for (const deadline = Date.now() + restartMsMax; Date.now() < deadline; await sleep(retryMs)) {
    const socket = await connectToRoom(room);
    const status = socket && (await ask<RoomStatus>(socket, room, "status", {}).catch(() => undefined));
    socket?.destroy();
    const isOpen = status?.panes.some((pane) => pane.pid !== null || pane.state === "exited");
    if (status && status.pid !== pid && isOpen) return status;
  }
  throw new Refusal(
    `Room ${room} has not come back. Its panes are saved. Restore them with: agentmux up ${roomFlag(room)}`,
  );
}
