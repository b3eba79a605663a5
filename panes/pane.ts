import { EventEmitter, once } from "node:events";
import { Emulator } from "./emulator.js";
import { type Size, sameSize, usableSize } from "./geometry.js";
import type { OuterLooks } from "./outer-looks.js";
import { type Program, Pty } from "./pty.js";
import type { Signal } from "./signals.js";

interface PaneEvents {
  /** The screen may have changed. The bytes are valid during the call. */
  output: [bytes: Buffer];
  signal: [signal: Signal];
  started: [];
  resized: [];
  exit: [code: number];
  /** A bug in the emulator or in a `signal` listener, for the log. The pane goes on. */
  fault: [error: unknown];
}

interface PaneOptions {
  readonly size: Size;
  readonly scrollbackLines: number;
  readonly looks: OuterLooks;
}

/** Output is parsed in slices, and one that is costly to parse lets keys and other panes go first. */
const sliceBytes = 256;
const turnMsMax = 4;
/** Each new size makes a program repaint, so of a quick series it gets the first and the last. */
const resizeQuietMs = 120;
/** Leaves a dead program's modes without touching what it drew on the main screen. */
const afterExit = "\x18\x1b[?2026l\x1b[?1000l\x1b[?1004l\x1b[?2004l\x1b[?25l";
const beforeRestart = "\x1b[!p\x1b[0m\x1b[0 q\x1b]112\x07\x1b[?5l\r\n";

/** A program and the terminal it runs in. The terminal outlives the program, and can run another. */
export class Pane extends EventEmitter<PaneEvents> {
  readonly emulator: Emulator;
  /** Set from the program's exit until the next start. */
  exitCode: number | undefined;
  private pty: Pty | undefined;
  private readonly looks: OuterLooks;
  private unparsed: Buffer | undefined;
  private earlyInput: Buffer[] = [];
  private wantedSize: Size;
  private resizeTimer: NodeJS.Timeout | undefined;

  constructor({ size, scrollbackLines, looks }: PaneOptions) {
    super();
    this.looks = looks;
    this.wantedSize = usableSize(size);
    this.emulator = new Emulator({
      size,
      scrollbackLines,
      looks,
      reply: (text) => this.pty?.reply(text),
      signal: (signal) => this.emit("signal", signal),
      fault: (error) => this.emit("fault", error),
    });
  }

  get pid(): number | undefined {
    return this.pty?.pid;
  }

  get device(): string | undefined {
    return this.pty?.device;
  }

  foregroundGroup(): number | undefined {
    return this.pty?.foregroundGroup();
  }

  start(program: Program): void {
    if (this.exitCode !== undefined) this.resetModes();
    this.exitCode = undefined;
    this.applySize();
    this.pty = new Pty(program, this.emulator.size, {
      output: (bytes) => this.parse(bytes),
      exit: (code) => this.finish(code),
    });
    for (const bytes of this.earlyInput.splice(0)) this.pty.write(bytes);
    this.emit("started");
  }

  /** Leaves the screen and the modes of a program that is gone, for the next one. */
  resetModes(): void {
    this.print(`${afterExit}${this.emulator.isAlternate ? "\x1b[?1049l" : ""}${beforeRestart}`);
    this.emulator.modes.reset();
  }

  /** Ends as a program would that printed the reason and failed. */
  failToStart(reason: string): void {
    this.print(`${reason}\r\n`);
    this.finish(1);
  }

  /** Returns false if the program has exited or has too much unread input. */
  write(input: string | Buffer): boolean {
    const bytes = typeof input === "string" ? Buffer.from(input) : input;
    if (this.pty) return this.pty.write(bytes);
    if (this.exitCode === undefined) this.earlyInput.push(Buffer.from(bytes));
    return this.exitCode === undefined;
  }

  /** Shows text as if the program had written it. */
  print(text: string): void {
    const bytes = Buffer.from(text);
    this.emulator.write(bytes);
    this.emit("output", bytes);
  }

  resize(size: Size): void {
    if (sameSize(usableSize(size), this.wantedSize)) return;
    this.wantedSize = usableSize(size);
    if (!this.resizeTimer) this.applySize();
    if (!this.pty) return;
    clearTimeout(this.resizeTimer);
    this.resizeTimer = setTimeout(() => {
      this.resizeTimer = undefined;
      this.applySize();
    }, resizeQuietMs);
  }

  /** Resolves when the program has ended. */
  async stop(): Promise<void> {
    if (this.pty) await Promise.all([once(this, "exit"), this.pty.end()]);
  }

  async dispose(): Promise<void> {
    await this.stop();
    clearTimeout(this.resizeTimer);
    this.removeAllListeners();
    this.emulator.dispose();
  }

  private applySize(): void {
    if (sameSize(this.wantedSize, this.emulator.size)) return;
    this.emulator.resize(this.wantedSize);
    this.pty?.resize(this.wantedSize, this.looks.cellPixels);
    this.emit("resized");
  }

  /** Parsing in the read callback is the back-pressure: nothing is read until this is done. */
  private parse(bytes: Buffer): boolean {
    if (this.unparsed) {
      this.unparsed = Buffer.concat([this.unparsed, bytes]);
      return false;
    }
    let done = bytes.length;
    if (bytes.length <= sliceBytes) this.emulator.write(bytes);
    else {
      const deadline = performance.now() + turnMsMax;
      for (done = 0; done < bytes.length && (done === 0 || performance.now() < deadline); done += sliceBytes) {
        this.emulator.write(bytes.subarray(done, done + sliceBytes));
      }
    }
    if (done < bytes.length) {
      this.unparsed = Buffer.from(bytes.subarray(done));
      setImmediate(() => this.parseRest());
    }
    this.emit("output", done < bytes.length ? bytes.subarray(0, done) : bytes);
    return !this.unparsed;
  }

  private parseRest(): void {
    const rest = this.unparsed!;
    this.unparsed = undefined;
    if (this.parse(rest)) this.pty?.resume();
  }

  private finish(code: number): void {
    if (this.unparsed) {
      setImmediate(() => this.finish(code));
      return;
    }
    this.pty = undefined;
    this.exitCode = code;
    this.print(afterExit);
    this.emit("exit", code);
  }
}
