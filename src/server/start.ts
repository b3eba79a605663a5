// Opens the room, then its doors: HTTP, and last the socket, which tells clients that it is ready.
import { PaneEnvironment } from "../agents/environment.js";
import type { Site } from "../agents/site.js";
import { Tickets } from "../agents/tickets.js";
import { scriptedProvider } from "../demo/provider.js";
import { isJoined } from "../machines/membership.js";
import { Config } from "../settings/config.js";
import { checkoutOf, roomFolder } from "../shared/places.js";
import type { Env, ServerOptions } from "../shared/socket/protocol.js";
import { Turns } from "../turns/turns.js";
import { holdRequests, listenOnHttp } from "./http.js";
import { RoomThread } from "./room-thread.js";
import { Server } from "./server.js";
import { listenOnSocket } from "./socket.js";

/** Undefined if the room has a server already. */
export async function startServer({ room: name, cwd, isDemo, installed }: ServerOptions): Promise<Server | undefined> {
  const folder = roomFolder(name);
  const far = isJoined(folder) ? new (await import("../machines/far-room.js")).FarRoom(folder) : undefined;
  const thread = far ?? new RoomThread(folder);
  const config = new Config(checkoutOf(cwd));
  const { settings } = config;
  if (!(await thread.start())) return undefined;
  const { room } = thread;
  const operator = await room.open(checkoutOf(cwd));
  const { http, port, url } = await listenOnHttp(settings.port, Number((await room.fact("port")) ?? 0));
  const serveWith = holdRequests(http);
  await room.setFact({ name: "port", value: `${port}` });
  const environment = new PaneEnvironment(process.env as Env, folder);
  const site: Site = {
    name,
    folder,
    cwd,
    url,
    room,
    turns: new Turns(room, folder, checkoutOf(cwd)),
    operator,
    settings,
    config,
    get providers() {
      return [...config.current.providers, ...(isDemo ? [scriptedProvider] : [])];
    },
    environment,
    tickets: new Tickets(),
  };
  const server = new Server(thread, far, site, isDemo ? undefined : installed);
  far?.serve(server);
  await server.recovery.endOrphans();
  await server.ui.roster.refresh();
  await server.gate.resume();
  serveWith(server);
  const socket = await listenOnSocket(server);
  const unwatch = config.watch();
  server.closeDoors = () => {
    unwatch();
    socket.close();
    http.close();
  };
  return server;
}
