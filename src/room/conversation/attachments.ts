// Attached files lie beside the database, named by their content, so the same file is kept once.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeWhole } from "../../shared/disk/whole-file.js";
import { oneLine } from "../../shared/text.js";
import type { Store } from "../storage/store.js";
import type { Attachment } from "../types.js";

export interface Upload {
  readonly name: string;
  readonly content: Uint8Array;
}

function pathOf(store: Store, file: string): string {
  const database = store.value<string>("SELECT file FROM pragma_database_list WHERE name = 'main'")!;
  return join(dirname(database), "attachments", file);
}

/** The files are on the disk before the message is committed. */
export function attach(store: Store, message: number, uploads: readonly Upload[]): void {
  for (const { name, content } of uploads) {
    // The CLIs tell an image by its extension.
    const extension = /\.[a-z0-9]{1,10}$/i.exec(name)?.[0].toLowerCase() ?? "";
    const file = createHash("sha256").update(content).digest("hex") + extension;
    const sql = "INSERT INTO attachments (message, name, file, bytes) VALUES (?, ?, ?, ?)";
    store.run(sql, message, oneLine(name), file, content.length);
    const path = pathOf(store, file);
    if (existsSync(path)) continue;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeWhole(path, (draft) => {
      writeFileSync(draft, content);
      chmodSync(draft, 0o400);
    });
  }
}

export function attachmentsOf(store: Store, message: number): Attachment[] {
  const sql = "SELECT name, bytes, file FROM attachments WHERE message = ? ORDER BY rowid";
  const rows = store.all<{ name: string; bytes: number; file: string }>(sql, message);
  return rows.map(({ name, bytes, file }) => ({ name, bytes, path: pathOf(store, file) }));
}

/** A file goes with the last message that has it. */
export function dropAttachments(store: Store, messages: readonly number[]): void {
  const sql = "DELETE FROM attachments WHERE message IN (SELECT value FROM json_each(?)) RETURNING file";
  for (const file of store.column<string>(sql, JSON.stringify(messages))) {
    if (!store.get("SELECT 1 FROM attachments WHERE file = ?", file)) rmSync(pathOf(store, file), { force: true });
  }
}
