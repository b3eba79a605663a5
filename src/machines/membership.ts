// What makes a room's folder that of a joined machine: where the real room is, and the ticket for it.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Offer } from "../room/workers/types.js";
import type { Worktree } from "../room/worktrees/worktrees.js";
import { writeWhole } from "../shared/disk/whole-file.js";

export interface Membership {
  readonly origin: string;
  /** Of the room's certificate. Undefined for a loopback address, such as a tunnel's. */
  readonly pin?: string | undefined;
  readonly ticket: string;
  /** The hash of the invite that was used, so that the same command line works again. */
  readonly invite: string;
  /** The checkouts that this machine has told the room of. The room can make it read no other. */
  readonly checkouts: readonly string[];
  readonly worktrees: readonly Worktree[];
  /** All that the room can start here. */
  readonly offers: readonly Offer[];
}

const fileIn = (folder: string): string => join(folder, "membership.json");

export const isJoined = (folder: string): boolean => existsSync(fileIn(folder));

export function readMembership(folder: string): Membership {
  return JSON.parse(readFileSync(fileIn(folder), "utf8"));
}

export function writeMembership(folder: string, membership: Membership): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeWhole(fileIn(folder), (draft) => writeFileSync(draft, JSON.stringify(membership)));
}
