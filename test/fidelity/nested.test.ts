import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { prefix } from "../support/outer-terminal.js";
import { privateSshd } from "../support/sshd.js";
import { World } from "../support/world.js";

/** Types, splits, resizes and detaches through whatever lies between the terminal and agentmux. */
async function work(world, terminal) {
  await terminal.shows("Ctrl-\\ d detach", /^\$/m);
  terminal.type(`${String.raw`printf '\033[38;2;10;20;30m%s\033[0m\n' 色`}\r`);
  await terminal.shows(/^色/m);
  const cell = terminal.emulator.buffer.active
    .getLine(terminal.lines().findIndex((line) => line.startsWith("色")))
    .getCell(0);
  expect([cell.isFgRGB(), cell.getFgColor()]).toEqual([true, 0x0a141e]);
  terminal.type(`${prefix}%`);
  await terminal.shows("shell-2");
  terminal.resize(101, 30);
  await terminal.shows(/^.{50}[│┬][^\n]*shell-2/);
  terminal.paste("echo pasted-$((6 * 7))\n");
  await terminal.shows("pasted-42");
  terminal.type(`${prefix}d`);
  await terminal.shows("Detached");
  expect((await world.json("status")).panes).toHaveLength(2);
}

test("it works inside tmux", async () => {
  const world = new World();
  const config = world.write(
    "tmux.conf",
    "set -g status off\nset -g default-terminal tmux-256color\nset -as terminal-features ',*:RGB'\n",
  );
  const tmux = ["tmux", "-u", "-S", join(world.root, "tmux"), "-f", config];
  await world.run("up", "--detach", "--no-console");
  const terminal = world.terminal([...tmux, "new-session", "agentmux attach; read line"]);
  await terminal.shows("shell");
  onTestFinished(() => execFileSync(tmux[0], [...tmux.slice(1), "kill-server"]));
  await work(world, terminal);
});

test("it works over ssh", async () => {
  const world = new World();
  const { key, options } = privateSshd(world);
  await world.run("up", "--detach", "--no-console");
  const ssh = ["ssh", "-t", "-i", key, ...options, "localhost"];
  const terminal = world.terminal([...ssh, `cd ${world.repo} && agentmux attach`]);
  await work(world, terminal);
  expect(await terminal.exited()).toBe(0);
});
