// Without its guard, each of these runs for hours or holds hundreds of megabytes.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { emulatorOf, times } from "./terminals.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function heapGrowthOf(work) {
  collectGarbage();
  const before = process.memoryUsage().heapUsed;
  work();
  collectGarbage();
  return process.memoryUsage().heapUsed - before;
}

test("a huge repeat count is clamped", () => {
  const { emulator, write } = emulatorOf(200, 50);
  write("x\x1b[2000000000b");
  expect(emulator.text().lines()[0]).toBe("x".repeat(1001));
});

test.each([..."STLM@PX"])("CSI 2000000000 %s clears what it can reach and no more", (final) => {
  const { emulator, write, rows } = emulatorOf(200, 50);
  write(`gone\x1b[H\x1b[2000000000${final}ok`);
  expect(rows().join("")).toBe("ok");
  expect(emulator.text().rowCount).toBeLessThanOrEqual(100);
});

test("huge tab counts stop at the margins", () => {
  const { ask } = emulatorOf(200, 50);
  expect(ask("\x1b[2000000000I\x1b[6n\x1b[2000000000Z\x1b[6n")).toBe("\x1b[1;200R\x1b[1;1R");
});

test.each([
  ["OSC", "\x1b]2;"],
  ["DCS", "\x1bP+q"],
  ["APC", "\x1b_"],
])("text shows again after an %s that never ends", (_, opening) => {
  const { emulator, write, rows } = emulatorOf(200, 50);
  write(`${opening}${"x".repeat(1_100_000)}\r\nvisible`);
  expect(rows().at(-1)).toBe("visible");
  expect(emulator.title).toBe("");
});

test("a long title is cut short, and a huge one dropped", () => {
  const { emulator, write } = emulatorOf(200, 50);
  write(`\x1b]2;${"a".repeat(100_000)}\x07\x1b]2;${"b".repeat(9_000_000)}\x07`);
  expect(emulator.title).toBe("a".repeat(256));
});

test("a cell takes only so many combining marks, also when it is repeated", () => {
  const { emulator, write } = emulatorOf(200, 50);
  write(`e${"\u0301".repeat(200_000)}\x1b[10000b`);
  const lengths = emulator
    .screen()
    .cells(0)
    .map((cell) => cell.text.length);
  expect(new Set(lengths)).toEqual(new Set([32]));
});

test("links that were written over are forgotten", () => {
  const { emulator, write } = emulatorOf(200, 50);
  const links = Buffer.from(times(100_000, (n) => `\r\x1b]8;;https://example.com/${n}\x07x`).join(""));
  expect(heapGrowthOf(() => write(links))).toBeLessThan(3e6);
  expect(emulator.row(0).extraAt(0).link).toMatch(/;https:\/\/example.com\/99999$/);
});

test("a link too long for any browser is plain text", () => {
  const { emulator, write, rows } = emulatorOf();
  write(`\x1b]8;;https://${"a".repeat(3000)}\x07text`);
  expect([rows()[0], emulator.row(0).extraAt(0).link]).toEqual(["text", ""]);
});

test("full resets leave nothing behind", () => {
  const { write, rows } = emulatorOf();
  expect(heapGrowthOf(() => write(`${"\x1bc".repeat(5000)}ok`))).toBeLessThan(3e6);
  expect(rows()[0]).toBe("ok");
});
