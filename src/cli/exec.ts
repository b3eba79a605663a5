import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Program } from "../../panes/pty.js";
import { Refusal } from "../shared/refusal.js";
import { ask, askRoom, requireRoom } from "../shared/socket/connection.js";

/** Runs an agent CLI in this terminal, as a member of the pane's room. Resolves to its exit code. */
export async function execAgent(room: string, agent: string, args: readonly string[]): Promise<number> {
  if (process.env.AGENTMUX_ROOM !== room)
    throw new Refusal("exec works only in a pane of a room. From here, run: agentmux add PROVIDER");
  const socket = await requireRoom(room);
  const closed = new Promise((resolve) => socket.once("close", resolve));
  try {
    const program = await ask<Program>(socket, room, "host", { agent, args, env: process.env });
    // These keys are for the CLI, which is in our process group.
    for (const signal of ["SIGINT", "SIGQUIT"]) process.on(signal, () => {});
    const child = spawn(program.file, program.args, { cwd: program.cwd, env: program.env, stdio: "inherit" });
    // Left behind, the CLI would share the terminal with the shell.
    for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    const exitCode = code ?? 128 + constants.signals[signal];
    // The room may be gone, or too old to know this.
    if (exitCode !== 0) await askRoom(room, "host-failed", { code: exitCode }).catch(() => {});
    return exitCode;
  } finally {
    // The shell gets the terminal back only when the room knows that the agent is gone.
    socket.end();
    await closed;
  }
}
