// An invite as one word: https://HOST:PORT/join/SECRET#PIN. No client sends what follows the #.
import { createHash, type X509Certificate } from "node:crypto";
import { Refusal } from "../refusal.js";

interface InviteLink {
  readonly origin: string;
  readonly secret: string;
  /** Stands for the server's key. Absent on the loopback address, which has no TLS. */
  readonly pin: string | undefined;
}

export const loopbackNames = ["127.0.0.1", "localhost"];

/** Of the public key, as curl pins it, so a certificate can be renewed under the same pin. */
export function pinOf({ publicKey }: X509Certificate): string {
  return createHash("sha256")
    .update(publicKey.export({ type: "spki", format: "der" }))
    .digest("base64url");
}

export function inviteLink({ origin, secret, pin }: InviteLink): string {
  return `${origin}/join/${secret}${pin ? `#${pin}` : ""}`;
}

export function parseInvite(link: string): InviteLink {
  const url = URL.canParse(link) ? new URL(link) : undefined;
  const secret = /^\/join\/([\da-f]{48})$/.exec(url?.pathname ?? "")?.[1];
  if (!url || !secret) throw new Refusal("That is no invite. Give the whole link that agentmux invite printed.", true);
  if (url.protocol === "http:" && loopbackNames.includes(url.hostname))
    return { origin: url.origin, secret, pin: undefined };
  if (url.protocol !== "https:" || !/^#[\w-]{43}$/.test(url.hash))
    throw new Refusal("An invite starts with https and ends in # and 43 characters. Give the whole link.", true);
  return { origin: url.origin, secret, pin: url.hash.slice(1) };
}
