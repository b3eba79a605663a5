// Renaming and forgetting a room that is down.
import { existsSync, mkdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Shelf } from "../checkout/shelf.js";
import { Leftovers } from "../recovery/leftovers.js";
import { connectReadOnly, databaseIn } from "../room/storage/database.js";
import { marksOf } from "../shared/disk/origin.js";
import { sync } from "../shared/disk/whole-file.js";
import { formerNamesFolder, namesIn, roomFlag, roomFolder } from "../shared/places.js";
import { type Ask, askFirst } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { whileDown } from "./folder.js";

/** Those that are still there. A damaged room can be renamed or forgotten too, and then names none. */
function pathsIn(folder: string, table: "checkouts" | "worktrees"): string[] {
  try {
    const db = connectReadOnly(databaseIn(folder));
    try {
      return (db.prepare(`SELECT path FROM ${table}`).pluck().all() as string[]).filter((path) => existsSync(path));
    } finally {
      db.close();
    }
  } catch {
    return [];
  }
}

function formerNamesOf(room: string): string[] {
  return namesIn(formerNamesFolder()).filter((name) => readlinkSync(join(formerNamesFolder(), name)) === room);
}

function setFormerName(name: string, room: string | undefined): void {
  const link = join(formerNamesFolder(), name);
  rmSync(link, { force: true });
  if (room === undefined || room === name) return;
  mkdirSync(formerNamesFolder(), { recursive: true, mode: 0o700 });
  symlinkSync(room, link);
}

/** Agents that outlived a killed server are known by the room's folder, so no later server would find them. */
async function endOrphans(folder: string): Promise<void> {
  await new Leftovers([marksOf(folder).agent]).end();
}

/** Refs that git fails to move or delete only take up space. */
const tidily = (work: Promise<void>): Promise<void> => work.catch(() => {});

export function renameRoom(room: string, name: string): Promise<{ room: string; former: string }> {
  const target = roomFolder(name);
  return whileDown(room, async (folder) => {
    if (name === room) throw new Refusal(`Room ${room} has that name already. Choose another.`);
    if (existsSync(target)) {
      throw new Refusal(`There is a room ${name}. Choose another name, or run: agentmux room forget ${roomFlag(name)}`);
    }
    await endOrphans(folder);
    const checkouts = pathsIn(folder, "checkouts");
    // First, so that no moment leaves the checkout without its room.
    setFormerName(room, name);
    renameSync(folder, target);
    sync(dirname(target));
    for (const former of formerNamesOf(room)) setFormerName(former, name);
    for (const checkout of checkouts) await tidily(new Shelf(checkout, target).takeOverFrom(folder));
    return { room: name, former: room };
  });
}

export function forgetRoom(room: string, ask: Ask | undefined): Promise<{ room: string; worktrees: string[] }> {
  return whileDown(room, async (folder) => {
    const worktrees = pathsIn(folder, "worktrees");
    const text = `This deletes its messages, tasks, notes, turns and attachments: all of ${folder}.`;
    await askFirst(ask, { title: `Forget room ${room}?`, text });
    await endOrphans(folder);
    for (const checkout of pathsIn(folder, "checkouts")) {
      const shelf = new Shelf(checkout, folder);
      if (!shelf.isPlain) await tidily(shelf.keepOnly(new Set()));
    }
    rmSync(folder, { recursive: true });
    for (const former of formerNamesOf(room)) setFormerName(former, undefined);
    return { room, worktrees };
  });
}
