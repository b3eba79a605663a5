// A real CLI in a terminal, behind agentmux or behind tmux, and each one's way of getting a message to it.
import { execFile, execFileSync } from "node:child_process";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { Emulator } from "../../panes/emulator.js";
import { OuterLooks } from "../../panes/outer-looks.js";
import { protocolVersion } from "../../src/shared/socket/protocol.js";

const cols = 120;
const rows = 36;
/** The baseline's pause between text and Enter, so that it is not blamed for an Enter taken as part of a paste. */
const blindPauseMs = 200;
/** Otherwise Codex leaves a server behind. */
const bareArgs = { codex: "--no-daemon" };

/** Reads the terminal as the provider's rules do, leaving out `margin` rows above and below. */
function reader(terminal, provider, margin) {
  const size = { cols, rows: rows + 2 * margin };
  const emulator = new Emulator({
    size,
    scrollbackLines: 0,
    looks: new OuterLooks(),
    reply() {},
    signal() {},
    fault() {},
  });
  terminal.pty.onData((data) => {
    emulator.write(Buffer.from(data));
    terminal.output = "";
  });
  return () => {
    const { cursor, cells, ...screen } = emulator.screen();
    const shifted = {
      ...screen,
      rows: screen.rows.slice(margin, margin + rows),
      cursor: { ...cursor, y: cursor.y - margin },
    };
    return provider.readScreen({ ...shifted, title: "", cells: (y) => cells(y + margin) });
  };
}

export const hosts = {
  async agentmux(world, provider) {
    const terminal = world.terminal(["agentmux", "up", "-r", "bench", provider.name, "--no-console"], {
      cols,
      rows: rows + 2,
    });
    // What `agentmux say` sends, without the time that a process takes to start.
    const send = (text) => {
      const request = { protocol: protocolVersion, command: "say", input: { text: `@${provider.name} ${text}` } };
      const socket = connect(join(world.rooms, "bench/server.sock"));
      socket.write(`${JSON.stringify(request)}\n`);
      return new Promise((resolve, reject) => socket.once("data", resolve).once("error", reject)).finally(() =>
        socket.destroy(),
      );
    };
    return { terminal, send, read: reader(terminal, provider, 1) };
  },

  async tmux(world, provider) {
    const config = world.write(
      "tmux.conf",
      "set -g status off\nset -g window-style fg=#e5e5e5,bg=#000000\nset -s escape-time 10\nset -as terminal-features ',*:RGB'\n",
    );
    const [file, ...args] = [process.env.TMUX_BIN ?? "tmux", "-u", "-S", join(world.root, "tmux"), "-f", config];
    // A blind Enter can pick an exit from a menu.
    const terminal = world.terminal(
      [file, ...args, "new-session", `while :; do ${provider.name} ${bareArgs[provider.name] ?? ""}; done`],
      {
        cols,
        rows,
      },
    );
    onTestFinished(() => execFileSync(file, [...args, "kill-server"]));
    const sendKeys = (...keys) => promisify(execFile)(file, [...args, "send-keys", ...keys]);
    const send = async (text) => {
      await sendKeys("-l", text);
      await sleep(blindPauseMs);
      await sendKeys("Enter");
    };
    return { terminal, send, read: reader(terminal, provider, 0) };
  },
};
