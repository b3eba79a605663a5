import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Log } from "../../src/server/log.js";
import { logBytesMax } from "../../src/shared/limits.js";
import { Refusal } from "../../src/shared/refusal.js";

function testLog() {
  const folder = mkdtempSync(join(tmpdir(), "agentmux-log-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [log, shown] = [new Log(folder), []];
  log.show = (...told) => shown.push(told);
  const entries = () => readFileSync(join(folder, "server.log"), "utf8").match(/(?<=^\d\S+Z ).*/gm);
  return { log, folder, shown, entries };
}

test("the level decides what is written, and a repeated bug is written and shown once", () => {
  const { log, shown, entries } = testLog();
  log.write("info", "quiet by default");
  for (let frame = 0; frame < 3; frame++) log.write("error", new Error("in a view"));
  log.write("error", new Refusal("The disk is full."));
  log.level = () => "info";
  log.write("info", "told");
  log.write("debug", "still quiet");
  expect(entries()).toEqual(["error Error: in a view", "warn The disk is full.", "info told"]);
  expect(shown).toEqual([
    ["in a view", true],
    ["The disk is full.", false],
  ]);
});

test("an entry holds no secret and no control code, and cannot pass for two", () => {
  const { log, entries } = testLog();
  log.write("warn", "Authorization: Bearer sk-1 \x1b[2Jred\n2026-01-01T00:00:00.000Z error forged");
  expect(entries()).toEqual(["warn Authorization: Bearer [hidden] red"]);
});

test("it stays within two files of its limit, and keeps the newest", () => {
  const { log, folder, entries } = testLog();
  for (let count = 1; count <= 500; count++) log.write("warn", `${count} ${"z".repeat(20_000)}`);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).size <= logBytesMax)).toEqual([true, true]);
  expect(entries().at(-1)).toMatch(/^warn 500 z/);
});

test("an error is shown even if it cannot be written", () => {
  const { log, folder, shown } = testLog();
  rmSync(folder, { recursive: true });
  log.write("error", new Error("unwritten"));
  expect(shown).toEqual([["unwritten", true]]);
});
