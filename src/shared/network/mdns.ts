// Shared rooms on the local network. Anyone there can announce anything, so nothing found here is trusted.
import { setTimeout as sleep } from "node:timers/promises";
import { Bonjour } from "bonjour-service";
import { discoveredMax, roomNameMax } from "../limits.js";
import { oneLine } from "../text.js";

interface DiscoveredRoom {
  readonly room: string;
  readonly url: string;
}

const type = "agentmux";
const farewellMsMax = 500;
/** A label in DNS has up to 63 bytes. */
const labelCharsMax = 30;

/** On the network that `address` is in. Returns the way to withdraw it. It carries no pin, since none could be trusted. */
export function announce(room: string, url: string, address: string): () => Promise<void> {
  const only = address === "0.0.0.0" ? {} : { interface: address, bind: "0.0.0.0" };
  const bonjour = new Bonjour(only as object, (error: Error) => console.warn(`mDNS: ${error.message}`));
  const { host, port } = new URL(url);
  const name = `${room.replace(/[^\w-]/g, "-").slice(0, labelCharsMax)} ${host.slice(-labelCharsMax)}`;
  bonjour.publish({ name, type, port: Number(port || 443), txt: { room, url }, probe: false, disableIPv6: true });
  return async () => {
    await Promise.race([new Promise((resolve) => bonjour.unpublishAll(resolve)), sleep(farewellMsMax)]);
    bonjour.destroy();
  };
}

export async function discover(addresses: readonly string[], seconds: number): Promise<DiscoveredRoom[]> {
  const found = new Map<string, DiscoveredRoom>();
  const listeners = addresses.map((address) => {
    const bonjour = new Bonjour({ interface: address, bind: "0.0.0.0" } as object, () => {});
    const browser = bonjour.find({ type }, ({ txt }) => {
      const { room, url } = txt ?? {};
      if (typeof room !== "string" || !URL.canParse(url) || found.size >= discoveredMax) return;
      const { origin, protocol } = new URL(url);
      if (protocol === "https:") found.set(origin, { room: oneLine(room, roomNameMax), url: origin });
    });
    // A question or its answer may be lost.
    const asking = setInterval(() => browser.update(), 500);
    return () => {
      clearInterval(asking);
      bonjour.destroy();
    };
  });
  await sleep(seconds * 1000);
  for (const stop of listeners) stop();
  return [...found.values()].sort((a, b) => a.room.localeCompare(b.room));
}
