// A real sshd that speaks on its client's own pipes, so no port is opened.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { World } from "./world.js";

/** Returns the key that it accepts, and ssh's options to reach it. Its sessions get the world's variables. */
export function privateSshd(world: World) {
  const key = join(world.root, "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  // As root, sshd wants this folder, which its service would have made.
  if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
  const variables = Object.entries(world.env).map(([name, value]) => `"${name}=${value}"`);
  const settings = [
    `HostKey ${key}`,
    `AuthorizedKeysFile ${key}.pub`,
    "StrictModes no",
    "UsePAM no",
    "PermitUserRC no",
    `SetEnv ${variables.join(" ")}`,
  ];
  const options = [
    `ProxyCommand=/usr/sbin/sshd -i -f ${world.write("sshd_config", settings.join("\n"))}`,
    "StrictHostKeyChecking=no",
    "UserKnownHostsFile=/dev/null",
    "IdentitiesOnly=yes",
  ];
  return { key, options: ["-F", "none", ...options.flatMap((option) => ["-o", option])] };
}
