// A new worktree's set-up command. It runs in the pane before the pane's own program, where the operator can watch it.
import type { Pane } from "../../panes/pane.js";
import type { Program } from "../../panes/pty.js";
import { oneLine } from "../shared/text.js";
import type { Site } from "./site.js";

/** `done` gets its exit code, which is not 0 if it ran out of time. */
export function runSetUp(site: Site, pane: Pane, cwd: string, done: (code: number) => void): void {
  const { worktree_setup: command = "", worktree_setup_seconds: secondsMax } = site.settings;
  const env = site.environment.current;
  const program: Program = { file: env.SHELL || "/bin/sh", args: ["-c", command], cwd, env };
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    void pane.stop();
  }, secondsMax * 1000);
  pane.once("exit", (exitCode) => {
    clearTimeout(timer);
    const code = exitCode || Number(isOverdue);
    const cause = isOverdue ? `was ended after ${secondsMax} s (worktree_setup_seconds)` : `failed with code ${code}`;
    if (code !== 0) pane.print(`\r\n\x1b[0;31mThe set-up ${cause}. Enter goes on without it.\x1b[0m`);
    done(code);
  });
  pane.print(`\x1b[2mSetting up the worktree: ${oneLine(command)}\x1b[0m\r\n`);
  try {
    pane.start(program);
  } catch (error) {
    pane.failToStart(oneLine(`${error}`));
  }
}
