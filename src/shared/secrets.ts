// Tickets, invites and sign-in codes. Whoever checks one keeps only its hash.
import { createHash, randomBytes } from "node:crypto";

export const newSecret = (): string => randomBytes(24).toString("hex");
export const hashOf = (secret: string): string => createHash("sha256").update(secret).digest("hex");
