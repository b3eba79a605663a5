// The room's door to other machines: one named address, and TLS only.

import { once } from "node:events";
import type { RequestListener } from "node:http";
import { createServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Site } from "../agents/site.js";
import { Queue } from "../shared/flow/queue.js";
import { connectionsMax, connectionsPerAddressMax } from "../shared/limits.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { type Certificate, ownCertificate, readCertificate } from "./certificate.js";
import { limitConnections } from "./connections.js";
import type { Door } from "./context.js";

interface ShareWish {
  /** What to listen on. */
  readonly address: string;
  /** Default: the last one while it is free, else any. */
  readonly port?: number | undefined;
  /** What others call this machine. Default: the address. */
  readonly name?: string | undefined;
  /** The whole paths of the user's own certificate and key. */
  readonly files?: readonly [string, string] | undefined;
  readonly isAnnounced: boolean;
}

interface Listening {
  readonly wish: ShareWish;
  readonly door: Door;
  readonly isAnnounced: boolean;
  close(): Promise<void>;
}

const handshakeMsMax = 10_000;
const everyAddress = ["0.0.0.0", "::"];
const causes: Readonly<Record<string, string>> = {
  EADDRINUSE: "another room or program has that port",
  EADDRNOTAVAIL: "that is no address of this machine",
  EACCES: "that port needs privileges",
  ENOTFOUND: "no such name is known",
};

/** The host part of the room's URL. Refuses a name that cannot be one. */
function urlHostOf({ address, name = address }: ShareWish): string {
  if (everyAddress.includes(name))
    throw new Refusal(`Nobody can call ${name}. Name one address, or add --name with what others call you.`, true);
  const host = isIPv6(name) ? `[${name}]` : name;
  if (!/^(\[.*\]|[\w.-]+)$/.test(host) || !URL.canParse(`https://${host}`))
    throw new Refusal(`${quoted(name)} is no address or host name. Give one like 192.168.1.20.`, true);
  return host;
}

export class Sharing {
  private listening: Listening | undefined;
  private readonly changes = new Queue();

  constructor(
    private readonly site: Site,
    private readonly serve: RequestListener,
    private readonly onChange: () => void,
  ) {}

  get door(): Door | undefined {
    return this.listening?.door;
  }

  get isAnnounced(): boolean {
    return this.listening?.isAnnounced ?? false;
  }

  /** With no wish, sharing ends. The room remembers either for its next start. */
  change(wish: ShareWish | undefined): Promise<void> {
    const apply = async (): Promise<void> => {
      const former = this.listening?.wish;
      const certificate = wish && (await this.certificateFor(wish));
      await this.close();
      try {
        if (wish && certificate) await this.listen(wish, certificate);
      } catch (error) {
        if (former) await this.listen(former, await this.certificateFor(former));
        throw error;
      }
      await this.site.room.setFact({ name: "share", value: wish ? JSON.stringify(this.listening!.wish) : "" });
    };
    return this.changes.run(() => apply().finally(this.onChange));
  }

  async close(): Promise<void> {
    const { listening } = this;
    this.listening = undefined;
    await listening?.close();
  }

  private async certificateFor(wish: ShareWish): Promise<Certificate> {
    urlHostOf(wish);
    return wish.files ? readCertificate(...wish.files) : ownCertificate(this.site.folder, wish.name ?? wish.address);
  }

  private async listen(wish: ShareWish, { cert, key, pin }: Certificate): Promise<void> {
    const { room, name } = this.site;
    const https = createServer({ cert, key, handshakeTimeout: handshakeMsMax }, this.serve);
    const endConnections = limitConnections(https, connectionsMax, connectionsPerAddressMax);
    const listenOn = (port: number) => once(https.listen(port, wish.address), "listening");
    await listenOn(wish.port ?? Number((await room.fact("share port")) ?? 0))
      .catch((error) => (wish.port === undefined && error.code === "EADDRINUSE" ? listenOn(0) : Promise.reject(error)))
      .catch(({ code }) => {
        const place = `${wish.address}${wish.port ? `, port ${wish.port}` : ""}`;
        throw new Refusal(`Cannot listen on ${place}: ${causes[code] ?? code}. Choose another. See: help share`);
      });
    const { address, port } = https.on("error", console.error).address() as AddressInfo;
    const door = { origin: new URL(`https://${urlHostOf(wish)}:${port}`).origin, pin };
    // mDNS here is IPv4, and nobody else can reach the loopback.
    const isAnnounced = wish.isAnnounced && !isIPv6(address) && !address.startsWith("127.");
    const withdraw = isAnnounced
      ? (await import("../shared/network/mdns.js")).announce(name, door.origin, address)
      : undefined;
    const close = async (): Promise<void> => {
      https.close();
      endConnections();
      await withdraw?.();
    };
    this.listening = { wish: { ...wish, port }, door, isAnnounced, close };
    await room.setFact({ name: "share port", value: `${port}` });
  }
}
