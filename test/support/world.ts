// A user's machine in a temporary folder: a home, a repository, an explicit PATH and nothing else of ours.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { OuterTerminal } from "./outer-terminal.js";
import { ownProgram, runCli } from "./run-cli.js";
import { matches, until } from "./until.js";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

/** `.ci/installs` names an installed copy instead. */
const program = process.env.TEST_PROGRAM ?? ownProgram;

/** A killed process shows as a zombie while its other threads, the `l`, still hold its sockets and locks. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !/^Z[^l]*$/.test(execFileSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }));
  } catch {
    return false;
  }
}

/** Make one inside a test. When the test ends, its rooms go down, and anything in a server's log fails it. */
export class World {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "agentmux-")));
  readonly home = join(this.root, "home");
  readonly repo = join(this.root, "repo");
  /** First on the PATH. */
  readonly bin = join(this.root, "bin");
  readonly rooms = join(this.home, ".local/share/agentmux/rooms");
  readonly env: Record<string, string> = {
    HOME: this.home,
    PATH: `${this.bin}:/usr/bin:/bin`,
    TMPDIR: join(this.root, "tmp"),
    SHELL: "/bin/sh",
    PS1: "$ ",
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
  };
  expectsServerErrors = false;
  private readonly closers = [];

  constructor() {
    for (const folder of [this.home, this.repo, this.bin, this.env.TMPDIR]) mkdirSync(folder);
    symlinkSync(process.execPath, join(this.bin, "node"));
    symlinkSync(program, join(this.bin, "agentmux"));
    execFileSync("git", ["init", "--quiet"], { cwd: this.repo, env: this.env });
    onTestFinished(() => this.close());
  }

  /** Relative to the world's root. Returns the whole path. */
  write(path, content, mode = 0o644) {
    const file = join(this.root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  /** Empty if there is no such file yet. */
  read(path) {
    const file = join(this.root, path);
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }

  settings(toml) {
    this.write("home/.config/agentmux/config.toml", toml);
  }

  /** Runs agentmux with no terminal. */
  attempt(args, { env = {}, cwd = this.repo } = {}) {
    return runCli(join(this.bin, "agentmux"), args, { cwd, env: { ...this.env, ...env } });
  }

  /** As `attempt`, for a command that must succeed. Resolves to what it printed. */
  async run(...args) {
    const { code, stdout, stderr } = await this.attempt(args);
    if (code !== 0) throw new Error(`agentmux ${args.join(" ").slice(0, 200)} exited with ${code}: ${stderr}`);
    return stdout;
  }

  async json(...args) {
    return JSON.parse(await this.run("--json", ...args));
  }

  /** Runs any program in a terminal, in the repository. */
  terminal(argv, { cols, rows, env = {}, cwd = this.repo } = {}) {
    const terminal = new OuterTerminal(argv, { cols, rows, cwd, env: { ...this.env, ...env } });
    this.closers.push(() => terminal.close());
    return terminal;
  }

  /** Runs agentmux in a terminal, and waits for its first frame. */
  async open(args, options = {}) {
    const terminal = this.terminal(["agentmux", ...args], options);
    await terminal.shows(/ \d+:\S+\*|needs? you/);
    return terminal;
  }

  paneShows(pane, wanted) {
    const capture = () => this.run("capture", pane, "--history");
    return until(
      async () => matches(await capture(), wanted),
      async () => `${wanted} in ${pane}:\n${await capture()}`,
    );
  }

  /** Waits until a message's receipt for a member is in a state, with a matching reason if one is given. */
  receipt(id, to, state, reason = /^/) {
    const find = async () =>
      (await this.json("history", "--limit", "1", "--cursor", `${id + 1}`)).messages[0].receipts.find(
        (each) => each.to === to,
      );
    return until(
      async () => {
        const receipt = await find();
        return receipt.state === state && matches(receipt.reason ?? "", reason) && receipt;
      },
      async () =>
        `message ${id} to be ${state} for ${to}, not ${JSON.stringify(await find())}:\n${await this.run("capture", to)}`,
    );
  }

  /** A command line for `--cmd` that makes a member of this name, and leaves its variables for `variablesOf`. */
  member(name) {
    this.write(
      `bin/${name}`,
      `#!/bin/sh\nenv > "$HOME/${name}.tmp" && mv "$HOME/${name}.tmp" "$HOME/${name}.env"\nexec cat\n`,
      0o755,
    );
    return name;
  }

  async variablesOf(name) {
    const lines = (await until(() => this.read(`home/${name}.env`))).split("\n");
    return Object.fromEntries(
      lines.filter((line) => line.startsWith("AGENTMUX_")).map((line) => line.split(/=(.*)/s, 2)),
    );
  }

  /** The SDK's own client, with a member's ticket. `call` resolves to `{ text, isError }`. */
  async mcp({ AGENTMUX_URL, AGENTMUX_TICKET }) {
    const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    const requestInit = { headers: { Authorization: `Bearer ${AGENTMUX_TICKET}` } };
    return this.connect(new StreamableHTTPClientTransport(new URL(`${AGENTMUX_URL}/mcp`), { requestInit }));
  }

  /** As `mcp`, for an outside member that comes through `agentmux mcp`. */
  async mcpOverStdio(name) {
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
    const program = { command: join(this.bin, "agentmux"), args: ["mcp", "--name", name] };
    return this.connect(new StdioClientTransport({ ...program, cwd: this.repo, env: this.env }));
  }

  /** The SDK is slow to load, and most test files do without it. */
  private async connect(transport) {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const client = new Client({ name: "test", version: "1" });
    this.closers.push(() => client.close());
    await client.connect(transport);
    const call = async (name, input = {}, options = {}) => {
      const { content, isError = false } = await client.callTool({ name, arguments: input }, undefined, options);
      return { text: content[0].text, isError };
    };
    return { client, call };
  }

  private async close() {
    for (const close of this.closers) await close();
    for (const { room, pid } of (await this.json("ls")).rooms) {
      await this.attempt(["down", "-r", room]);
      await until(() => !isAlive(pid));
    }
    const names = existsSync(this.rooms) ? readdirSync(this.rooms) : [];
    const logs = names.map((name) => this.read(`home/.local/share/agentmux/rooms/${name}/server.log`)).join("");
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
    if (!this.expectsServerErrors) expect(logs, "the server's log").toBe("");
  }
}
