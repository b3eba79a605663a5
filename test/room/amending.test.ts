import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { migrations } from "../../src/room/migrations.js";
import { editsMax, reactionsMax } from "../../src/shared/limits.js";
import { envelope } from "../../src/shared/texts/envelope.js";
import { notes, testRoom, urgencies } from "./test-room.js";

function withMessage() {
  const room = testRoom();
  const { id } = room.tell("ada", "@bob @cy port 80");
  return { room, id, as: (name, rule, more) => room[rule]({ member: room.id[name], id, ...more }) };
}

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-amending-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("an edit keeps the earlier text, wakes nobody, and reaches those who had read the old one", () => {
  const { room, as } = withMessage();
  room.read("bob");
  as("ada", "edit", { text: "@everyone port 8080" });
  expect(as("cy", "trace")).toMatchObject({ text: "@everyone port 8080", formerly: [{ text: "@bob @cy port 80" }] });
  expect(["bob", "cy", "operator"].map((name) => room.ahead(name).waking)).toEqual([0, 1, 0]);
  expect(envelope(room.read("bob"), 0)).toContain("edited>\n@everyone port 8080");
  expect(() => as("operator", "edit", { text: "mine" })).toThrow("only its author");
  expect(() => as("ada", "edit", { text: " " })).toThrow("is empty");
  for (let count = 1; count < editsMax; count++) as("ada", "edit", { text: `${count}` });
  expect(() => as("ada", "edit", { text: "again" })).toThrow("which is the limit");
});

test("deleting erases every version and the waiting mail, and leaves who did it", () => {
  const { room, id, as } = withMessage();
  as("ada", "edit", { text: "port 8080" });
  expect(() => as("bob", "deleteMessage")).toThrow("Only its author or the operator");
  as("operator", "deleteMessage");
  expect(as("bob", "trace")).toMatchObject({ from: "ada", text: "", deleted: { by: "operator" }, formerly: [] });
  expect([room.read("bob"), room.history({ query: "port", limit: 9 }).messages]).toEqual([[], []]);
  for (const rule of ["edit", "react", "retryDelivery"])
    expect(() => as("ada", rule, { text: "x", emoji: "x" })).toThrow("was deleted");
  room.pass({ member: room.id.operator, to: "bob", ...notes });
  expect(() => as("operator", "deleteMessage", { id: id + 1 })).toThrow("the record of a handoff");
});

test("reactions wake nobody, count once a member, and can be taken back", () => {
  const { room, as } = withMessage();
  for (const [name, emoji] of [
    ["bob", "+1"],
    ["cy", "👍"],
    ["cy", ":+1:"],
    ["cy", "LGTM"],
    ["cy", "👩🏽‍💻"],
  ])
    as(name, "react", { emoji });
  expect(as("cy", "react", { emoji: "lgtm", isRemoved: true }).reactions).toEqual([
    { emoji: "👍", by: ["bob", "cy"] },
    { emoji: "👩🏽‍💻", by: ["cy"] },
  ]);
  expect(room.ahead("ada").count).toBe(0);
  for (const emoji of ["", "two words", "\x1b[2J"])
    expect(() => as("bob", "react", { emoji })).toThrow("is no reaction");
  for (let count = 2; count < reactionsMax; count++) as("bob", "react", { emoji: `r${count}` });
  expect(() => as("bob", "react", { emoji: "more" })).toThrow("which is the limit");
});

test("an attachment is stored once by its content, comes as a path, and goes with the last message that has it", () => {
  const folder = temporaryFolder();
  const room = testRoom(["ada", "bob"], join(folder, "room.db"));
  const content = Buffer.from([0, 255, 10]);
  const send = (text, name) => room.tell("ada", text, { files: [{ name, content }] });
  expect(() => send("@bib look", "a.png")).toThrow("Nobody here");
  expect(existsSync(join(folder, "attachments"))).toBe(false);
  const [first, second] = [send("@bob look", "shot.PNG"), send("", "../copy.png")];
  const [{ path }] = first.attachments;
  expect([second.text, readFileSync(path), readdirSync(join(folder, "attachments")).length]).toEqual([
    "../copy.png",
    content,
    1,
  ]);
  expect(envelope(room.read("bob"), 0)).toContain(`shot.PNG is at ${path}`);
  const remains = ({ id }) => room.deleteMessage({ member: room.id.ada, id }) && existsSync(path);
  expect([first, second].map(remains)).toEqual([true, false]);
  room.store.close();
});

test("a room from before channels keeps its messages in #general, its replies as threads and its mail in order", () => {
  const path = join(temporaryFolder(), "room.db");
  new Database(path)
    .exec(`${migrations[0]} PRAGMA user_version = 1;
      INSERT INTO members (id, name, kind, presence) VALUES (3, 'ada', 'agent', 'left'), (4, 'bob', 'agent', 'left');
      INSERT INTO messages (id, at, author, kind, text, reply_to) VALUES
        (1, 0, 4, 'text', 'a', NULL), (2, 0, 4, 'text', 'b', 1), (3, 0, 1, 'text', 'c', 2);
      INSERT INTO receipts (message, member, urgency, chain) VALUES (1, 3, 'quiet', 0), (2, 3, 'wake', 0), (3, 3, 'wake', 0)`)
    .close();
  const room = testRoom(["ada", "bob"], path);
  expect(room.read("ada").map(({ text, channel, thread, replies }) => [text, channel, thread, replies])).toEqual([
    ["c", "general", 1, 0],
    ["b", "general", 1, 0],
    ["a", "general", null, 2],
  ]);
  expect(urgencies(room.tell("operator", "on"))).toEqual({ ada: "wake", bob: "wake" });
  room.store.close();
});
