import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { marked } from "marked";
import { expect, onTestFinished, test } from "vitest";
import { markdownOf } from "../../src/data/markdown.js";
import { recordsOf } from "../../src/data/records.js";
import { expectRefusal } from "../end-to-end/helpers.js";
import { operator, testRoom } from "../room/test-room.js";
import { projectRoot, World } from "../support/world.js";

function exported(room, selection = {}) {
  const records = [...recordsOf(room.store, { room: "r", folder: "/rooms/r", hasPrivate: false, ...selection })];
  return { records, json: JSON.stringify(records), markdown: [...markdownOf(records)].join("") };
}

test("an export has threads, edits, reactions, attachments, tasks, notes and runs, and no deleted text", () => {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-export-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const room = testRoom(["ada", "bob"], join(folder, "room.db"));
  const root = room.tell("ada", "frist", { files: [{ name: "log.txt", content: Buffer.from("log") }] }).id;
  const regretted = room.tell("bob", "regretted").id;
  const reply = room.tell("bob", "an answer", { replyTo: root }).id;
  room.edit({ member: room.id.ada, id: root, text: "first" });
  room.react({ member: room.id.bob, id: root, emoji: "👍" });
  room.deleteMessage({ member: room.id.bob, id: regretted });
  room.addTask({ actor: operator, title: "Ship it", criteria: ["tests pass"] });
  room.setNote({ member: room.id.ada, key: "db", text: "We use SQLite." });
  room.addRun({ setup: { id: 1, plan: { name: "review" }, task: "Fix the parser" }, notes: [] });
  const { records, json, markdown } = exported(room);
  room.store.close();
  const ids = records.filter(({ type }) => type === "message").map(({ id }) => id);
  expect(ids.slice(0, 3)).toEqual([root, reply, regretted]);
  for (const text of [
    "first",
    "👍",
    "log.txt",
    "/rooms/r/attachments/",
    "Ship it",
    "tests pass",
    "We use SQLite.",
    "Fix the parser",
  ]) {
    expect([json, markdown]).toEqual([expect.stringContaining(text), expect.stringContaining(text)]);
  }
  expect(json + markdown).not.toMatch(/regretted|frist/);
});

test("private talk is left out unless asked for, and always where the operator is no member", () => {
  const room = testRoom();
  room.createChannel({ member: room.id.ada, channel: "hidden", isPrivate: true });
  room.tell("ada", "in a private channel", { channel: "hidden" });
  room.tell("ada", "between agents", { channel: "@bob" });
  room.tell("ada", "to the operator", { channel: "@operator" });
  const seen = (selection) =>
    exported(room, selection).json.match(/hidden|in a private channel|between agents|to the operator/g);
  expect(seen()).toBeNull();
  expect(exported(room).markdown).toContain("It leaves out 3 private conversations.");
  expect(seen({ hasPrivate: true })).toEqual(["to the operator"]);
  expect(() => seen({ channel: "hidden" })).toThrow("is private");
  room.joinChannel({ member: operator, channel: "hidden" });
  expect([seen(), seen({ channel: "hidden" })]).toEqual([null, expect.arrayContaining(["in a private channel"])]);
});

test("a message's text cannot become a tag, or swallow what follows it", () => {
  const room = testRoom();
  room.tell("ada", "List<T> <script>x()</script> `a<b` ` <img src=x>\n\n```html\n<p>never closed");
  room.tell("ada", "~~~\n~~~\n<i>\n\n    ```\n<b>bold</b>\n\n``a`<u>`` <s> `");
  room.tell("bob", "the next `a<b`");
  const html = marked.parse(exported(room).markdown);
  expect(html).not.toMatch(/<(T|script|img|i|b|u|s)\b/);
  expect(html).toContain("List&lt;T&gt;");
  expect(html).toContain("&lt;p&gt;never closed");
  expect(html).toContain("<p>the next <code>a&lt;b</code></p>");
});

test("a room that is down, of an older format, is exported and left as it is", async () => {
  const world = new World();
  const [stored, database] = [join(projectRoot, "test/room/formats/1.db"), join(world.rooms, "r/room.db")];
  mkdirSync(join(world.rooms, "r"), { recursive: true, mode: 0o700 });
  copyFileSync(stored, database);
  const markdown = await world.run("export", "-r", "r");
  expect(markdown).toMatch(/^# Room r\n.*## #general\n.*> Größe, 世界.*## Turns\n.*added src\/greet\.ts/s);
  await world.run("export", "-r", "r", "all.jsonl");
  const parsed = (text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  const records = parsed(world.read("repo/all.jsonl"));
  const readings = JSON.parse(readFileSync(stored.replace(/db$/, "json"), "utf8"));
  const history = readings.find(({ rule }) => rule === "history").result;
  const messages = records.filter(({ type }) => type === "message").sort((a, b) => b.id - a.id);
  expect(messages).toMatchObject(history.messages);
  expect(parsed(await world.run("export", "-r", "r", "--json")).slice(1)).toEqual(records.slice(1));
  await expectRefusal(world, ["export", "-r", "r", "--channel", "genral"], 1, "Did you mean #general?");
  expect(readFileSync(database).equals(readFileSync(stored))).toBe(true);
});
