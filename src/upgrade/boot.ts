// The first thing that a server's process runs.
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { builtFile } from "../shared/build.js";
import type { ServerOptions } from "../shared/socket/protocol.js";
import { makeOwnCopy } from "./own-copy.js";

const { room } = JSON.parse(process.argv[2]!) as ServerOptions;
await import(pathToFileURL(join(makeOwnCopy(dirname(builtFile("server.js")), room), "serve.js")).href);
