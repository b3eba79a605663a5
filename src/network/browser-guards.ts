// What keeps other web pages out. They can reach any address, but cannot choose Host, Origin or Sec-Fetch-Site.
import { TLSSocket } from "node:tls";
import type { MiddlewareHandler } from "hono";
import { loopbackNames } from "../shared/network/invite-link.js";
import type { Door, Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";

const ownOnly = ["script", "style", "connect", "manifest", "font", "worker"].map((kind) => `${kind}-src 'self'`);
const policy = [
  ...["default-src 'none'", ...ownOnly, "img-src 'self' data: blob:"],
  ...["base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'"],
];

const headers = {
  "content-security-policy": policy.join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cache-control": "no-store",
};

export function browserGuards(sharedDoor: () => Door | undefined): MiddlewareHandler<Env> {
  return async (c, next) => {
    const { incoming, outgoing } = c.env;
    // On the response itself, so that streams and MCP, which write to it directly, have them too.
    for (const [name, value] of Object.entries(headers)) outgoing.setHeader(name, value);
    const isTls = incoming.socket instanceof TLSSocket;
    const called = `${isTls ? "https" : "http"}://${c.req.header("host")}`;
    const url = URL.canParse(called) ? new URL(called) : undefined;
    const shared = isTls ? sharedDoor() : undefined;
    // Any port will do, since the near end of a tunnel has its own.
    const names = [...loopbackNames, ...(shared ? [new URL(shared.origin).hostname] : [])];
    if (!url || !names.includes(url.hostname))
      throw new HttpRefusal(403, "Foreign Host. Call the address that agentmux printed.");
    const { origin = url.origin, "sec-fetch-site": site = "none", "sec-fetch-dest": purpose } = incoming.headers;
    const followsLink = c.req.method === "GET" && purpose === "document" && !c.req.path.startsWith("/api/");
    if (origin !== url.origin || !(site === "none" || site === "same-origin" || followsLink))
      throw new HttpRefusal(403, "Foreign Origin. Only the room's own page may call it from a browser.");
    c.set("door", { origin: url.origin, pin: shared?.pin });
    await next();
  };
}
