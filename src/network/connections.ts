import type { Server, Socket } from "node:net";

/** Closes at once each connection beyond the limits. Returns the way to end those that are open. */
export function limitConnections(server: Server, inAll: number, perAddress: number): () => void {
  const sockets = new Set<Socket>();
  server.maxConnections = inAll;
  server.on("connection", (socket) => {
    const fromThere = [...sockets].filter(({ remoteAddress }) => remoteAddress === socket.remoteAddress);
    if (fromThere.length >= perAddress) socket.destroy();
    else sockets.add(socket.once("close", () => sockets.delete(socket)));
  });
  return () => {
    for (const socket of sockets) socket.destroy();
  };
}
