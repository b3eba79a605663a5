import { mkdtempSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { Clerk } from "../../src/room/storage/clerk.js";
import { brakeSettings, operator, testRoom } from "./test-room.js";

function testClerk() {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-clerk-"));
  const path = join(folder, "room.db");
  const room = testRoom(["ada", "bob"], path);
  room.tell("operator", "@ada first");
  const page = room.store.get("SELECT rootpage FROM sqlite_schema WHERE name = 'notes'").rootpage;
  room.store.close();
  const clerk = new Clerk(path, expect.unreachable);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const call = (name, input) => clerk.run({ name, input });
  const say = () => call("messageWithId", call("say", { author: operator, text: "more" }).id);
  return { clerk, path, page, call, say, id: room.id };
}

test("while the file is away, reading goes on, wakes wait, and reports are kept for later in their order", () => {
  const { clerk, path, call, say, id } = testClerk();
  call("take", id.ada);
  call("take", id.bob);
  clerk.takeEvents();
  renameSync(path, `${path}.away`);
  expect(say).toThrow("was moved or deleted");
  expect(call("history", { limit: 5 }).messages).toHaveLength(1);
  expect(call("outlook", { member: id.ada, settings: brakeSettings })).toMatchObject({ waking: 1, brake: "storage" });
  call("exit", { member: id.ada, code: 1 });
  call("leave", id.ada);
  expect([clerk.takeEvents(), call("sticks")[0].holder]).toEqual([[], "ada"]);

  renameSync(`${path}.away`, path);
  clerk.mend();
  const types = clerk.takeEvents().map(({ type }) => type);
  expect(types.filter((type) => ["exited", "left", "warned"].includes(type))).toEqual(["exited", "left", "warned"]);
  expect([clerk.fault, call("sticks")[0].holder, say().text]).toEqual([undefined, "bob", "more"]);
  clerk.close();
});

test("damage stops all writing until the file is whole again", () => {
  const { clerk, path, page, call, say } = testClerk();
  const whole = readFileSync(path);
  writeFileSync(path, Buffer.from(whole).fill(0xff, (page - 1) * 4096, page * 4096), { flag: "r+" });
  expect(() => call("notes", {})).toThrow("is damaged");
  expect(say).toThrow("is damaged");
  writeFileSync(path, whole, { flag: "r+" });
  utimesSync(path, 1, 1);
  expect([say().text, call("notes", {})]).toEqual(["more", []]);
  clerk.close();
});

test("an emptied file beside a log, and another program's database, are refused and left", () => {
  const { clerk, path } = testClerk();
  clerk.close();
  writeFileSync(path, "");
  writeFileSync(`${path}-wal`, "the last commits");
  expect(() => new Clerk(path)).toThrow("is damaged: it is empty");
  expect(readFileSync(`${path}-wal`, "utf8")).toBe("the last commits");
  rmSync(`${path}-wal`);
  new Database(path).exec("CREATE TABLE theirs (id)").close();
  expect(() => new Clerk(path)).toThrow("it holds no room");
});
