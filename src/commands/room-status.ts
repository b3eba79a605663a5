import type { RoomStatus } from "../shared/socket/status.js";
import { version } from "../shared/version.js";
import type { ServerContext } from "./command.js";

export async function statusOf({ team, ui, server }: ServerContext): Promise<RoomStatus> {
  const { name, url, room } = team.site;
  // A damaged room must still be listed, and say so.
  const sticks = await room.sticks().catch((error) => (server.thread.fault ? [] : Promise.reject(error)));
  const panes = team.seats.map((seat) => {
    const evidence = seat.agent?.tracker.look().evidence ?? seat.unstarted?.text ?? null;
    const {
      exitCode,
      pane: { pid = null },
    } = seat;
    return { name: seat.name, provider: seat.provider, pid, state: seat.state, evidence, exitCode };
  });
  return {
    room: name,
    pid: process.pid,
    version,
    mcpUrl: `${url}/mcp`,
    clients: ui.viewers.length,
    panes,
    sticks,
    fault: server.thread.fault?.message ?? null,
    joined: server.far?.status,
  };
}
