// The two ways to a client's terminal: its device, opened here, or its bytes relayed over the socket.
import { spawn } from "node:child_process";
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { isatty } from "node:tty";
import { readTty, TtyWriter } from "../../panes/tty-stream.js";
import { send } from "../shared/socket/protocol.js";
import { leaveSequence } from "../shared/terminal-modes.js";
import type { TerminalLink } from "../ui/viewer.js";

interface LinkListeners {
  input(bytes: Buffer): void;
  drained(): void;
}

/** Undefined unless the path is a terminal of our own user. */
function openTerminal(path: string): number | undefined {
  try {
    if (!/^\/dev\/(pts\/|tty)\w+$/.test(path)) return undefined;
    const fd = openSync(path, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK);
    if (isatty(fd) && fstatSync(fd).uid === process.getuid?.()) return fd;
    closeSync(fd);
  } catch {
    // After su, or across containers, the device is not ours to open.
  }
  return undefined;
}

/** Reading and writing the device ourselves halves the time of a keystroke. */
export function directLink(socket: Socket, path: string, listeners: LinkListeners): TerminalLink | undefined {
  const fd = openTerminal(path);
  if (fd === undefined) return undefined;
  const writer = new TtyWriter(fd, listeners.drained);
  const reader = readTty(fd, (bytes) => {
    listeners.input(bytes);
    return true;
  });
  // libuv reads through a second descriptor of its own if it can, and then closes only that one.
  const isReopened = (reader as unknown as { _handle: { fd: number } })._handle.fd !== fd;
  return {
    get queuedBytes() {
      return writer.queuedBytes;
    },
    write: (bytes) => writer.write(bytes),
    close(parting) {
      writer.close();
      if (!socket.writable && isatty(fd)) restoreAfterDeadClient(fd);
      reader.destroy();
      if (isReopened) closeSync(fd);
      if (socket.writable) send(socket, { parting });
      socket.end();
    },
  };
}

/** A client restores its own terminal, unless it was killed. A shell that has taken the terminal back is left alone. */
function restoreAfterDeadClient(fd: number): void {
  const writer = new TtyWriter(fd);
  writer.write(Buffer.from(leaveSequence));
  writer.close();
  const cook = "stty -a | grep -q -- -isig && stty isig icanon iexten echo icrnl ixon";
  spawn("/bin/sh", ["-c", cook], { stdio: [fd, "ignore", "ignore"], timeout: 2000 }).on("error", console.error);
}

export function relayedLink(socket: Socket, listeners: LinkListeners): TerminalLink {
  socket.on("drain", listeners.drained);
  return {
    get queuedBytes() {
      return socket.writableNeedDrain ? socket.writableLength : 0;
    },
    write: (bytes) => send(socket, { output: bytes.toString("base64") }),
    close(parting) {
      if (socket.writable) send(socket, { parting });
      socket.end();
    },
  };
}
