import { closeSync, existsSync, openSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { multiplexers } from "./multiplexers.js";
import { range } from "./numbers.js";
import { OuterTerminal, terminalSize } from "./outer-terminal.js";
import { cpuMs, isAlive, readIfThere, signal, withDescendants } from "./processes.js";
import { createSandbox } from "./sandbox.js";
import { until } from "./waiting.js";
import { doneMark, quoted, readyMark } from "./workloads.js";

/** The panes whose marks are checked. With many panes, some multiplexers cannot show them all. */
const checkedPanesMax = 4;
const afterAttachMs = 700;
const openTrials = new Set();

function paneScript(folder, { before = "", run = "" }, index) {
  return `cd ${quoted(folder)}
tty > tty${index}
${before}
printf '${readyMark(index)} '
read go < gate
${run}
printf '\\r\\n${doneMark(index)} '
: > done${index}
exec sleep 600
`;
}

/** One multiplexer running some panes, with a client attached. The panes wait for `go`. */
export class Trial {
  static async open(name, panes, folder) {
    const trial = new Trial(name, panes, folder);
    openTrials.add(trial);
    await trial.#start();
    return trial;
  }

  static closeAll() {
    const trials = [...openTrials];
    openTrials.clear();
    return Promise.all(trials.map((trial) => trial.#close()));
  }

  constructor(name, panes, folder) {
    this.panes = panes;
    this.sandbox = createSandbox(folder);
    this.multiplexer = multiplexers[name](this.sandbox);
  }

  /** The server and the client, without the programs in the panes. */
  get pids() {
    return [this.serverPid, ...withDescendants(this.terminal.client.pid)];
  }

  get isDone() {
    return this.panes.every((_, index) => existsSync(`${this.sandbox.folder}/done${index}`));
  }

  marks(markOf) {
    return range(Math.min(this.panes.length, checkedPanesMax)).map(markOf);
  }

  attach() {
    this.terminal = new OuterTerminal(this.multiplexer.attach, this.sandbox);
  }

  go() {
    writeSync(this.gate, "\n".repeat(this.panes.length));
  }

  async meter(work) {
    const { pids, terminal } = this;
    const before = { time: performance.now(), cpu: cpuMs(pids), bytes: terminal.byteCount };
    await work();
    const seconds = (performance.now() - before.time) / 1000;
    if (terminal.hasExited || !pids.every(isAlive)) throw new Error("The client or the server exited.");
    return { seconds, cpuMs: cpuMs(pids) - before.cpu, bytes: terminal.byteCount - before.bytes };
  }

  async #start() {
    const { sandbox, multiplexer } = this;
    await sandbox.run("mkfifo", "gate");
    this.gate = openSync(`${sandbox.folder}/gate`, "r+");
    const scripts = this.panes.map((pane, index) =>
      sandbox.write(`pane${index}.sh`, paneScript(sandbox.folder, pane, index)),
    );
    this.serverPid = await multiplexer.start(scripts.map((script) => `sh ${quoted(script)}`));
    this.attach();
    await this.terminal.untilShown(this.marks(readyMark));
    if (multiplexer.hasConsole) {
      await multiplexer.focusFirst();
      await this.#widenForConsole();
    }
    await sleep(afterAttachMs);
  }

  /** Widens the terminal until the panes are as wide as they would be without the console. */
  async #widenForConsole() {
    const wanted = Math.floor(terminalSize.cols / Math.ceil(Math.sqrt(this.panes.length)));
    const device = readIfThere(`${this.sandbox.folder}/tty0`).trim();
    let { cols } = terminalSize;
    await until(
      "panes of like size",
      async () => {
        const width = Number((await this.sandbox.run("stty", "-F", device, "size")).split(" ")[1]);
        if (Math.abs(width - wanted) <= wanted * 0.03) return true;
        cols = Math.round((cols * wanted) / width);
        this.terminal.resize(cols);
        await sleep(afterAttachMs);
        return false;
      },
      10_000,
    );
  }

  async #close() {
    await this.terminal?.close();
    await this.multiplexer.stop().catch((error) => console.error(error.message));
    const hasEnded = () => !isAlive(this.serverPid);
    await until("the server to exit", hasEnded, 5000).catch(() => signal(this.serverPid, "SIGKILL"));
    if (this.gate) closeSync(this.gate);
  }
}
