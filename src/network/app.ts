// Every route, in the order of its checks: the browser's headers, then what is public, then the ticket.

import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { TooFast } from "../server/call-rate.js";
import { builtFile } from "../shared/build.js";
import { apiBodyBytesMax } from "../shared/limits.js";
import { failureOf } from "../shared/refusal.js";
import { Assets } from "./assets.js";
import { download, Uploads } from "./attachments.js";
import { browserGuards } from "./browser-guards.js";
import { commandRoutes, mayCall, routedCommands } from "./command-routes.js";
import type { Call, Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import { joining } from "./joining.js";
import { bodyUpTo } from "./json.js";
import { linkRoutes } from "./link-routes.js";
import { liveRoutes } from "./live-routes.js";
import type { Network } from "./network.js";
import { openApi } from "./openapi.js";
import { otherRooms } from "./other-rooms.js";
import { skillPage } from "./skill.js";
import type { Me } from "./wire.js";

function refuse(error: Error, c: Call): Response {
  if (error instanceof HttpRefusal) return c.json({ error: error.message }, error.status);
  if (error instanceof TooFast) return c.json({ error: error.message }, 429);
  const { kind, message } = failureOf(error);
  if (kind !== "bug") return c.json({ error: message }, kind === "usage" ? 400 : 409);
  // A body that breaks off is no fault of ours.
  if (!c.env.incoming.readableAborted) console.error(error);
  return c.json({ error: "The room has failed at this. Its operator finds the cause with: agentmux logs" }, 500);
}

function publicRoutes({ server, doorkeeper }: Network): Hono<Env> {
  const assets = new Assets(builtFile("web"));
  return new Hono<Env>()
    .get("/", async (c) => {
      const code = c.req.query("code");
      // A link's preview asks with HEAD, and must not use the code up.
      const isSignedIn = code !== undefined && c.req.method === "GET" && (await doorkeeper.redeemCode(c, code));
      const isKnown = isSignedIn || (await doorkeeper.recognises(c));
      if (code !== undefined && isKnown) return c.redirect("/", 303);
      return assets.serve(c, "index.html", isKnown ? 200 : 401);
    })
    .get("/skill.md", (c) => c.body(skillPage(c.var.door), 200, { "content-type": "text/markdown; charset=utf-8" }))
    .get("/openapi.json", (c) => c.json(openApi(c.var.door.origin)))
    .route("/join", joining(server.team, doorkeeper, assets))
    .get("*", (c, next) => (assets.has(c.req.path.slice(1)) ? assets.serve(c, c.req.path.slice(1)) : next()));
}

export function appFor(network: Network): Hono<Env> {
  const { server, doorkeeper } = network;
  const { room, name } = server.team.site;
  const uploads = new Uploads();
  return new Hono<Env>()
    .onError(refuse)
    .notFound((c) => c.json({ error: "No such route. /openapi.json lists them." }, 404))
    .use(browserGuards(() => network.sharing.door))
    .route("/", publicRoutes(network))
    .use(doorkeeper.requireTicket)
    .get("/api/me", async (c) => {
      const { caller } = c.var;
      const commands = routedCommands().flatMap((command) => (mayCall(caller, command) ? command.name : []));
      const role = caller.remote?.role ?? null;
      return c.json({
        room: name,
        name: caller.member.name,
        role,
        commands,
        lastEvent: await room.lastEventId(),
      } satisfies Me);
    })
    .post("/api/sign-out", (c) => doorkeeper.signOut(c.var.caller.member.id, c).then(() => c.json({})))
    .get("/api/attachments/:message{[0-9]{1,15}}/:place{[0-9]{1,3}}", (c) => download(c, room))
    .route("/api", liveRoutes(server))
    .route("/api/rooms", otherRooms(name))
    .route("/link", linkRoutes(server, uploads))
    .route("/", commandRoutes(server, uploads))
    .post("/mcp", bodyUpTo(apiBodyBytesMax), async (c) => {
      const body: unknown = await c.req.json().catch(() => undefined);
      if (body === undefined) throw new HttpRefusal(400, "The body is no JSON. Send one JSON value.");
      const { serveMcp } = await import("../server/mcp.js");
      await serveMcp(server.contextFor(c.var.caller, { signal: c.var.signal }), c.env.incoming, c.env.outgoing, body);
      return RESPONSE_ALREADY_SENT;
    })
    .all("/mcp", (c) => c.json({ error: "Use POST. MCP keeps no sessions here." }, 405, { allow: "POST" }));
}
