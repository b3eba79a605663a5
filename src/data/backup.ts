// A backup is one file: a copy of the database, with the room's other files in the table of an SQLite archive.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Database from "better-sqlite3";
import { giveUpTakenConversations } from "../recovery/saved-room.js";
import {
  backupName,
  type Connection,
  copyDatabase,
  databaseIn,
  explainingFaults,
  formatOf,
  newBackupPath,
  readChecked,
} from "../room/storage/database.js";
import { sync, writeWhole } from "../shared/disk/whole-file.js";
import { dataFolder, roomFolder } from "../shared/places.js";
import { type Ask, askFirst } from "../shared/question.js";
import { Refusal } from "../shared/refusal.js";
import { counted, quoted } from "../shared/text.js";
import { newFile, whileDown } from "./folder.js";
import { readingRoom } from "./reading.js";

const panesFile = "panes.json";
const isKeptFile = (name: string): boolean => name === panesFile || /^attachments\/[0-9a-f]+(\.\w+)?$/.test(name);

const hasTable = (db: Connection, name: string): boolean =>
  db.prepare("SELECT 1 FROM sqlite_schema WHERE name = ?").get(name) !== undefined;
const messagesIn = (db: Connection): number => db.prepare("SELECT count(*) FROM messages").pluck().get() as number;

/** Works on a copy that nobody else knows of yet. */
function editing<Result>(draft: string, edit: (db: Connection) => Result): Result {
  const db = new Database(draft);
  try {
    return edit(db);
  } finally {
    db.close();
  }
}

interface Backup {
  readonly file: string;
  readonly bytes: number;
  readonly messages: number;
  /** Attachments that the database names and the room's folder lacks. */
  readonly missing: readonly string[];
}

export function backUp(room: string, wanted: string | undefined): Promise<Backup> {
  return readingRoom(room, (database, folder) => {
    // Not in the room's folder, where forgetting the room would take it along.
    const file = wanted === undefined ? newBackupPath(dataFolder(), room) : newFile(wanted, backupName(room));
    return writeBackup(file, database, folder);
  });
}

function writeBackup(file: string, database: string, folder: string): Backup {
  const content = readChecked(database, (db) =>
    explainingFaults(file, () =>
      writeWhole(file, (draft) => {
        copyDatabase(db, draft);
        return editing(draft, (copy) => ({ messages: messagesIn(copy), missing: pack(copy, folder) }));
      }),
    ),
  );
  return { file, bytes: statSync(file).size, ...content };
}

/** Returns the attachments that it could not find. */
function pack(copy: Connection, folder: string): string[] {
  const sql = "SELECT DISTINCT 'attachments/' || file FROM attachments";
  const attachments = hasTable(copy, "attachments") ? (copy.prepare(sql).pluck().all() as string[]) : [];
  copy.exec("BEGIN; CREATE TABLE sqlar (name TEXT PRIMARY KEY, mode INT, mtime INT, sz INT, data BLOB)");
  const insert = copy.prepare("INSERT INTO sqlar VALUES (?, ?, ?, ?, ?)");
  const packed = new Set([panesFile, ...attachments].filter((name) => existsSync(join(folder, name))));
  for (const name of packed) {
    const [{ mode, mtimeMs }, data] = [statSync(join(folder, name)), readFileSync(join(folder, name))];
    insert.run(name, mode, Math.floor(mtimeMs / 1000), data.length, data);
  }
  copy.exec("COMMIT");
  return attachments.filter((name) => !packed.has(name)).map((name) => basename(name));
}

interface Restoring {
  readonly room: string;
  readonly messages: number;
  /** Where the database that the room had is now. */
  readonly replaced: string | null;
}

export async function restore(room: string, file: string, ask: Ask | undefined): Promise<Restoring> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new Refusal(`There is no file ${quoted(file)}. Name one that agentmux backup wrote.`);
  }
  const messages = readChecked(file, (backup) => {
    if (formatOf(backup) > 0 && hasTable(backup, "receipts")) return messagesIn(backup);
    throw new Refusal(`${file} holds no room. Name a file that agentmux backup wrote.`);
  });
  mkdirSync(roomFolder(room), { recursive: true, mode: 0o700 });
  return whileDown(room, async (folder) => {
    const database = databaseIn(folder);
    const text = `The backup has ${counted(messages, "message")}. The room's present database moves to ${folder}/backups.`;
    if (existsSync(database)) await askFirst(ask, { title: `Replace the history of room ${room}?`, text });
    const hadPanes = existsSync(join(folder, panesFile));
    let replaced: string | null = null;
    const fill = (draft: string): void => {
      readChecked(file, (backup) => explainingFaults(database, () => copyDatabase(backup, draft)));
      editing(draft, (copy) => unpack(copy, folder));
      replaced = moveAside(database);
    };
    explainingFaults(database, () => writeWhole(database, fill));
    if (!hadPanes) await giveUpTakenConversations(room);
    return { room, messages, replaced };
  });
}

/** A file that the room has is kept: an attachment's name is its content, and the room's panes are the newer. */
function unpack(copy: Connection, folder: string): void {
  if (!hasTable(copy, "sqlar")) return;
  const files = copy.prepare<[], { name: string; data: Buffer }>("SELECT name, data FROM sqlar");
  for (const { name, data } of files.iterate()) {
    if (!isKeptFile(name)) throw new Refusal(`The backup holds ${quoted(name)}, which is no file of a room.`);
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (!existsSync(path)) writeWhole(path, (draft) => writeFileSync(draft, data));
  }
  copy.exec("DROP TABLE sqlar");
}

/** As it is, damaged or not, and with the log that holds its last commits. */
function moveAside(database: string): string | null {
  const files = ["-wal", ""].filter((suffix) => existsSync(database + suffix));
  if (files.length === 0) return null;
  const aside = newBackupPath(dirname(database), "replaced");
  for (const suffix of files) renameSync(database + suffix, aside + suffix);
  rmSync(`${database}-shm`, { force: true });
  sync(dirname(aside));
  return aside;
}
