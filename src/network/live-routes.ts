// The routes that stay open: the room's events, and a pane's screen.
import { Hono } from "hono";
import type { Server } from "../server/server.js";
import type { Env } from "./context.js";
import { EventHub } from "./event-hub.js";
import { HttpRefusal } from "./http-refusal.js";
import { PaneViews } from "./pane-views.js";
import { Sse } from "./sse.js";

export function liveRoutes(server: Server): Hono<Env> {
  const { room } = server.team.site;
  const hub = new EventHub(room);
  const panes = new PaneViews(server.team);
  return new Hono<Env>()
    .get("/stream", async (c) => {
      const { caller, signal } = c.var;
      const latest = await room.lastEventId();
      const after = c.req.header("last-event-id") || (c.req.query("after") ?? `${latest}`);
      if (!/^\d+$/.test(after) || Number(after) > latest)
        throw new HttpRefusal(400, `That is no event's id. The latest is ${latest}.`);
      server.work.attendance.sawRequest(caller.member, signal);
      const stream = new Sse(c);
      // With this, a reader that is cut off before any event still resumes where it began.
      stream.write(`id: ${Number(after)}\n`);
      panes.followList(caller, stream);
      hub.follow(caller.member.id, stream, Number(after)).catch(() => stream.drop());
      return stream.answer;
    })
    .get("/panes", (c) => c.json({ panes: panes.list(c.var.caller) }))
    .get("/panes/:pane/screen", (c) => {
      const seat = panes.seatFor(c.var.caller, c.req.param("pane"));
      const stream = new Sse(c);
      panes.followScreen(c.var.caller, seat, stream);
      return stream.answer;
    });
}
