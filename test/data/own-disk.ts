// Puts a world's data folder on a small tmpfs, in a mount namespace that only that world's agentmux enters.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { projectRoot } from "../support/world.js";

const unsharing = ["--map-root-user", "--mount"];

export const canMount = spawnSync("unshare", [...unsharing, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).status === 0;

/** Resolves to a way to run a shell line in the data folder. Its path is in `$0`. */
export async function ownDisk(world) {
  const folder = dirname(world.rooms);
  mkdirSync(folder, { recursive: true });
  const script = 'mount -t tmpfs -o size=96m,mode=700 tmpfs "$0" && echo mounted && exec cat';
  const holder = spawn("unshare", [...unsharing, "sh", "-c", script, folder]);
  await once(holder.stdout, "data");
  const entering = ["--target", `${holder.pid}`, "--user", "--mount", "--preserve-credentials"];
  const program = join(projectRoot, "bin/agentmux.cjs");
  const install = (line) => {
    rmSync(join(world.bin, "agentmux"));
    world.write("bin/agentmux", `#!/bin/sh\n${line}\n`, 0o755);
  };
  const isInside = `[ "$(readlink /proc/self/ns/mnt)" = "$(readlink /proc/${holder.pid}/ns/mnt)" ]`;
  const inside = `exec nsenter ${entering.join(" ")} env -C "$PWD" "${program}" "$@"`;
  install(`${isInside} && exec "${program}" "$@"\n${inside}`);
  onTestFinished(async () => {
    await world.attempt(["down"]);
    install(`exec "${program}" "$@"`);
    holder.stdin.end();
  });
  return (line) => execFileSync("nsenter", [...entering, "sh", "-c", `cd "$0" && ${line}`, folder], { stdio: "pipe" });
}
