// What keeps a busy or a large room fast, and that neither shortcut loses anything.
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Clerk } from "../../src/room/storage/clerk.js";
import { isSealed } from "../../src/room/storage/seal.js";
import { until } from "../support/until.js";

const rethrow = (error) => {
  throw error;
};
const say = (text) => ({ name: "say", input: { author: 1, text } });
const texts = (clerk) => clerk.run({ name: "history", input: { limit: 99 } }).messages.map(({ text }) => text);

function newClerk() {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "room.db");
  return { path, clerk: new Clerk(path, rethrow) };
}

test("of calls that share a commit each has its own result and events, and one that fails half way leaves nothing", () => {
  const { clerk } = newClerk();
  const halfDone = { name: "say", input: { author: 1, text: "lost", files: [{ name: "no content" }] } };
  expect(clerk.runTogether([say("one"), halfDone, say("two")])).toMatchObject([
    { result: { id: 1 }, events: [{ message: 1 }] },
    { error: expect.any(Error), events: [] },
    { result: { id: 2 }, events: [{ message: 2 }] },
  ]);
  expect([texts(clerk), clerk.takeEvents()]).toEqual([["two", "one"], []]);
  clerk.close();
});

test("if the disk fills up under a shared commit, none of its calls has taken effect", () => {
  const { clerk } = newClerk();
  const { db } = clerk.store;
  db.pragma(`max_page_count = ${db.pragma("page_count", { simple: true }) + 2}`);
  expect(clerk.runTogether([say("small"), say("large ".repeat(9000))])).toBeUndefined();
  expect([texts(clerk), clerk.takeEvents()]).toEqual([[], []]);
  expect(clerk.run(say("small")).id).toBe(1);
  clerk.close();
});

test("a large file is spared the check only while nothing has written to it since it was closed", async () => {
  const { path, clerk } = newClerk();
  clerk.runTogether(Array.from({ length: 50 }, () => say("large ".repeat(9000))));
  expect(isSealed(path)).toBe(false);
  clerk.close();
  expect(isSealed(path)).toBe(true);
  const reopened = new Clerk(path, rethrow);
  reopened.run(say("more"));
  expect(isSealed(path)).toBe(false);
  reopened.close();

  const [closedAt, file] = [statSync(path).ctimeMs, openSync(path, "r+")];
  // A file's clock ticks every few milliseconds.
  await until(() => writeSync(file, Buffer.alloc(8192, 7), 0, 8192, 1 << 20) && statSync(path).ctimeMs > closedAt);
  closeSync(file);
  expect(() => new Clerk(path, rethrow)).toThrow("is damaged");
});
