// The room beyond the terminal: the REST API, the page, invites and sharing. None of it loads until it is asked for.
import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Invite, Inviting } from "../room/guests/invites.js";
import type { Server } from "../server/server.js";
import { inviteLink } from "../shared/network/invite-link.js";
import { hashOf, newSecret } from "../shared/secrets.js";
import { appFor } from "./app.js";
import type { Door } from "./context.js";
import { Doorkeeper } from "./doorkeeper.js";
import { guestName } from "./joining.js";
import { Sharing } from "./sharing.js";
import { snippetFor } from "./skill.js";

export interface MadeInvite extends Invite {
  readonly link: string;
  /** For pasting to an agent. */
  readonly snippet: string;
  readonly uses: number;
  readonly isShared: boolean;
}

export class Network {
  readonly doorkeeper: Doorkeeper;
  readonly sharing: Sharing;
  readonly serve: (request: IncomingMessage, response: ServerResponse) => Promise<void>;

  constructor(readonly server: Server) {
    this.doorkeeper = new Doorkeeper(server.team.site);
    const showSharing = (): void => {
      server.ui.isShared = this.sharing.door !== undefined;
      server.ui.painter.chromeChanged();
    };
    this.sharing = new Sharing(server.team.site, (request, response) => this.serve(request, response), showSharing);
    this.serve = getRequestListener(appFor(this).fetch, { overrideGlobalObjects: false });
  }

  /** An address that signs one browser in as this member. */
  signInAddress(member: number, origin: string): string {
    return `${origin}/?code=${this.doorkeeper.codes.issue(member)}`;
  }

  async invite(inviting: Omit<Inviting, "hash">): Promise<MadeInvite> {
    const { room, url } = this.server.team.site;
    const secret = newSecret();
    const invite = await room.addInvite({ ...inviting, hash: hashOf(secret) });
    const door: Door = this.sharing.door ?? { origin: url, pin: undefined };
    const [link, snippet] = [inviteLink({ ...door, secret }), snippetFor(door, secret)];
    return { ...invite, uses: inviting.uses, link, snippet, isShared: door.pin !== undefined };
  }

  async bringAgent(actor: number, spelling: string): Promise<{ id: number; name: string; ticket: string }> {
    const { team } = this.server;
    const ticket = newSecret();
    const newcomer = { name: guestName(spelling, team), hash: hashOf(ticket) };
    const { id, name } = await team.site.room.bringAgent({ actor, ...newcomer });
    return { id, name, ticket };
  }
}
