// The repository behind a real sshd, whose key only the ssh-agent of the latest login has.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { privateSshd } from "../../support/sshd.js";
import type { World } from "../../support/world.js";

export class Remote {
  readonly url: string;
  private readonly key: string;
  private agent: ChildProcess | undefined;
  private logins = 0;

  constructor(private readonly world: World) {
    const { key, options } = privateSshd(world);
    this.key = key;
    this.url = `localhost:${world.repo}`;
    // Given only the public half, ssh has to ask its agent.
    const identity = world.write("identity.pub", world.read("key.pub"));
    world.env.GIT_SSH_COMMAND = ["ssh", ...options, "-i", identity].map((word) => `'${word}'`).join(" ");
    onTestFinished(() => void this.agent?.kill());
  }

  /** Ends the last login's ssh-agent. Programs that the world starts from now on get a new one. */
  async logInAgain() {
    const { env, root } = this.world;
    if (this.agent?.kill()) await once(this.agent, "exit");
    env.SSH_AUTH_SOCK = join(root, `agent-${++this.logins}`);
    this.agent = spawn("ssh-agent", ["-D", "-a", env.SSH_AUTH_SOCK], { env });
    await once(this.agent.stdout, "data");
    execFileSync("ssh-add", ["-q", this.key], { env });
  }
}
