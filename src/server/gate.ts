// Keeps src/network unloaded until it is asked for, and remembers across restarts that it was.
import type { Network } from "../network/network.js";
import { failureOf } from "../shared/refusal.js";
import type { Server } from "./server.js";

export class Gate {
  /** Someone may hold an invite, a stored ticket or a cookie, so a request without a pane's ticket is worth a look. */
  isOpen = false;
  private loading: Promise<Network> | undefined;

  constructor(private readonly server: Server) {}

  load(): Promise<Network> {
    this.loading ??= import("../network/network.js").then(({ Network }) => new Network(this.server));
    return this.loading;
  }

  async open(): Promise<Network> {
    if (!this.isOpen) await this.server.team.site.room.setFact({ name: "network", value: "open" });
    this.isOpen = true;
    return this.load();
  }

  async resume(): Promise<void> {
    const { room } = this.server.team.site;
    const [opened, share] = await Promise.all([room.fact("network"), room.fact("share")]);
    this.isOpen = opened !== undefined;
    if (!share) return;
    const { sharing } = await this.load();
    await sharing.change(JSON.parse(share)).catch((error) => {
      console.error(`The room is not shared again. ${failureOf(error).message}`);
    });
  }

  /** Where other machines reach the room. */
  async sharedUrl(): Promise<string | null> {
    return (await this.loading)?.sharing.door?.origin ?? null;
  }

  async close(): Promise<void> {
    await (await this.loading)?.sharing.close();
  }
}
