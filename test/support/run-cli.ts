// Runs agentmux with no terminal. Loading it takes far longer than most commands do, so a process of this
// checkout's program is kept for the next command. Terminals, panes and installed copies start the program anew.
import { execFile, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

export const ownProgram = fileURLToPath(new URL("../../bin/agentmux.cjs", import.meta.url));
const endMark = randomUUID();
const idle = new Set<WarmCli>();

export function runCli(program, args, options): Promise<Outcome> {
  const canBeWarm = realpathSync(program) === ownProgram && !process.env.TEST_PROGRAM && !options.env.NODE_OPTIONS;
  if (!canBeWarm) return runAnew(program, args, options);
  const [cli = new WarmCli()] = idle;
  return cli.run(args, options);
}

export function runAnew(program, args, { cwd, env }): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd, env, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** Ends with the test file's process, when its channel closes. */
class WarmCli {
  private readonly child = fork(fileURLToPath(new URL("warm-cli.cjs", import.meta.url)), [ownProgram, endMark], {
    env: {},
    execArgv: [],
    silent: true,
  });
  private printed = { stdout: "", stderr: "" };
  private answer = (_outcome: Outcome) => {};

  constructor() {
    for (const name of ["stdout", "stderr"]) {
      this.child[name].setEncoding("utf8").on("data", (text) => {
        this.printed[name] += text;
        this.answerIfOver();
      });
    }
    this.child.on("close", (code, signal) => {
      idle.delete(this);
      this.answer({ code: code ?? signal, ...this.printed });
    });
  }

  run(args, { cwd, env }): Promise<Outcome> {
    idle.delete(this);
    this.printed = { stdout: "", stderr: "" };
    this.child.send({ args, cwd, env });
    return new Promise((resolve) => {
      this.answer = resolve;
    });
  }

  private answerIfOver() {
    const [[stdout, code], [stderr, sameCode]] = Object.values(this.printed).map((text) => text.split(endMark));
    if (![code, sameCode].every((end) => end?.endsWith("\n"))) return;
    idle.add(this);
    this.answer({ code: Number(code), stdout, stderr });
  }
}
