// The agents' door: MCP and hooks, on the loopback address, for holders of a ticket. The rest goes to src/network.
import { createServer, type Server as HttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { connectionsMax, requestBytesMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import type { Server } from "./server.js";

/** One for all requests: making an error costs as much as reading the request. */
const closed = new Refusal("The caller has gone.");
const host = "127.0.0.1";

/** On the port of the settings. If that is 0, on the room's last one while it is free, else on any. */
export async function listenOnHttp(
  setPort: number,
  lastPort: number,
): Promise<{ http: HttpServer; port: number; url: string }> {
  // Closing an idle connection could cross with a hook that is just being sent on it.
  const http = createServer({ keepAliveTimeout: 0 });
  http.maxConnections = connectionsMax;
  const listen = (port: number) =>
    new Promise<void>((resolve, reject) => http.once("error", reject).listen(port, host, resolve));
  await listen(setPort || lastPort).catch(({ code }: NodeJS.ErrnoException) => {
    if (!setPort) return listen(0);
    const cause = code === "EADDRINUSE" ? "another room or program has it" : code;
    throw new Refusal(`Cannot listen on port ${setPort}: ${cause}. Change the setting port, or set it to 0.`);
  });
  const { port } = http.address() as AddressInfo;
  return { http, port, url: `http://${host}:${port}` };
}

/** A browser or a joined machine calls as soon as the port is open. It is answered once the result is given a server. */
export function holdRequests(http: HttpServer): (server: Server) => void {
  let serveWith!: (server: Server) => void;
  const ready = new Promise<Server>((resolve) => {
    serveWith = resolve;
  });
  http.on("request", async (request, response) => {
    await serveHttp(await ready, request, response).catch((error) => {
      console.error(error);
      response.destroy();
    });
  });
  return serveWith;
}

function reply(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(`${JSON.stringify(body)}\n`);
}

/** A web page can reach a loopback port, also under a name of its own. It cannot choose these two headers. */
function isForeign({ headers, socket }: IncomingMessage): boolean {
  const own = [`${host}:${socket.localPort}`, `localhost:${socket.localPort}`];
  const isOwnOrigin = headers.origin === undefined || own.some((address) => headers.origin === `http://${address}`);
  return !own.includes(headers.host?.toLowerCase() ?? "") || !isOwnOrigin;
}

async function serveHttp(server: Server, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const refuse = (status: number, error: string): void => reply(response, status, { error });
  const caller = server.callerWith(/^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "");
  const path = request.url?.split("?")[0] ?? "";
  const isForApi = caller ? /^\/(api\/|openapi\.json$|skill\.md$)/.test(path) : server.gate.isOpen;
  if (isForApi) return (await server.gate.load()).serve(request, response);
  if (isForeign(request)) return refuse(403, "Foreign Host or Origin. Call $AGENTMUX_URL itself, from this machine.");
  if (!caller) {
    response.setHeader("www-authenticate", "Bearer");
    return refuse(401, "No valid ticket. Send the header Authorization: Bearer $AGENTMUX_TICKET, from a running pane.");
  }
  if (path !== "/mcp" && path !== "/hook")
    return refuse(404, "No such route. MCP is at /mcp, and /openapi.json lists the others.");
  if (request.method !== "POST") {
    response.setHeader("allow", "POST");
    return refuse(405, "Use POST. This server opens no streams and keeps no sessions.");
  }
  const tooLarge = `The request is over ${requestBytesMax >> 20} MB. Send less.`;
  if (Number(request.headers["content-length"]) > requestBytesMax) return refuse(413, tooLarge);
  const body = await json(bounded(request)).catch(() => undefined);
  if (body === undefined)
    return refuse(400, `The body is no JSON, or is over ${requestBytesMax >> 20} MB. Send one JSON value.`);

  const gone = new AbortController();
  response.once("close", () => gone.abort(closed));
  if (path === "/hook") {
    // The operator hears of a failure. The CLI would only show its own error at every tool call.
    return reply(response, 200, (await caller.agent?.hook(body, gone.signal).catch(console.error)) ?? {});
  }
  caller.agent?.waker.sawMcpRequest((body as { method?: unknown } | null)?.method);
  // The SDK takes 20 MB, which a room without agents never pays.
  const { serveMcp } = await import("./mcp.js");
  await serveMcp(server.contextFor(caller, { signal: gone.signal }), request, response, body);
}

async function* bounded(request: IncomingMessage): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > requestBytesMax) throw new RangeError("too large");
    yield chunk;
  }
}
