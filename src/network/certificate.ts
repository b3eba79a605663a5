// The certificate of a shared room: the user's own, or one that the room makes and keeps.

import { X509Certificate } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import { writeWhole } from "../shared/disk/whole-file.js";
import { dayMs } from "../shared/durations.js";
import { pinOf } from "../shared/network/invite-link.js";
import { Refusal } from "../shared/refusal.js";

export interface Certificate {
  readonly cert: string;
  readonly key: string;
  readonly pin: string;
}

/** Safari takes none that lasts longer than 825 days. */
const lifeDays = 800;
const renewalDays = 400;

export function readCertificate(certFile: string, keyFile: string): Certificate {
  try {
    const [cert, key] = [readFileSync(certFile, "utf8"), readFileSync(keyFile, "utf8")];
    createSecureContext({ cert, key });
    return { cert, key, pin: pinOf(new X509Certificate(cert)) };
  } catch (error) {
    const wayOut = "Give a certificate and its key, in PEM and without a passphrase.";
    throw new Refusal(`${certFile} and ${keyFile} cannot be used: ${(error as Error).message}. ${wayOut}`);
  }
}

/** A new name or old age gets a new certificate on the same key, so that every pin stays good. */
export async function ownCertificate(folder: string, name: string): Promise<Certificate> {
  const file = join(folder, "tls.pem");
  const kept = existsSync(file) ? readCertificate(file, file) : undefined;
  const old = kept && new X509Certificate(kept.cert);
  const fitsName = isIP(name) ? old?.checkIP(name) : old?.checkHost(name);
  if (kept && old && fitsName && Date.parse(old.validTo) > Date.now() + renewalDays * dayMs) return kept;
  const { default: selfsigned } = await import("selfsigned");
  const keyPair = old && {
    privateKey: kept.key.slice(0, kept.key.indexOf("-----BEGIN CERTIFICATE")),
    publicKey: old.publicKey.export({ type: "spki", format: "pem" }).toString(),
  };
  const made = await selfsigned.generate([{ name: "commonName", value: "agentmux" }], {
    keyType: "ec",
    algorithm: "sha256",
    keyPair,
    notBeforeDate: new Date(Date.now() - dayMs),
    notAfterDate: new Date(Date.now() + lifeDays * dayMs),
    extensions: [
      { name: "basicConstraints", cA: false },
      { name: "extKeyUsage", serverAuth: true },
      { name: "subjectAltName", altNames: [isIP(name) ? { type: 7, ip: name } : { type: 2, value: name }] },
    ],
  });
  writeWhole(file, (draft) => writeFileSync(draft, `${made.private.trim()}\n${made.cert.trim()}\n`));
  return readCertificate(file, file);
}
