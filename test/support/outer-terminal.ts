// The user's terminal: a real PTY, read by a stock emulator of its own.
import xterm from "@xterm/headless";
import pty from "node-pty";
import { useGraphemeWidths } from "../../panes/graphemes.js";
import { matches, until } from "./until.js";

export const prefix = "\x1c";

export class OuterTerminal {
  /** Everything that the program has sent. */
  output = "";
  exitCode: number | undefined;
  readonly emulator;
  readonly pty;

  constructor([file, ...args], { cols = 160, rows = 40, cwd, env }) {
    this.emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
    useGraphemeWidths(this.emulator);
    this.pty = pty.spawn(file, args, { name: env.TERM, cols, rows, cwd, env });
    this.pty.onData((data) => {
      this.output += data;
      this.emulator.write(data);
    });
    this.pty.onExit(({ exitCode, signal }) => {
      this.emulator.write("", () => {
        this.exitCode = signal ? 128 + signal : exitCode;
      });
    });
    this.emulator.onData((reply) => this.type(reply));
  }

  type(bytes) {
    if (this.exitCode === undefined) this.pty.write(bytes);
  }

  paste(text) {
    this.type(`\x1b[200~${text}\x1b[201~`);
  }

  resize(cols, rows) {
    this.emulator.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  lines() {
    const buffer = this.emulator.buffer.active;
    return Array.from({ length: this.emulator.rows }, (_, y) =>
      buffer.getLine(buffer.baseY + y).translateToString(true),
    );
  }

  text() {
    return this.lines().join("\n");
  }

  /** Waits until the screen shows each string or pattern. */
  shows(...wanted) {
    const describe = () => `${wanted.join(" and ")} on this screen:\n${this.text()}`;
    return until(() => wanted.every((each) => matches(this.text(), each)), describe);
  }

  lacks(unwanted) {
    const describe = () => `${unwanted} to leave this screen:\n${this.text()}`;
    return until(() => !matches(this.text(), unwanted), describe);
  }

  async exited() {
    await until(
      () => this.exitCode !== undefined,
      () => `the program to exit from this screen:\n${this.text()}`,
    );
    return this.exitCode;
  }

  async close() {
    if (this.exitCode === undefined) this.pty.kill("SIGKILL");
    await this.exited();
  }
}
