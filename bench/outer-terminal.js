import { writeSync } from "node:fs";
import xterm from "@xterm/headless";
import pty from "node-pty";
import { range } from "./numbers.js";
import { signal } from "./processes.js";
import { until } from "./waiting.js";

export const terminalSize = { cols: 200, rows: 50 };

/**
 * The terminal that a multiplexer's client runs in. While a clock runs it only holds the bytes, like an infinitely
 * fast terminal. They are emulated afterwards and the screen is checked, so dropping output cannot win.
 */
export class OuterTerminal {
  byteCount = 0;
  hasExited = false;
  /** The chunks that have arrived since `hold`. */
  held;
  #onChunk;
  #onScreen;

  constructor([file, ...args], { folder, env }) {
    this.emulator = new xterm.Terminal({ ...terminalSize, scrollback: 0, allowProposedApi: true, logLevel: "off" });
    this.startedAt = performance.now();
    this.client = pty.spawn(file, args, { ...terminalSize, name: env.TERM, cwd: folder, env, encoding: null });
    this.client.onExit(() => {
      this.hasExited = true;
    });
    this.emulator.onData((answer) => this.hasExited || this.client.write(answer));
    this.client.onData((chunk) => {
      const time = performance.now();
      this.byteCount += chunk.length;
      this.#onChunk?.(chunk, time);
      if (this.held) this.held.push(chunk);
      else this.emulator.write(chunk, () => this.#onScreen?.(time));
    });
  }

  hold() {
    this.held = [];
  }

  /** `afterChunk` sees the screen after each chunk that was held. */
  async release(afterChunk = () => {}) {
    while (this.held.length > 0) {
      const emulate = (chunk) => new Promise((done) => this.emulator.write(chunk, () => done(afterChunk(chunk))));
      await Promise.all(this.held.splice(0, 1000).map(emulate));
    }
    this.held = undefined;
  }

  resize(cols) {
    this.emulator.resize(cols, terminalSize.rows);
    this.client.resize(cols, terminalSize.rows);
  }

  screen() {
    const { active } = this.emulator.buffer;
    return range(terminalSize.rows)
      .map((y) => active.getLine(active.baseY + y).translateToString(true))
      .join("\n");
  }

  shows(marks) {
    const screen = this.screen();
    return marks.every((mark) => screen.includes(mark));
  }

  /** Resolves to the time at which the last byte needed for that arrived. */
  async untilShown(marks) {
    let shownAt = this.shows(marks) ? performance.now() : undefined;
    this.#onScreen = (time) => {
      if (shownAt === undefined && this.shows(marks)) shownAt = time;
    };
    await until(marks.join(" "), () => shownAt !== undefined, 15_000).catch((error) => {
      throw new Error(`${error.message} The screen:\n${this.screen()}`);
    });
    this.#onScreen = undefined;
    return shownAt;
  }

  /** Resolves to the time at which a two-byte character arrives, or to nothing if it does not. */
  arrivalOf(character, msMax) {
    const wanted = Buffer.from(character);
    let lastByte;
    return new Promise((resolve) => {
      const finish = (time) => {
        clearTimeout(timer);
        this.#onChunk = undefined;
        resolve(time);
      };
      const timer = setTimeout(finish, msMax);
      this.#onChunk = (chunk, time) => {
        if (chunk.includes(wanted) || (lastByte === wanted[0] && chunk[0] === wanted[1])) finish(time);
        lastByte = chunk.at(-1);
      };
    });
  }

  async echoMs(key) {
    const arrival = this.arrivalOf(key, 5000);
    const typedAt = performance.now();
    writeSync(this.client.fd, key);
    const arrivedAt = await arrival;
    if (arrivedAt === undefined) throw new Error("A key was never echoed.");
    return arrivedAt - typedAt;
  }

  async close() {
    if (!this.hasExited) signal(this.client.pid, "SIGHUP");
    await until("the client to exit", () => this.hasExited, 2000).catch(() => signal(this.client.pid, "SIGKILL"));
  }
}
