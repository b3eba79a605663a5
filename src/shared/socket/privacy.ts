// A room's folder is its only lock: whoever reaches the socket is the operator, and whoever serves it gets our terminal.
import { chmodSync, lstatSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { socketFile } from "../places.js";
import { Refusal } from "../refusal.js";

function checkOwner(path: string, stats: Stats | undefined): void {
  if (!stats || stats.uid === process.getuid?.()) return;
  throw new Refusal(
    `${path} belongs to another user (uid ${stats.uid}). Run agentmux as that user, or set AGENTMUX_DATA_DIR to a folder of yours.`,
  );
}

/** Refuses another user's room, and closes one of ours that a copy or a chmod has left open. */
export function keepPrivate(folder: string): void {
  const stats = statSync(folder);
  checkOwner(folder, stats);
  if (stats.mode & 0o077) chmodSync(folder, stats.mode & 0o700);
  const socket = join(folder, socketFile);
  checkOwner(socket, lstatSync(socket, { throwIfNoEntry: false }));
}
