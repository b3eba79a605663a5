// A program in a pseudo-terminal. node-pty forks it; the reading and writing are ours, because its own streams
// lose the end of the output on Node 20 and spin while the program does not read.
import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ReadStream } from "node:tty";
import type { Size } from "./geometry.js";
import { groupWatch, statOf, trySignal } from "./processes.js";
import { readTty, TtyWriter } from "./tty-stream.js";

interface NativePty {
  fork(
    ...args: [string, readonly string[], string[], string, number, number, number, number, boolean, string, OnExit]
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelsAcross: number, pixelsDown: number): void;
}
type OnExit = (code: number, signal: number) => void;

const require = createRequire(import.meta.url);
const loaderPath = require.resolve("node-pty/lib/utils.js");
const loader = require(loaderPath) as { loadNativeModule(name: string): { dir: string; module: NativePty } };
const { dir: nativeFolder, module: native } = loader.loadNativeModule("pty");
const macSpawnHelper = resolve(dirname(loaderPath), nativeFolder, "spawn-helper");

export interface Program {
  readonly file: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

interface PtyListeners {
  /** Returns false to get no more output until `resume`. */
  output(bytes: Buffer): boolean;
  /** A death by signal is 128 plus its number, as in a shell. */
  exit(code: number): void;
}

/** Input that a program has not read is kept up to this size, well above any paste. More is refused. */
export const unreadInputBytesMax = 16 << 20;
/** A program that asks and asks without reading gets no more answers, so they cannot crowd out what is typed. */
const unreadRepliesMax = 4096;
/** A child that outlives the program could write for ever. The kernel holds far less than this. */
const lastOutputBytesMax = 1 << 18;
const hangUpGraceMs = 2000;

export class Pty {
  readonly pid: number;
  readonly device: string;
  readonly exited: Promise<void>;
  private readonly fd: number;
  private readonly reader: ReadStream;
  private readonly writer: TtyWriter;
  private isOpen = true;

  constructor(program: Program, size: Size, listeners: PtyListeners) {
    let onExit: OnExit = () => {};
    const env = Object.entries({ ...program.env, PWD: program.cwd }).map(([name, value]) => `${name}=${value}`);
    const { file, args, cwd } = program;
    const child = native.fork(file, args, env, cwd, size.cols, size.rows, -1, -1, true, macSpawnHelper, (...end) =>
      onExit(...end),
    );
    this.pid = child.pid;
    this.device = child.pty;
    this.fd = child.fd;
    // While we hold the program's end open, its exit is no hang-up, and nothing that it wrote is dropped.
    const programEnd = openSync(child.pty, constants.O_RDWR | constants.O_NOCTTY);
    this.reader = readTty(child.fd, listeners.output);
    this.writer = new TtyWriter(child.fd);
    this.exited = new Promise((resolveExited) => {
      onExit = (code, signal) => {
        this.readLastOutput(listeners);
        this.isOpen = false;
        this.writer.close();
        this.reader.destroy();
        closeSync(programEnd);
        listeners.exit(signal ? 128 + signal : code);
        resolveExited();
      };
    });
  }

  /** Returns false, having written nothing, if the program has too much unread input. */
  write(bytes: Buffer): boolean {
    if (this.writer.queuedBytes + bytes.length > unreadInputBytesMax) return false;
    this.writer.write(bytes);
    return true;
  }

  reply(text: string): void {
    if (this.writer.queuedWrites < unreadRepliesMax) this.write(Buffer.from(text));
  }

  resume(): void {
    if (this.isOpen) this.reader.resume();
  }

  resize({ cols, rows }: Size, cellPixels: Size): void {
    if (this.isOpen) native.resize(this.fd, cols, rows, cols * cellPixels.cols, rows * cellPixels.rows);
  }

  /** The process group that gets what is typed. */
  foregroundGroup(): number | undefined {
    try {
      if (process.platform !== "linux") return Number(execFileSync("ps", ["-o", "tpgid=", "-p", `${this.pid}`]));
      const { session, foreground } = statOf(this.pid) ?? {};
      // Just after the fork the child is still in our session, and the group would be that of our own terminal.
      return session === this.pid && foreground! > 0 ? foreground : undefined;
    } catch {
      return undefined;
    }
  }

  /** Hangs up, as a closed terminal does, and kills what is still there after a moment. */
  async end(): Promise<void> {
    if (!this.isOpen) return;
    const groups = new Set([this.pid, this.foregroundGroup() ?? this.pid]);
    const signalAll = (signal: NodeJS.Signals): void => {
      for (const group of groups) {
        // A child that has only just been forked leads no group yet.
        if (!trySignal(-group, signal) && group === this.pid) trySignal(this.pid, signal);
      }
    };
    signalAll("SIGHUP");
    signalAll("SIGCONT");
    const timer = setTimeout(signalAll, hangUpGraceMs, "SIGKILL");
    const deadline = performance.now() + hangUpGraceMs;
    await this.exited;
    clearTimeout(timer);
    // A shell goes at once, and may leave behind the program that it ran.
    const watches = [...groups].map(groupWatch);
    while (watches.some((isAlive) => isAlive()) && performance.now() < deadline) await sleep(20);
    for (const group of groups) trySignal(-group, "SIGKILL");
  }

  private readLastOutput(listeners: PtyListeners): void {
    const buffer = Buffer.allocUnsafe(4096);
    try {
      for (let total = 0, length = 1; length > 0 && total < lastOutputBytesMax; total += length) {
        length = readSync(this.fd, buffer);
        listeners.output(buffer.subarray(0, length));
      }
    } catch {
      // EAGAIN or EIO: all of it has been read.
    }
  }
}
