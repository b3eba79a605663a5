// The environment that programs in panes get.
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Marks, marksOf } from "../shared/disk/origin.js";
import type { Env } from "../shared/socket/protocol.js";

/** These describe the terminal or the agent that agentmux itself was started in, and would mislead a pane's program. */
const outerOnly =
  /^(TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERMCAP|COLUMNS|LINES|TERM_PROGRAM_VERSION|TERM_SESSION_ID|LC_TERMINAL.*|VTE_VERSION|(ZELLIJ|KITTY|ITERM|WEZTERM|GHOSTTY|KONSOLE|WT)(_.*)?|AGENTMUX_(ROOM|AGENT|URL|TICKET)|CLAUDECODE|CLAUDE_CODE_ENTRYPOINT)$/;
/** These belong to a login, so they follow the latest one. */
const ofTheLogin = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "SSH_CONNECTION", "SSH_ASKPASS", "KRB5CCNAME"];
/** ssh cannot connect to a socket by a longer path. */
const socketPathBytesMax = 103;

export class PaneEnvironment {
  readonly marks: Marks;
  private readonly variables: Record<string, string>;
  private readonly agentLink: string;

  constructor(env: Env, roomFolder: string) {
    this.variables = Object.fromEntries(Object.entries(env).filter(([name]) => !outerOnly.test(name)));
    this.agentLink = join(roomFolder, "ssh-agent");
    this.marks = marksOf(roomFolder);
    this.variables.AGENTMUX_ORIGIN = this.marks.other;
    this.follow(env);
  }

  get current(): Env {
    return { ...this.variables, TERM: "xterm-256color", COLORTERM: "truecolor", TERM_PROGRAM: "agentmux" };
  }

  /** For the next server after a restart: what this one began with, and the latest login. */
  get forSuccessor(): Env {
    const { AGENTMUX_ORIGIN: _, ...variables } = this.variables;
    return variables;
  }

  /** Puts these folders at the end of the PATH. */
  alsoSearch(path: string): void {
    const own = this.variables.PATH?.split(":") ?? [];
    this.variables.PATH = [...own, ...path.split(":").filter((folder) => folder && !own.includes(folder))].join(":");
  }

  /** Panes reach ssh-agent through a link, so that running ones also get the newest login's socket. */
  follow(env: Env): void {
    for (const name of ofTheLogin) {
      if (env[name] === undefined) delete this.variables[name];
      else this.variables[name] = env[name];
    }
    const socket = env.SSH_AUTH_SOCK;
    if (!socket || socket === this.agentLink) return;
    const isLinkUsable = Buffer.byteLength(this.agentLink) <= socketPathBytesMax;
    this.variables.SSH_AUTH_SOCK = isLinkUsable ? this.agentLink : socket;
    try {
      rmSync(`${this.agentLink}.new`, { force: true });
      symlinkSync(socket, `${this.agentLink}.new`);
      renameSync(`${this.agentLink}.new`, this.agentLink);
    } catch (error) {
      // A full or read-only folder must not keep the operator from attaching.
      console.warn(error);
      this.variables.SSH_AUTH_SOCK = socket;
    }
  }
}
