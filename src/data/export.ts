import { appendFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { migrations } from "../room/migrations.js";
import {
  connectReadOnly,
  copyDatabase,
  databaseIn,
  explainingFaults,
  formatOf,
  readChecked,
} from "../room/storage/database.js";
import { Store } from "../room/storage/store.js";
import { writeWhole } from "../shared/disk/whole-file.js";
import { jsonText } from "../shared/text.js";
import { newFile } from "./folder.js";
import { markdownOf } from "./markdown.js";
import { inScratch, readingRoom } from "./reading.js";
import { type ExportRecord, recordsOf, type Selection } from "./records.js";

interface Exporting extends Omit<Selection, "folder"> {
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

/** One moment of the room. An older format is brought up to date in a copy. */
function withStore(database: string, read: (store: Store) => Promise<void>): Promise<void> {
  const readFrom = (store: Store): Promise<void> => {
    store.db.exec("BEGIN");
    return read(store).finally(() => store.close());
  };
  if (readChecked(database, formatOf) === migrations.length) return readFrom(new Store(connectReadOnly(database)));
  return inScratch((scratch) => {
    readChecked(database, (db) => explainingFaults(scratch, () => copyDatabase(db, databaseIn(scratch))));
    return readFrom(new Store(databaseIn(scratch)));
  });
}

async function write(chunks: Iterable<string>, file: string | undefined): Promise<void> {
  if (file) {
    return writeWhole(file, (draft) => {
      for (const chunk of chunks) appendFileSync(draft, chunk);
    });
  }
  await pipeline(chunks, process.stdout, { end: false }).catch((error) => {
    // `export | head` closes the pipe early.
    if (error.code !== "EPIPE") throw error;
  });
}

/** Resolves to the file that it wrote, if any. */
export async function exportRoom({ file: wanted, format, ...selection }: Exporting): Promise<string | undefined> {
  const [extension, render] = format === "jsonl" ? ["jsonl", jsonLinesOf] : ["md", markdownOf];
  const file = wanted === undefined ? undefined : newFile(wanted, `${selection.room}.${extension}`);
  await readingRoom(selection.room, (database, folder) =>
    withStore(database, (store) => write(inChunks(render(recordsOf(store, { ...selection, folder }))), file)),
  );
  return file;
}
