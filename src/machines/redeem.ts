// The first half of `join`: trades an invite for a ticket, and keeps that in the folder of a local room.
import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { checkedName, freeName } from "../shared/names.js";
import { parseInvite } from "../shared/network/invite-link.js";
import { roomFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { hashOf } from "../shared/secrets.js";
import { Line } from "./line.js";
import { isJoined, readMembership, writeMembership } from "./membership.js";

interface Redeeming {
  readonly invite: string;
  readonly name: string | undefined;
  /** The local room, which gets the panes. */
  readonly room: string;
  readonly isRunning: boolean;
}

export async function redeem({ invite: link, name, room, isRunning }: Redeeming): Promise<void> {
  const { origin, pin, secret } = parseInvite(link.trim());
  const folder = roomFolder(room);
  const invite = hashOf(secret);
  const earlier = isJoined(folder) ? readMembership(folder) : undefined;
  if (!earlier && existsSync(join(folder, "room.db")))
    throw new Refusal(`Room ${room} is one of this machine's own. Give the joined one another name, as in: -r shared`);
  if (earlier?.invite === invite && earlier.origin === origin && earlier.pin === pin) return;
  if (isRunning) throw new Refusal(`Room ${room} is running. End it with down, or name another with -r.`);
  // The same invite at another address, as when a tunnel has moved.
  if (earlier?.invite === invite && earlier.pin === pin) return writeMembership(folder, { ...earlier, origin });
  const line = new Line({ origin, pin });
  const person = name === undefined ? freeName(userInfo().username || hostname(), []) : checkedName(name);
  const { ticket } = await line
    .post<{ ticket: string }>(`/join/${secret}`, JSON.stringify({ name: person, person: true }))
    .catch((error: Error) => {
      throw /^The name/.test(error.message) ? new Refusal(`${error.message} Give yours with --name.`) : error;
    })
    .finally(() => line.hangUp());
  // Its worktrees may hold work. Its offers were made to another room, or to one that put it out.
  const { checkouts = [], worktrees = [] } = earlier ?? {};
  writeMembership(folder, { origin, pin, ticket, invite, checkouts, worktrees, offers: [] });
}
