// The room's Unix socket. Only its user can enter the folder, so a caller with no ticket is the operator.

import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Server as Listener, type Socket } from "node:net";
import * as z from "zod";
import type { Caller } from "../agents/site.js";
import { checkMemberMayCall } from "../commands/grammar.js";
import { attach as attachCommand } from "../commands/rooms.js";
import { commands } from "../commands/table.js";
import { connectionsMax, terminalsMax } from "../shared/limits.js";
import { socketFile } from "../shared/places.js";
import type { Ask } from "../shared/question.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { protocolVersion, receive, send, type TerminalOffer, timelessCommands } from "../shared/socket/protocol.js";
import { quoted } from "../shared/text.js";
import { version, versionGap } from "../shared/version.js";
import { showProblem } from "../ui/overlays/restore.js";
import { dispatch } from "./dispatch.js";
import { optimiseSooner } from "./optimising.js";
import type { Server } from "./server.js";
import { directLink, relayedLink } from "./terminal-links.js";

const size = { cols: z.int().min(1), rows: z.int().min(1) };
const opening = z.object({
  protocol: z.int(),
  version: z.string().max(40).optional(),
  ticket: z.string().optional(),
  command: z.string().optional(),
  input: z.unknown().optional(),
  cwd: z.string().optional(),
  canAnswer: z.boolean().optional(),
  attach: z
    .object({ ...size, device: z.string().optional(), env: z.record(z.string(), z.string()), isReadOnly: z.boolean() })
    .optional(),
});
const fromClient = z.object({
  resize: z.object(size).optional(),
  input: z.string().optional(),
  detach: z.boolean().optional(),
  answer: z.boolean().optional(),
});

/** The server's working folder is the room's, which keeps the socket's path short. It holds the room's lock. */
export async function listenOnSocket(server: Server): Promise<Listener> {
  rmSync(socketFile, { force: true });
  const listener = createServer((socket) => {
    let handle = (message: unknown): void => {
      handle = () => {};
      try {
        handle = open(server, socket, message);
      } catch (error) {
        refuse(socket, error);
      }
    };
    socket.on("error", () => {});
    receive(socket, (message) => handle(message));
  });
  listener.maxConnections = connectionsMax;
  await new Promise<void>((resolve, reject) => listener.once("error", reject).listen(socketFile, resolve));
  return listener;
}

function refuse(socket: Socket, error: unknown): void {
  if (!(error instanceof Refusal)) console.error(error);
  send(socket, { failure: failureOf(error), version });
  socket.end();
}

/** Returns what handles the connection's further messages. */
function open(server: Server, socket: Socket, message: unknown): (message: unknown) => void {
  const request = opening.safeParse(message).data;
  if (!request || (request.protocol !== protocolVersion && !timelessCommands.includes(request.command ?? ""))) {
    throw new Refusal(`The room speaks another protocol. ${protocolGap(message)}`);
  }
  const gap = versionGap(version, request.version ?? version);
  const caller = request.ticket === undefined ? server.operator : server.callerWith(request.ticket);
  if (!caller)
    throw new Refusal(
      "This pane's ticket has expired. Restart the pane, or unset AGENTMUX_TICKET to act as the operator.",
    );
  if (request.attach) {
    const handle = attach(server, socket, request.attach, caller);
    if (gap) showProblem(server.ui, gap);
    return handle;
  }
  const command = commands.find(({ name }) => name === request.command);
  if (!command)
    throw new Refusal(`The room runs agentmux ${version}, which has no command ${quoted(request.command ?? "")}.`);
  const gone = new AbortController();
  let answered = (_isYes: boolean): void => {};
  socket.once("close", () => {
    gone.abort();
    answered(false);
  });
  const ask: Ask = (question) =>
    new Promise((resolve) => {
      answered = resolve;
      if (gone.signal.aborted) resolve(false);
      else send(socket, { question });
    });
  const stream = async (items: readonly unknown[]): Promise<void> => {
    if (!send(socket, { items })) await once(socket, "drain", { signal: gone.signal }).catch(() => {});
  };
  const from = {
    signal: gone.signal,
    stream: command.showItem && stream,
    cwd: request.cwd,
    ask: request.canAnswer ? ask : undefined,
  };
  dispatch(command, request.input, server.contextFor(caller, from)).then(
    (result) => send(socket, { result: result ?? {}, version }),
    (error) => refuse(socket, error),
  );
  return (reply) => answered(fromClient.safeParse(reply).data?.answer === true);
}

/** Reads only the two fields that every opening will have. */
function protocolGap(message: unknown): string {
  const { protocol = 0, version: theirs } =
    z.object({ protocol: z.int(), version: z.string().max(40).optional() }).safeParse(message).data ?? {};
  const byProtocol =
    protocol < protocolVersion
      ? `This agentmux is older than the room's ${version}. Upgrade it.`
      : `Its agentmux ${version} is older. Move it when it suits you: agentmux restart`;
  return versionGap(version, theirs ?? version) ?? byProtocol;
}

function attach(server: Server, socket: Socket, offer: TerminalOffer, caller: Caller): (message: unknown) => void {
  const { ui, team } = server;
  if (caller.seat || team.seats.some(({ pane }) => offer.device && pane.device === offer.device)) {
    throw new Refusal(
      "This terminal is a pane of that same room. Attach from another terminal, or start more with: agentmux add",
    );
  }
  if (caller.member.kind !== "operator") checkMemberMayCall(attachCommand, caller.member.name);
  if (ui.viewers.length >= terminalsMax) {
    throw new Refusal(`${terminalsMax} terminals are attached, the limit. Detach one first.`);
  }
  const listeners = { input: (bytes: Buffer) => viewer.feed(bytes), drained: () => ui.painter.showAgain() };
  const direct = offer.device === undefined ? undefined : directLink(socket, offer.device, listeners);
  send(socket, { attached: { isRelayed: !direct } });
  const viewer = ui.attach(offer, direct ?? relayedLink(socket, listeners));
  socket.once("close", () => ui.detach(viewer));
  optimiseSooner();
  return (message) => {
    const { resize, input, detach } = fromClient.safeParse(message).data ?? {};
    if (!ui.viewers.includes(viewer)) return;
    if (resize) ui.resize(viewer, resize);
    if (input) viewer.feed(Buffer.from(input, "base64"));
    if (detach) ui.detach(viewer);
  };
}
