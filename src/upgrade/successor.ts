// The server's half of `restart`: checks the installed program, and has it bring the room back.
import { execFile, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Team } from "../agents/team.js";
import { minuteMs } from "../shared/durations.js";
import { Refusal } from "../shared/refusal.js";
import { handedVariable } from "../shared/socket/protocol.js";
import { oneLine } from "../shared/text.js";
import { isOlder, version } from "../shared/version.js";

/** Where a package is, and the Node that runs it. */
export interface Installation {
  readonly folder: string;
  readonly node: string;
}

const trialMsMax = minuteMs;

/** Resolves to its version, or refuses while every agent still runs. */
export async function tryOut({ folder, node }: Installation, cwd: string): Promise<string> {
  const trial = join(folder, "dist/trial.js");
  const missing = [trial, node, cwd].find((path) => !existsSync(path));
  if (missing) {
    throw new Refusal(
      `Nothing was ended: ${missing} is gone. In a shell, with agentmux installed, run: agentmux restart`,
    );
  }
  const { stdout } = await promisify(execFile)(node, [trial], { cwd, timeout: trialMsMax }).catch(
    ({ stderr, message }) => {
      const cause = /^\w*Error.*?: (.*)/ms.exec(stderr)?.[1]?.split(/^\s+at /m)[0] ?? message;
      throw new Refusal(`Nothing was ended: the agentmux in ${folder} cannot start. ${oneLine(cause, 500)}`);
    },
  );
  const next = stdout.trim();
  if (!isOlder(next, version)) return next;
  throw new Refusal(
    `Nothing was ended: agentmux ${next} in ${folder} is older than the room's ${version}. Upgrade it first.`,
  );
}

/** Call once the socket is closed. Its `up` waits for the room's lock, which this process holds until it exits. */
export function startSuccessor({ folder, node }: Installation, { site, seats }: Team): void {
  const own = seats.flatMap(({ name, occupant }) =>
    occupant.kind === "agent" ? [[name, occupant.own?.env ?? {}]] : [],
  );
  const env = { ...site.environment.forSuccessor, [handedVariable]: JSON.stringify(Object.fromEntries(own)) };
  const args = [join(folder, "bin/agentmux.cjs"), "up", "--detach", "--room", site.name];
  spawn(node, args, { cwd: site.cwd, env, detached: true, stdio: ["ignore", "ignore", "inherit"] }).on(
    "error",
    console.error,
  );
}
