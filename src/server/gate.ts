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
    // It may have been shared weeks ago, so the operator is told either way.
    const news = await sharing.change(JSON.parse(share)).then(
      () => `shared again at ${sharing.door!.origin}. To stop: share --off`,
      (error) => `not shared again. ${failureOf(error).message}`,
    );
    await room.warn(`this room is ${news}`);
  }

  async close(): Promise<void> {
    await (await this.loading)?.sharing.close();
  }
}
