// How to drive each multiplexer. `start` leaves a detached server with the panes tiled and the first one focused, and
// returns its process id; `attach` is the client's command line.
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import which from "which";
import { OuterTerminal, terminalSize } from "./outer-terminal.js";
import { readIfThere } from "./processes.js";
import { quoted, readyMark, scrollbackLines } from "./workloads.js";

const binaries = {
  tmux: which.sync(process.env.TMUX_BIN ?? "tmux", { nothrow: true }),
  zellij: which.sync(process.env.ZELLIJ_BIN ?? "zellij", { nothrow: true }),
};

export const isInstalled = (name) => binaries[name] !== null;

function tmux(sandbox) {
  const settings = `set -g history-limit ${scrollbackLines}\nset -as terminal-features ',xterm*:RGB:sync'\n`;
  const base = [binaries.tmux, "-u", "-S", `${sandbox.folder}/tmux.sock`, "-f", sandbox.write("tmux.conf", settings)];
  return {
    async start([first, ...rest]) {
      const size = ["-x", `${terminalSize.cols}`, "-y", `${terminalSize.rows - 1}`];
      const pid = await sandbox.run(...base, "new-session", "-d", "-P", "-F", "#{pid}", ...size, first);
      const layout = rest.length > 1 ? "tiled" : "even-horizontal";
      for (const command of rest) await sandbox.run(...base, "split-window", command, ";", "select-layout", layout);
      await sandbox.run(...base, "select-pane", "-t", "0");
      return Number(pid);
    },
    attach: [...base, "attach"],
    stop: () => sandbox.run(...base, "kill-server"),
  };
}

function zellijLayout(commands) {
  const panes = commands.map(
    (command, index) =>
      `pane command="sh" name="p${index}" focus=${index === 0} { args "-c" ${JSON.stringify(command)}; }`,
  );
  const across = Math.ceil(Math.sqrt(panes.length));
  const rows = [];
  while (panes.length > 0) rows.push(`pane split_direction="vertical" {\n${panes.splice(0, across).join("\n")}\n}`);
  return `layout {\npane {\n${rows.join("\n")}\n}\npane size=1 borderless=true { plugin location="compact-bar"; }\n}\n`;
}

function zellij(sandbox) {
  const sockets = `${sandbox.folder}/z`;
  // Its compiled plugins are used again, as in daily use.
  Object.assign(sandbox.env, { ZELLIJ_SOCKET_DIR: sockets, XDG_CACHE_HOME: `${sandbox.folder}/../zellij-cache` });
  const settings = `show_startup_tips false\nshow_release_notes false\nscroll_buffer_size ${scrollbackLines}\n`;
  const base = [binaries.zellij, "--config", sandbox.write("config.kdl", settings)];
  return {
    async start(commands) {
      const layout = sandbox.write("layout.kdl", zellijLayout(commands));
      // Only a client gives the layout a size.
      const first = new OuterTerminal([...base, "--session", "bench", "--new-session-with-layout", layout], sandbox);
      await first.untilShown([readyMark(0), "Tab #1"]).finally(() => first.close());
      return Number(
        readdirSync("/proc").find((pid) => readIfThere(`/proc/${pid}/cmdline`).includes(`--server\0${sockets}/`)),
      );
    },
    attach: [...base, "attach", "bench"],
    stop: () => sandbox.run(...base, "kill-session", "bench"),
  };
}

const agentmuxBinary = fileURLToPath(new URL("../bin/agentmux.cjs", import.meta.url));
const agentmuxLine = (command, ...args) => [process.execPath, agentmuxBinary, command, "--room", "bench", ...args];

function agentmuxRoom(sandbox, upArguments) {
  return {
    async start(commands) {
      await sandbox.run(...agentmuxLine("up", "--detach", ...upArguments(commands)));
      return JSON.parse(await sandbox.run(...agentmuxLine("status", "--json"))).pid;
    },
    attach: agentmuxLine("attach"),
    stop: () => sandbox.run(...agentmuxLine("down")),
  };
}

function agentmux(sandbox) {
  return agentmuxRoom(sandbox, (commands) => ["--no-console", ...commands.flatMap((command) => ["--cmd", command])]);
}

/** The console is open, and each pane is an agent whose state is tracked: a stand-in `claude` runs the workload. */
function agentmuxWithConsole(sandbox) {
  const room = agentmuxRoom(sandbox, (commands) => {
    const cases = commands.map((command, index) => `  agent${index}) exec sh -c ${quoted(`exec ${command}`)} ;;`);
    const script = ["#!/bin/sh", 'case "$AGENTMUX_AGENT" in', ...cases, "esac", ""];
    sandbox.write("bin/claude", script.join("\n"), 0o755);
    return commands.map((_, index) => `claude:agent${index}`);
  });
  return { ...room, hasConsole: true, focusFirst: () => sandbox.run(...agentmuxLine("focus", "agent0")) };
}

export const multiplexers = { tmux, zellij, agentmux, "agentmux+console": agentmuxWithConsole };
