import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { lockRoom } from "../room/storage/database.js";
import { roomFlag, roomFolder, roomNames, withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { suggestion } from "../shared/text.js";

export function existingFolder(room: string): string {
  const folder = roomFolder(room);
  if (existsSync(folder)) return folder;
  throw new Refusal(`There is no room ${room}. ${suggestion(room, roomNames(), "-r ")}`);
}

/** Holds the server's own lock, so that none starts meanwhile. */
export async function whileDown<Result>(room: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = existingFolder(room);
  const lock = lockRoom(folder);
  if (!lock) throw new Refusal(`Room ${room} is running. End it first with: agentmux down ${roomFlag(room)}`);
  try {
    return await work(folder);
  } finally {
    lock.close();
  }
}

/** The whole path for a file that the user named, or for `name` in a folder that they named. */
export function newFile(wanted: string, name: string): string {
  const given = resolve(withHome(wanted));
  const isFolder = wanted.endsWith("/") || statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? join(given, name) : given;
  if (existsSync(file)) throw new Refusal(`${file} exists already. Name another file, or delete that one.`);
  if (!existsSync(dirname(file))) throw new Refusal(`There is no folder ${dirname(file)}. Create it, or name another.`);
  return file;
}
