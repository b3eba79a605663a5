import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { builtFile, packageFolder } from "../shared/build.js";
import { dataFolder, roomFolder } from "../shared/places.js";
import { errorOf, Refusal } from "../shared/refusal.js";
import { connectToRoom } from "../shared/socket/connection.js";
import type { ServerOptions, StartReport } from "../shared/socket/protocol.js";

const startMsMax = 30_000;
const retryMs = 100;
const serverFlags = [
  // A small young generation and one helper thread save 6 MB and cost no measurable time.
  "--max-semi-space-size=1",
  "--v8-pool-size=1",
  // Left alone, the heap doubles between collections, and malloc never gives back the buffers that its garbage held.
  "--heap-growing-percent=25",
  // That leaves little for the full collections that V8 would add in each quiet moment, which is when the user types.
  "--no-memory-reducer",
];

/** Of several servers started at once, one gets the room's lock. The others end, and everyone connects to that one. */
export async function connectOrStart(options: ServerOptions): Promise<Socket> {
  for (const deadline = Date.now() + startMsMax; Date.now() < deadline; ) {
    const socket = await connectToRoom(options.room);
    if (socket) return socket;
    if (!(await startServer(options))) await sleep(retryMs);
  }
  throw new Refusal(
    `A server holds room ${options.room} and does not answer. End the process "agentmux server ${options.room}".`,
  );
}

function openLog(folder: string): number {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return openSync(join(folder, "server.log"), "a", 0o600);
  } catch (error) {
    const advice = "Is it full or read-only? Set AGENTMUX_DATA_DIR to a folder of yours";
    throw new Refusal(`Cannot write to ${folder}: ${(error as NodeJS.ErrnoException).code}. ${advice}.`);
  }
}

async function startServer(options: ServerOptions): Promise<boolean> {
  const folder = roomFolder(options.room);
  const log = openLog(folder);
  // The server and its panes work in other folders, where a relative path would mean something else.
  const env = { ...process.env, ...(process.env.AGENTMUX_DATA_DIR && { AGENTMUX_DATA_DIR: dataFolder() }) };
  const args = [...serverFlags, builtFile("server.js"), JSON.stringify({ ...options, installed: packageFolder() })];
  const child = spawn(process.execPath, args, { cwd: folder, env, detached: true, stdio: ["ignore", "pipe", log] });
  closeSync(log);
  const exited = new Promise((resolve) => child.once("exit", resolve));
  for await (const line of createInterface(child.stdout!)) {
    child.stdout!.destroy();
    const report = JSON.parse(line) as StartReport;
    // One that does not serve is still clearing its copy of the program away.
    if ("isServing" in report && report.isServing) child.unref();
    else await exited;
    if ("failure" in report) throw errorOf(report.failure);
    return report.isServing;
  }
  throw new Refusal(`The room's server ended as it started. See ${join(folder, "server.log")}`);
}
