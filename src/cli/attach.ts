// Lends this terminal to a room's server, and has it back as it was, however that ends.
import { readlinkSync, writeSync } from "node:fs";
import { terminalSizeMin } from "../shared/limits.js";
import { roomFlag } from "../shared/places.js";
import { errorOf, Refusal } from "../shared/refusal.js";
import { credentials, requireRoom } from "../shared/socket/connection.js";
import { type Env, type FromServer, type Parting, receive, send } from "../shared/socket/protocol.js";
import { leaveSequence } from "../shared/terminal-modes.js";
import { roomAfterRestart } from "./come-back.js";

const detachMsMax = 1000;

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** A terminal that does not know its size, such as a serial line, is taken for 80x24. */
function currentSize(): { cols: number; rows: number } {
  return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

export function checkedTerminalSize(wayOut: string): { cols: number; rows: number } {
  if (!hasTerminal()) throw new Refusal(`There is no terminal to attach to. Run this in one, or ${wayOut}.`);
  const size = currentSize();
  const { cols, rows } = terminalSizeMin;
  if (size.cols >= cols && size.rows >= rows) return size;
  throw new Refusal(`The terminal is too small: ${size.cols}x${size.rows}. Enlarge it to at least ${cols}x${rows}.`);
}

/** Where the system does not tell, the bytes are relayed. */
function terminalDevice(): string | undefined {
  try {
    const device = readlinkSync("/proc/self/fd/0");
    return device === readlinkSync("/proc/self/fd/1") && !process.env.AGENTMUX_RELAY ? device : undefined;
  } catch {
    return undefined;
  }
}

export async function attach(room: string, isReadOnly: boolean): Promise<Parting> {
  for (;;) {
    const parting = await attachOnce(room, isReadOnly);
    if (parting.restarting === undefined) return parting;
    console.log(`Room ${room} is restarting.`);
    await roomAfterRestart(room, parting.restarting);
  }
}

async function attachOnce(room: string, isReadOnly: boolean): Promise<Parting> {
  const socket = await requireRoom(room);
  const { stdin, stdout } = process;
  let isAttached = false;
  const relay = (bytes: Buffer): boolean => send(socket, { input: bytes.toString("base64") });
  const resize = (): boolean => send(socket, { resize: currentSize() });
  const signals = ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT"] as const;
  let stop = (): void => {};
  let dismissGuard = (): void => {};
  try {
    const size = checkedTerminalSize("use status and capture");
    const device = terminalDevice();
    if (!device) dismissGuard = (await import("./terminal-guard.js")).guardTerminal();
    stdin.setRawMode(true);
    send(socket, {
      ...credentials(room),
      attach: { ...size, device, env: process.env as Env, isReadOnly },
    });
    return await new Promise<Parting>((resolve, reject) => {
      // The server must let go of the terminal first, or a late frame could land on the restored screen.
      stop = () => {
        send(socket, { detach: true });
        setTimeout(() => resolve({}), detachMsMax).unref();
      };
      for (const signal of signals) process.on(signal, stop);
      stdout.on("resize", resize).on("error", stop);
      stdin.on("error", stop);
      socket.once("close", () =>
        reject(new Refusal(`The server of room ${room} has ended. Start it again with: agentmux up ${roomFlag(room)}`)),
      );
      receive<FromServer>(socket, (message) => {
        if ("output" in message) stdout.write(Buffer.from(message.output, "base64"));
        else if ("parting" in message) resolve(message.parting);
        else if ("failure" in message) reject(errorOf(message.failure));
        else if ("attached" in message) {
          isAttached = true;
          if (message.attached.isRelayed) stdin.on("data", relay).resume();
        }
      });
    });
  } finally {
    for (const signal of signals) process.off(signal, stop);
    stdout.off("resize", resize);
    stdin.off("data", relay).pause();
    socket.destroy();
    restore(isAttached);
    dismissGuard();
  }
}

function restore(wasAttached: boolean): void {
  try {
    if (wasAttached) writeSync(1, leaveSequence);
    if (process.stdin.isRaw) process.stdin.setRawMode(false);
  } catch {
    // The terminal itself is gone.
  }
}
