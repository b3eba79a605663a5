// Opening the room to a browser and to other machines.
import { networkInterfaces } from "node:os";
import { resolve } from "node:path";
import * as z from "zod";
import { codeMinutesMax } from "../shared/limits.js";
import { withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { counted, table } from "../shared/text.js";
import { defineCommand, forOperator, inOperatorsShell } from "./command.js";
import { flag, paneOrFocused, text } from "./fields.js";
import { offerLink } from "./people.js";

function ownAddresses(): string[] {
  const all = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return all.filter(({ internal, family }) => !internal && family === "IPv4").map(({ address }) => address);
}

const web = defineCommand({
  ...forOperator,
  name: "web",
  summary: `Serve the room's page, and print an address that signs one browser in within ${codeMinutesMax} minutes.`,
  input: z.strictObject({
    shared: flag("Give the shared address, for another device of yours."),
    sign_out: flag("Sign all your browsers out instead."),
  }),
  async run(context, { shared, sign_out }) {
    const { server, team, caller, origin = team.site.url } = context;
    const network = await server.gate.open();
    if (sign_out) return { signedOut: await network.doorkeeper.signOut(caller.member.id) };
    const base = shared ? network.sharing.door?.origin : origin;
    if (!base) throw new Refusal("The room is not shared. First run: share ADDRESS");
    const url = network.signInAddress(caller.member.id, base);
    offerLink(context, url);
    return { url };
  },
  show: ({ url, signedOut = 0 }) => url ?? `Signed ${counted(signedOut, "browser")} out.`,
});

/** `HOST`, `HOST:PORT`, or an IPv6 address, which takes a port only in brackets. */
function splitAddress(given: string): { address: string; port: number | undefined } {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(given) ?? [];
  if (Number(port) > 65_535) throw new Refusal(`There is no port ${port}. Choose one up to 65535.`, true);
  return { address: bracketed ?? plain ?? given, port: port === undefined ? undefined : Number(port) };
}

const share = defineCommand({
  ...forOperator,
  name: "share",
  summary:
    "Let invited people and machines reach the room at an address, over TLS. Without one, say where it is shared.",
  positional: "[address]",
  input: z.strictObject({
    address: z.string().optional().meta({ description: "An address of this machine, with :PORT if you choose one." }),
    name: text("HOST", "What others call this machine, if not by that address."),
    cert: text("FILE", "Your own certificate, in PEM. Default: one that the room makes."),
    key: text("FILE", "Its private key."),
    no_announce: flag("Do not announce the room on the local network."),
    off: flag("Stop sharing, and cut those who are connected. They stay members."),
  }),
  async run({ server, cwd }, { address, off, ...options }) {
    const { name, cert, key, no_announce } = options;
    if (address ? off : Object.values(options).some((value) => value !== undefined))
      throw new Refusal("Give an address with its options, or --off alone. See: help share", true);
    if ((cert === undefined) !== (key === undefined))
      throw new Refusal("Give both --cert and --key, or neither.", true);
    const { sharing } = await (address ? server.gate.open() : server.gate.load());
    const files = cert && key ? ([resolve(cwd, withHome(cert)), resolve(cwd, withHome(key))] as const) : undefined;
    if (address) await sharing.change({ ...splitAddress(address.trim()), name, files, isAnnounced: !no_announce });
    if (off) await sharing.change(undefined);
    const { origin: url = null, pin = null } = sharing.door ?? {};
    return { url, pin, isAnnounced: sharing.isAnnounced, addresses: ownAddresses() };
  },
  show({ url, isAnnounced, addresses }) {
    if (!url) return `The room is not shared. To share it, run: share ${addresses.join(" | ") || "ADDRESS"}`;
    const announced = isAnnounced ? ", and announced on the local network" : "";
    return `The room is shared at ${url}${announced}.\nLet someone in with: invite\nStop with: share --off`;
  },
});

const discover = defineCommand({
  ...inOperatorsShell,
  name: "discover",
  summary: "List the rooms that are announced on the local network. Joining one takes an invite.",
  input: z.strictObject({
    wait: z.number().min(0.1).max(60).default(2).meta({ description: "Default: 2.", value: "SECONDS" }),
  }),
  async run(_, { wait }) {
    const { discover } = await import("../shared/network/mdns.js");
    return { rooms: await discover(ownAddresses(), wait) };
  },
  show: ({ rooms }) =>
    rooms.length === 0
      ? "No room is announced on this network."
      : `${table(rooms.map(({ room, url }) => [room, url]))}\nAnyone can announce any name. Only an invite proves whose room it is.`,
});

const paneSharing = (verb: string, summary: string, isShared: boolean) =>
  defineCommand({
    ...forOperator,
    name: `pane ${verb}`,
    summary,
    positional: "[pane]",
    input: z.strictObject({ pane: paneOrFocused }),
    run({ ui }, { pane }) {
      const seat = ui.seatFor(pane);
      seat.isShared = isShared;
      seat.update();
      return { pane: seat.name, isShared };
    },
    show: ({ pane }) => (isShared ? `Everyone invited can watch ${pane} now.` : `Only you can see ${pane}.`),
  });

export const sharingCommands = [
  ...[web, share, discover],
  paneSharing("share", "Let everyone invited watch a pane's screen, until it closes or the room restarts.", true),
  paneSharing("unshare", "Hide a pane from them again.", false),
];
