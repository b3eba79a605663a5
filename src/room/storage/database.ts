// The room's file: checking it before anything is written, copying it, and bringing it to this version's format.

import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { writeWhole } from "../../shared/disk/whole-file.js";
import { databaseLockedMsMax } from "../../shared/limits.js";
import { Refusal } from "../../shared/refusal.js";
import { migrations } from "../migrations.js";
import { damaged, faultOf } from "./faults.js";
import { isSealed } from "./seal.js";

export type Connection = Database.Database;

export const databaseIn = (folder: string): string => join(folder, "room.db");

const connect = (path: string, readonly = false): Connection =>
  new Database(path, { timeout: databaseLockedMsMax, readonly });

/** Such a connection never moves the write-ahead log into the file, not even as it closes. */
export const connectReadOnly = (path: string): Connection => connect(path, true);

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

export const formatOf = (db: Connection): number => db.pragma("user_version", { simple: true }) as number;

/** What SQLite's own check finds wrong with the file, if anything. */
export function damageIn(db: Connection): string | null {
  const finding = db.pragma("quick_check(1)", { simple: true }) as string;
  return finding === "ok" ? null : finding.replace(/^\*.*\n/, "");
}

/** Turns SQLite's word on a full disk, a lock or damage into a refusal that names the way out. */
export function explainingFaults<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const fault = faultOf(error, path);
    throw fault ? new Refusal(fault.message) : error;
  }
}

/** Reads a file that is whole, and of a format that this version knows. Anything else is refused and left as it is. */
export function readChecked<Result>(path: string, read: (db: Connection) => Result): Result {
  // SQLite would take it for a new database, and delete the log.
  if (sizeOf(path) === 0 && sizeOf(`${path}-wal`) > 0) throw new Refusal(damaged(path, "it is empty").message);
  return explainingFaults(path, () => {
    const db = connectReadOnly(path);
    try {
      if (formatOf(db) > migrations.length) {
        const formats = `It has format ${formatOf(db)}, and this one reads up to ${migrations.length}`;
        throw new Refusal(`A newer agentmux wrote ${path}. Upgrade agentmux to open this room. ${formats}.`);
      }
      // The check reads every page once, and the server would keep the memory.
      db.pragma("cache_size = 100");
      const isForeign = formatOf(db) <= 0 && db.prepare("SELECT 1 FROM sqlite_schema").get();
      const damage = isForeign ? "it holds no room" : isSealed(path) ? null : damageIn(db);
      if (damage) throw new Refusal(damaged(path, damage).message);
      return read(db);
    } finally {
      db.close();
    }
  });
}

/** Opens or creates a room's database. One of an older format is first copied into `backups`. */
export function openDatabase(path: string): Connection {
  const format = existsSync(path) ? readChecked(path, formatOf) : 0;
  // It holds the last commits of a file that was moved aside, and SQLite would delete it.
  if (!existsSync(path) && sizeOf(`${path}-wal`) > 0) {
    renameSync(`${path}-wal`, `${newBackupPath(dirname(path), "left-behind")}-wal`);
  }
  return explainingFaults(path, () => {
    const db = connect(path);
    try {
      db.pragma("journal_mode = WAL");
      // A reopened WAL database falls back to NORMAL, which can lose the last commits in a power cut.
      db.pragma("synchronous = FULL");
      // On macOS a plain fsync stops at the drive's cache.
      db.pragma("fullfsync = ON");
      db.pragma("foreign_keys = ON");
      if (format < migrations.length) migrate(db, format);
      return db;
    } catch (error) {
      db.close();
      throw error;
    }
  });
}

function migrate(db: Connection, format: number): void {
  const backup = format > 0 && newBackupPath(dirname(db.name), `format-${format}`);
  if (backup) writeWhole(backup, (draft) => copyDatabase(db, draft));
  try {
    db.transaction(() => {
      for (const step of migrations.slice(format)) db.exec(step);
      db.pragma(`user_version = ${migrations.length}`);
    })();
  } catch (error) {
    // The file is as it was, and each further try would add a copy.
    if (backup) rmSync(backup);
    throw error;
  }
}

export const backupName = (label: string): string => `${label}-${new Date().toISOString().replace(/[-:]/g, "")}.db`;

export function newBackupPath(parent: string, label: string): string {
  const folder = join(parent, "backups");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, backupName(label));
}

/** One moment of the database, however busy its server is. */
export function copyDatabase(db: Connection, emptyFile: string): void {
  db.prepare("VACUUM INTO ?").run(emptyFile);
}

/** Undefined if another process has the room. The kernel drops this lock when its process dies, so it is never stale. */
export function lockRoom(folder: string): Connection | undefined {
  const path = join(folder, "server.lock");
  return explainingFaults(path, () => {
    const lock = new Database(path, { timeout: 0 });
    try {
      // Two that ask for an exclusive lock at the same moment can both be refused.
      return lock.exec("BEGIN IMMEDIATE");
    } catch (error) {
      lock.close();
      if (faultOf(error, path)?.cause === "database locked") return undefined;
      throw error;
    }
  });
}
