// Two machines for a test: a world each, in network namespaces of their own, with one cable between them.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readlinkSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { until } from "../support/until.js";
import type { World } from "../support/world.js";

const env = { PATH: "/usr/sbin:/sbin:/usr/bin:/bin" };

/** True for root, and inside the namespace that test/run.js makes. */
export const canMakeHosts =
  spawnSync("unshare", ["--net", "ip", "link", "add", "name", "one", "type", "veth", "peer", "name", "two"], { env })
    .status === 0;

/** A namespace lasts while a process is in it. This one ends with the test, or with the process that runs it. */
async function namespace() {
  const holder = spawn("unshare", ["--net", "sh", "-c", "echo ready; exec cat"], { env });
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  const enter = ["nsenter", `--net=/proc/${holder.pid}/ns/net`];
  const ip = (line) => execFileSync(enter[0], [enter[1], "ip", ...line.split(" ")], { env, encoding: "utf8" });
  ip("link set lo up");
  return { pid: holder.pid, enter, ip };
}

export type Host = Awaited<ReturnType<typeof namespace>> & { address: string };

/** From here on the world's agentmux, and so all that it starts, runs on that host. */
export function moveTo(world: World, host: Host) {
  const program = readlinkSync(join(world.bin, "agentmux"));
  rmSync(join(world.bin, "agentmux"));
  world.write("bin/agentmux", `#!/bin/sh\nexec ${host.enter.join(" ")} node ${program} "$@"\n`, 0o755);
}

/** Call it before making the worlds, so that the hosts outlast them. */
export async function twoHosts() {
  const near = { ...(await namespace()), address: "192.0.2.1" };
  const far = { ...(await namespace()), address: "192.0.2.2" };
  near.ip(`link add name cable type veth peer name cable netns ${far.pid}`);
  for (const host of [near, far]) host.ip(`address add ${host.address}/24 dev cable`);
  const plug = async () => {
    for (const host of [near, far]) host.ip("link set cable up");
    await until(() => [near, far].every((host) => host.ip("link show cable").includes("state UP")));
  };
  await plug();
  // Neither end is told: packets just stop.
  return { near, far, plug, cut: () => near.ip("link set cable down") };
}

const relay = `const net = require("net");
const pipe = (a, b) => a.on("error", () => b.destroy()).pipe(b.on("error", () => a.destroy())).pipe(a);
net.createServer((from) => pipe(from, net.connect(process.argv[2]))).listen(+process.argv[1], "127.0.0.1", console.log);
process.stdin.on("end", process.exit).resume();`;

/** Makes a loopback port of the test, such as a mock model's, appear on a host. A socket file is in every namespace. */
export async function lendPort(world: World, host: Host, url: string) {
  const { port } = new URL(url);
  const path = join(world.root, `port-${port}`);
  const server = createServer((from) => {
    const to = connect(Number(port), "127.0.0.1").on("error", () => from.destroy());
    from
      .on("error", () => to.destroy())
      .pipe(to)
      .pipe(from);
  });
  await once(server.listen(path), "listening");
  const inside = spawn(host.enter[0], [host.enter[1], process.execPath, "-e", relay, port, path], { env });
  onTestFinished(() => {
    inside.stdin.end();
    server.close();
  });
  await once(inside.stdout, "data");
}
