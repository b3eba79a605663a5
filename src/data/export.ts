import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  connectReadOnly,
  copyDatabase,
  databaseIn,
  explainingFaults,
  formatOf,
  readChecked,
  writeWhole,
} from "../room/database.js";
import { migrations } from "../room/migrations.js";
import { Store } from "../room/store.js";
import { jsonText } from "../shared/text.js";
import { existingDatabase, newFile } from "./folder.js";
import { markdownOf } from "./markdown.js";
import { type ExportRecord, recordsOf, type Selection } from "./records.js";

export interface Exporting extends Omit<Selection, "folder"> {
  /** Default: standard output. */
  readonly file?: string | undefined;
  readonly format: "markdown" | "jsonl";
}

const chunkChars = 1 << 16;

function* jsonLinesOf(records: Iterable<ExportRecord>): Generator<string> {
  for (const record of records) yield `${jsonText(record)}\n`;
}

function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < chunkChars) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** One moment of the room. An older format is read from a copy, because an older server may be using the file. */
async function reading(database: string, read: (store: Store) => Promise<void>): Promise<void> {
  const scratch = readChecked(database, formatOf) < migrations.length && mkdtempSync(join(tmpdir(), "agentmux-"));
  let store: Store | undefined;
  try {
    if (scratch) readChecked(database, (db) => explainingFaults(scratch, () => copyDatabase(db, databaseIn(scratch))));
    store = new Store(scratch ? databaseIn(scratch) : connectReadOnly(database));
    store.db.exec("BEGIN");
    await read(store);
  } finally {
    store?.close();
    if (scratch) rmSync(scratch, { recursive: true });
  }
}

/** Resolves to the file that it wrote, if any. */
export async function exportRoom({ file: wanted, format, ...selection }: Exporting): Promise<string | undefined> {
  const database = existingDatabase(selection.room);
  const file =
    wanted === undefined ? undefined : newFile(wanted, `${selection.room}.${format === "jsonl" ? format : "md"}`);
  await reading(database, async (store) => {
    const records = recordsOf(store, { ...selection, folder: dirname(database) });
    const chunks = inChunks(format === "jsonl" ? jsonLinesOf(records) : markdownOf(records));
    if (file) {
      return writeWhole(file, (draft) => {
        for (const chunk of chunks) appendFileSync(draft, chunk);
      });
    }
    await pipeline(chunks, process.stdout, { end: false }).catch((error) => {
      // `export | head` closes the pipe early.
      if (error.code !== "EPIPE") throw error;
    });
  });
  return file;
}
