import { spawn, spawnSync } from "node:child_process";
import type { Socket } from "node:net";
import { leaveSequence } from "../shared/terminal-modes.js";

/** Its pipe ends when this process does. A shell that has taken the terminal back by then keeps its own settings. */
const script = 'read -r _ <&3; printf %s "$1"; stty -a | grep -q -- -isig && stty "$2"';

/**
 * Restores the terminal if this process is killed, for when the server cannot reach the device to do so.
 * Call it before raw mode. Returns the way to call it off.
 */
export function guardTerminal(): () => void {
  const saved = spawnSync("stty", ["-g"], { stdio: [0, "pipe", "ignore"], encoding: "utf8" }).stdout ?? "";
  const args = ["-c", script, "agentmux-guard", leaveSequence, saved.trim()];
  // In a session of its own, it may set the terminal without being in the foreground.
  const guard = spawn("/bin/sh", args, { stdio: [0, 1, "ignore", "pipe"], detached: true }).on("error", () => {});
  guard.unref();
  (guard.stdio[3] as Socket).unref();
  return () => void guard.kill("SIGKILL");
}
