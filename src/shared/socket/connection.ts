// The calling end of a room's socket.
import { existsSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { roomFlag, roomFolder, roomNames, socketFile } from "../places.js";
import type { Ask } from "../question.js";
import { errorOf, Refusal } from "../refusal.js";
import { version, versionGap } from "../version.js";
import { keepPrivate } from "./privacy.js";
import { type FromServer, type Opening, protocolVersion, receive, send } from "./protocol.js";
import type { RoomStatus } from "./status.js";

/** Gets what a command streams. The server sends no more until it resolves. */
type Take = (items: readonly unknown[]) => Promise<void>;

/** A server that is silent for longer is taken for none, so this must outlast a busy machine's pauses. */
const listingMsMax = 10_000;

/** Its answers have no version, and it saves no panes. */
const firstReleaseGap =
  "The room runs an older agentmux, which has no restart. When its agents can stop, run down, then up.";
let lastGap: string | undefined;

/** How the last server that answered differs in version. That may be the cause of whatever fails next. */
export function knownVersionGap(): string | undefined {
  return lastGap;
}

/** Undefined if no server listens there, be there a stale socket or none. */
export function connectToRoom(room: string): Promise<Socket | undefined> {
  const folder = roomFolder(room);
  if (!existsSync(folder)) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    keepPrivate(folder);
    // A socket's path may have about 100 bytes, so we go there and name it alone. Connecting begins at once.
    const cwd = process.cwd();
    process.chdir(folder);
    const socket = connect(socketFile);
    process.chdir(cwd);
    socket.once("connect", () => resolve(socket));
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (["ENOENT", "ECONNREFUSED", "ENOTSOCK"].includes(error.code ?? "")) resolve(undefined);
      else
        reject(
          new Refusal(`Cannot reach room ${room} in ${folder}: ${error.code}. Check that folder's owner and mode.`),
        );
    });
  });
}

export async function requireRoom(room: string): Promise<Socket> {
  const socket = await connectToRoom(room);
  if (socket) return socket;
  const others = (await runningRooms()).map((status) => status.room);
  const hint = others.length > 0 ? `, or pick a running one with -r: ${others.join(", ")}` : "";
  throw new Refusal(`Room ${room} is not running. Start it with: agentmux up ${roomFlag(room)}${hint}`);
}

/** Inside a pane, the CLI acts as that pane's member. */
export function credentials(room: string): Pick<Opening, "protocol" | "version" | "ticket"> {
  const { AGENTMUX_ROOM, AGENTMUX_TICKET } = process.env;
  return { protocol: protocolVersion, version, ticket: AGENTMUX_ROOM === room ? AGENTMUX_TICKET : undefined };
}

/** Leaves the socket open: what some commands set up lasts until it closes. */
export function ask<Result>(
  socket: Socket,
  room: string,
  command: string,
  input: unknown,
  asker?: Ask,
  take?: Take,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    let isStreaming = false;
    const got = (answer: FromServer): void => {
      if ("result" in answer || "failure" in answer)
        lastGap = answer.version ? versionGap(answer.version, version) : firstReleaseGap;
      if ("failure" in answer) reject(errorOf(answer.failure));
      else if ("items" in answer) {
        isStreaming = true;
        socket.pause();
        take?.(answer.items).then(() => socket.resume(), reject);
      } else if ("question" in answer) asker?.(answer.question).then((yes) => send(socket, { answer: yes }), reject);
      else resolve((answer as { result: Result }).result);
    };
    receive(socket, got, Number.POSITIVE_INFINITY);
    socket.once("close", () =>
      reject(
        new Refusal(
          `Room ${room} ${isStreaming ? "has ended" : "ended before it answered"}. Start it with: agentmux up ${roomFlag(room)}`,
        ),
      ),
    );
    send(socket, { ...credentials(room), command, input, cwd: process.cwd(), canAnswer: asker !== undefined });
  });
}

export async function askRoom<Result>(
  room: string,
  command: string,
  input: unknown,
  asker?: Ask,
  take?: Take,
): Promise<Result> {
  const socket = await requireRoom(room);
  const closed = new Promise((resolve) => socket.once("close", resolve));
  try {
    const result = await ask<Result>(socket, room, command, input, asker, take);
    // The socket closes as the server's process ends, so a script that goes on finds nothing left of it.
    if (command === "down") await closed;
    return result;
  } finally {
    socket.destroy();
  }
}

export async function runningRooms(): Promise<RoomStatus[]> {
  // Throws in a deleted folder, where each room would otherwise seem not to answer.
  process.cwd();
  const statusOf = async (room: string): Promise<RoomStatus[]> => {
    const socket = await connectToRoom(room);
    socket?.setTimeout(listingMsMax, () => socket.destroy());
    return socket ? [await ask<RoomStatus>(socket, room, "status", {}).finally(() => socket.destroy())] : [];
  };
  const ownGap = lastGap;
  const statuses = await Promise.all(roomNames().map((room) => statusOf(room).catch(() => [])));
  // The versions of other rooms explain no error in this one.
  lastGap = ownGap;
  return statuses.flat();
}
