import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { migrations } from "../../src/room/migrations.js";
import { lockRoom } from "../../src/room/storage/database.js";
import { Store } from "../../src/room/storage/store.js";
import { testRoom } from "./test-room.js";

function databasePath() {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "room.db");
}

test("a reopened database has its history and facts, and still syncs each commit to a write-ahead log", () => {
  const path = databasePath();
  const first = testRoom(["ada"], path);
  first.tell("ada", "kept");
  first.setFact({ name: "port", value: "4000" });
  first.store.close();
  const { store, history, fact, damage } = testRoom([], path);
  expect([history({ limit: 1 }).messages[0].text, fact("port"), damage()]).toEqual(["kept", "4000", null]);
  expect(store.get("SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_user_version")).toEqual({
    journal_mode: "wal",
    synchronous: 2,
    user_version: migrations.length,
  });
  store.close();
});

test("a database of a newer version is refused and left as it is", () => {
  const path = databasePath();
  new Database(path).exec(`PRAGMA user_version = ${migrations.length + 1}`).close();
  const bytes = readFileSync(path);
  expect(() => new Store(path)).toThrow(`A newer agentmux wrote ${path}. Upgrade`);
  expect(readFileSync(path)).toEqual(bytes);
});

test("a file that is no database is refused with a way out", () => {
  const path = databasePath();
  writeFileSync(path, "not a database ".repeat(100));
  expect(() => new Store(path)).toThrow(/room\.db is damaged: .* Move it aside/);
});

test("a rule that throws halfway leaves neither its rows nor its events", () => {
  const store = new Store(":memory:");
  const halfway = () => {
    store.append({ type: "paused" }, null);
    throw new Error("halfway");
  };
  expect(() => store.transact(0, halfway)).toThrow("halfway");
  expect(store.transact(0, () => store.all("SELECT * FROM events"))).toEqual({ result: [], events: [] });
});

test("of two servers that reach for a room's lock together, one gets it", () => {
  const folder = dirname(databasePath());
  // SQLite takes a reader's lock on the way to any other, and the rival has come that far.
  const rival = new Database(join(folder, "server.lock")).exec("BEGIN; SELECT * FROM sqlite_schema");
  const lock = lockRoom(folder);
  rival.close();
  expect([lock?.open, lockRoom(folder)]).toEqual([true, undefined]);
  lock.close();
});
