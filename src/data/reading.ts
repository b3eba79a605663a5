// Reading a room from outside its server, which may be running, and may be of an older version.
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isJoined } from "../machines/membership.js";
import { connectReadOnly, databaseIn, formatOf } from "../room/storage/database.js";
import { faultOf } from "../room/storage/faults.js";
import { roomFlag } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { existingFolder } from "./folder.js";

export async function inScratch<Result>(work: (folder: string) => Result | Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Even to read, SQLite makes a file beside the database, unless a server has made it. */
function needsCopy(database: string): boolean {
  try {
    const db = connectReadOnly(database);
    try {
      formatOf(db);
    } finally {
      db.close();
    }
    return false;
  } catch (error) {
    return ["read-only", "disk full", "disk error"].includes(faultOf(error, database)?.cause ?? "");
  }
}

/** On a full or read-only disk, which is when a room needs rescuing, `read` gets a copy of the database. */
export async function readingRoom<Result>(
  room: string,
  read: (database: string, folder: string) => Result | Promise<Result>,
): Promise<Result> {
  const folder = existingFolder(room);
  const database = databaseIn(folder);
  if (isJoined(folder)) throw new Refusal(`Room ${room} is kept on the machine that serves it. Run this there.`);
  if (!existsSync(database)) {
    throw new Refusal(`Room ${room} has no history yet. Start it with: agentmux up ${roomFlag(room)}`);
  }
  if (!needsCopy(database)) return read(database, folder);
  return inScratch((scratch) => {
    const suffixes = ["", "-wal"].filter((suffix) => existsSync(database + suffix));
    for (const suffix of suffixes) copyFileSync(database + suffix, databaseIn(scratch) + suffix);
    return read(databaseIn(scratch), folder);
  });
}
