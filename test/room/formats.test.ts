// formats/N.db is a used room as the release with format N left it, and N.json is what that release's rules read from it.
import { copyFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { migrations } from "../../src/room/migrations.js";
import { rules } from "../../src/room/rules.js";
import { Store } from "../../src/room/storage/store.js";
import { World } from "../support/world.js";
import { notes, operator, testRoom } from "./test-room.js";

const stored = (name) => join(import.meta.dirname, "formats", name);
const formats = readdirSync(stored(""))
  .flatMap((name) => /^(\d+)\.db$/.exec(name)?.[1] ?? [])
  .map(Number);
const olderFormats = formats.filter((format) => format < migrations.length);

function copyOf(format) {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-format-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  copyFileSync(stored(`${format}.db`), join(folder, "room.db"));
  return join(folder, "room.db");
}

function contentOf(path) {
  const db = new Database(path);
  const names = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const tables = Object.fromEntries(names.map((name) => [name, db.prepare(`SELECT * FROM "${name}"`).all()]));
  const content = { format: db.pragma("user_version", { simple: true }), tables };
  db.close();
  return content;
}

const backupsBeside = (path) =>
  readdirSync(join(dirname(path), "backups")).map((name) => join(dirname(path), "backups", name));

describe.each(formats)("a room of format %s", (format) => {
  test("reads as it did in its own release", () => {
    const store = new Store(copyOf(format));
    const { lastUsedAt } = store.get("SELECT max(at) AS lastUsedAt FROM events");
    for (const { rule, input, result } of JSON.parse(readFileSync(stored(`${format}.json`), "utf8")))
      expect(store.transact(lastUsedAt, () => rules[rule](store, input)).result, rule).toMatchObject(result);
    store.close();
  });

  test("keeps every row and value, and passes SQLite's checks", () => {
    const path = copyOf(format);
    const { sqlite_sequence, ...before } = contentOf(path).tables;
    const store = new Store(path);
    expect([store.db.pragma("integrity_check"), store.db.pragma("foreign_key_check")]).toEqual([
      [{ integrity_check: "ok" }],
      [],
    ]);
    store.close();
    // In format 1 a message's channel was a name, and not an id.
    const messages = before.messages.map(({ channel, ...row }) => ({
      ...row,
      channel: channel === "general" ? 1 : channel,
    }));
    const tables = { ...before, messages, sqlite_sequence: expect.arrayContaining(sqlite_sequence) };
    expect(contentOf(path)).toMatchObject({ format: migrations.length, tables });
  });
});

describe.each(olderFormats)("the step up from format %s", (format) => {
  test("is copied as it was before it is changed, and only once", () => {
    const path = copyOf(format);
    const before = contentOf(path);
    new Store(path).close();
    new Store(path).close();
    expect(backupsBeside(path).map(contentOf)).toEqual([before]);
  });

  test("stays as it was if a step fails", () => {
    const path = copyOf(format);
    const before = contentOf(path);
    migrations.push("SELECT no_such_column FROM facts");
    onTestFinished(() => void migrations.pop());
    expect(() => new Store(path)).toThrow("no_such_column");
    expect([contentOf(path), backupsBeside(path)]).toEqual([before, []]);
  });
});

test("a room of format 1 goes on: unread mail arrives, confirmed mail does not, and the stick moves", () => {
  const room = testRoom(["ada", "bob", "cy"], copyOf(1));
  expect(room.read("cy")[0]).toMatchObject({ text: "!@cy stop at the first failure", isRepeat: true });
  const texts = room.read("bob").map(({ text }) => text);
  expect(texts).toContain("@bob is the review done?");
  expect(texts.join()).not.toContain("Greeting added.");
  expect(room.take(room.id.ada)).toMatchObject({ state: "granted", turn: 5 });
  expect(room.pass({ member: room.id.ada, to: "bob", ...notes }).holder).toBe("bob");
  expect(room.history({ query: "世界", limit: 5, reader: operator }).messages).toHaveLength(1);
  room.store.close();
});

test("a room of format 10 goes on in the built program, with its mail, files, tasks and runs", async () => {
  const world = new World();
  world.env.AGENTMUX_ROOM = "old";
  cpSync(stored("10.db"), join(world.rooms, "old/room.db"));
  cpSync(stored("attachments"), join(world.rooms, "old/attachments"), { recursive: true });
  await world.run("up", "--detach", "--cmd", world.member("bob"));
  const { call } = await world.mcp(await world.variablesOf("bob"));
  const asBob = async (line) => (await call("command", { line })).text;

  expect(await asBob("inbox")).toContain("@bob is the review done?");
  expect(await asBob("task done T2 --result Formatted")).toContain("T2 done");
  expect(await asBob("runs show 1")).toMatch(/✗ test.*✓ test.*Run 1 succeeded/s);
  expect(await asBob("search 世界")).toContain("add a greeting");
  const { attachments } = await world.json("message", "7");
  expect(readFileSync(attachments[0].path, "utf8")).toBe("3 tests passed\n");
});
