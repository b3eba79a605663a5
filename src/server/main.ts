// The server's process. `up` starts it detached, in the room's folder, with its errors going to the room's log.
import { readdirSync, rmSync, writeSync } from "node:fs";
import { recordLogin } from "../shared/disk/login.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import type { ServerOptions, StartReport } from "../shared/socket/protocol.js";
import { version } from "../shared/version.js";
import { removeStaleCopies } from "../upgrade/own-copy.js";
import { Log } from "./log.js";
import { startServer } from "./start.js";
import { reportTroubles } from "./troubles.js";

const options = JSON.parse(process.argv[2]!) as ServerOptions;
const folder = process.cwd();
// A folder without a database may still hold backups, or a damaged file that was moved aside.
const isNewRoom = readdirSync(folder).every((name) => name.startsWith("server."));
process.title = `agentmux server ${options.room}`;
const log = new Log(folder);
log.takeOverConsole();

function report(outcome: StartReport): void {
  try {
    writeSync(1, `${JSON.stringify(outcome)}\n`);
  } catch {
    // The `up` that would read it was ended.
  }
}

function startFailure(error: unknown): unknown {
  if (error instanceof Refusal) return error;
  console.error(error);
  const { message } = failureOf(error);
  const isOtherNode = /NODE_MODULE_VERSION|bindings file/.test(message);
  const remedy = isOtherNode
    ? "A native module was built for another Node. Run npm rebuild where agentmux is installed."
    : `${message}. See ${folder}/server.log`;
  return new Refusal(`The room's server could not start. ${remedy}`);
}

const server = await startServer(options).catch((error: unknown) => {
  report({ failure: failureOf(startFailure(error)) });
  process.exit(1);
});
if (server) recordLogin(folder);
report({ isServing: server !== undefined });
if (!server) process.exit(0);

reportTroubles(server, log);
console.info(`agentmux ${version} serves room ${options.room} as process ${process.pid}`);
for (const signal of ["SIGTERM", "SIGINT"] as const) process.on(signal, () => void server.stop("signal"));
process.on("SIGHUP", () => {});
setImmediate(removeStaleCopies, options.room);

const { wasUsed } = await server.stopped;
if (options.isDemo) rmSync(options.cwd, { recursive: true, force: true });
if (options.isDemo || (isNewRoom && !wasUsed)) rmSync(folder, { recursive: true, force: true });
// Lets the answer to `down` go out first.
setImmediate(() => process.exit(0));
