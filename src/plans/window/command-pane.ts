// A pane in which a run's commands run one after another, where the operator can watch them.
import { once } from "node:events";
import type { Pane } from "../../../panes/pane.js";
import type { Program } from "../../../panes/pty.js";
import type { Driver } from "../../agents/seat.js";
import { commandOutputBytesMax } from "../../shared/limits.js";
import { failureOf } from "../../shared/refusal.js";
import type { Env } from "../../shared/socket/protocol.js";
import { oneLine, plainText } from "../../shared/text.js";

export interface Ran {
  readonly code: number;
  /** Its end, if there was too much. */
  readonly output: string;
}

export class CommandPane implements Driver {
  pane!: Pane;
  isTaken = false;
  private last: Program | undefined;

  constructor(readonly cwd: string) {}

  /** The operator's own rerun, which no run hears of. */
  restart(): void {
    if (this.last && !this.isTaken) this.start(this.last);
  }

  /** The command is ended if the signal aborts, and its output so far is kept. */
  async run(command: string, env: Env, signal: AbortSignal, shell = "/bin/sh"): Promise<Ran> {
    const { pane } = this;
    await pane.stop();
    signal.throwIfAborted();
    const chunks: Buffer[] = [];
    let bytes = 0;
    const keep = (chunk: Buffer): void => {
      chunks.push(Buffer.from(chunk));
      bytes += chunk.length;
      while (bytes > commandOutputBytesMax) bytes -= chunks.shift()!.length;
    };
    const stop = (): void => void pane.stop();
    const exited = once(pane, "exit");
    this.last = { file: shell, args: ["-c", command], cwd: this.cwd, env };
    this.start(this.last);
    pane.on("output", keep);
    signal.addEventListener("abort", stop);
    const [code] = await exited;
    signal.removeEventListener("abort", stop);
    pane.off("output", keep);
    return { code, output: plainText(Buffer.concat(chunks).toString()) };
  }

  private start(program: Program): void {
    try {
      this.pane.start(program);
      this.pane.print(`\x1b[2m$ ${oneLine(program.args[1]!)}\x1b[0m\r\n`);
    } catch (error) {
      this.pane.failToStart(oneLine(failureOf(error).message));
    }
  }
}
