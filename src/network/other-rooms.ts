// The operator's other rooms, for the page's switcher. Each is asked over its own socket.
import { Hono } from "hono";
import type { ChannelSummary } from "../room/conversation/unread.js";
import { apiBodyBytesMax } from "../shared/limits.js";
import { askRoom, runningRooms } from "../shared/socket/connection.js";
import type { Env } from "./context.js";
import { HttpRefusal } from "./http-refusal.js";
import { bodyUpTo, objectIn } from "./json.js";
import type { RoomEntry } from "./wire.js";

async function entryFor(room: string, current: string): Promise<RoomEntry> {
  // One that is just going down, or is too old to know channels, is listed without counts.
  const answer = await askRoom<{ channels: ChannelSummary[] }>(room, "channels", {}).catch(() => undefined);
  const channels = answer?.channels ?? [];
  const unread = channels.reduce((sum, channel) => sum + (channel.isMuted ? 0 : channel.unread), 0);
  const mentions = channels.reduce((sum, channel) => sum + channel.mentions, 0);
  return { room, isCurrent: room === current, unread, mentions };
}

export function otherRooms(current: string): Hono<Env> {
  return new Hono<Env>()
    .use(async (c, next) => {
      if (c.var.caller.member.kind !== "operator") throw new HttpRefusal(403, "Only the operator has other rooms.");
      await next();
    })
    .get("/", async (c) => {
      // Sharing one room opens no other, and their addresses work only on this machine.
      const names = c.var.door.pin ? [current] : (await runningRooms()).map(({ room }) => room);
      return c.json({ rooms: await Promise.all(names.map((room) => entryFor(room, current))) });
    })
    .post("/open", bodyUpTo(apiBodyBytesMax), async (c) => {
      if (c.var.door.pin) throw new HttpRefusal(403, "Other rooms open only on their own machine.");
      const { room } = objectIn(await c.req.text());
      if (typeof room !== "string") throw new HttpRefusal(400, 'Name the room, as in {"room": "shop"}.');
      return c.json(await askRoom<{ url: string }>(room, "web", {}));
    });
}
