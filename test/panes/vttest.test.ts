// Each check is what the screen itself says that it should show.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { newPane, program } from "./running-panes.js";
import { describeRow, times } from "./terminals.js";

const isSkipped = spawnSync("vttest", ["-V"]).error !== undefined && !process.env.CI;

/** A pane does not change its width for a program, so vttest is told that wide mode has 80 columns too. */
async function screensOfMenu(menu) {
  const pane = newPane({ cols: 80, rows: 24 });
  const { emulator } = pane;
  let output = "";
  pane.on("output", (bytes) => {
    output += bytes;
  });
  const nextPrompt = async () => {
    while (!/Push <RETURN>|Enter choice number.*: /.test(output)) {
      expect(pane.exitCode).toBeUndefined();
      await once(pane, "output");
    }
    const isMenu = output.includes("Enter choice");
    output = "";
    return isMenu;
  };
  pane.start(program("vttest", "24x80.80"));
  await nextPrompt();
  const screens = [];
  for (pane.write(`${menu}\r`); !(await nextPrompt()); pane.write("\r")) {
    const cells = times(24, (y) => describeRow(emulator.row(y)));
    screens.push({ rows: emulator.screen().rows, cells, isReverseVideo: emulator.isReverseVideo });
  }
  return (words) => {
    const found = screens.filter(({ rows }) => rows.some((row) => row.includes(words)));
    expect(found, words).not.toEqual([]);
    return found;
  };
}

test.skipIf(isSkipped)("vttest's cursor movements", async () => {
  const saying = await screensOfMenu(1);
  for (const { rows } of saying("unbroken bor-")) {
    const frame = ["E".repeat(60), ...times(6, () => `E${" ".repeat(58)}E`), "E".repeat(60)];
    const inside = times(20, (y) => `*+${" ".repeat(8)}${(frame[y - 6] ?? "").padEnd(68)}+*`);
    const edge = ["*".repeat(80), `*${"+".repeat(78)}*`];
    const withoutText = rows.map((row, y) =>
      y >= 10 && y < 14 ? row.slice(0, 12) + " ".repeat(56) + row.slice(68) : row,
    );
    expect(withoutText).toEqual([...edge, ...inside, ...edge.toReversed()]);
  }
  for (const { rows } of saying("letters in order")) {
    expect(rows.slice(2, 20)).toEqual([..."IJKLMNOPQRSTUVWXYZ"].map((left) => left.padEnd(79) + left.toLowerCase()));
  }
  expect(saying("four identical lines")[0].rows.slice(3, 7)).toEqual(times(4, () => "A B C D E F G H I"));
  expect(saying("leading zeros")[0].rows[3]).toBe("This is a correct sentence");
});

test.skipIf(isSkipped)("vttest's screen features", async () => {
  const saying = await screensOfMenu(2);
  expect(saying("WRAP AROUND")[0].rows.slice(0, 4)).toEqual([...times(3, () => "*".repeat(80)), ""]);
  expect(saying("TAB setting")[0].rows.slice(0, 2)).toEqual(times(2, () => ` ${"     *".repeat(13)}`));
  expect(saying("light background").map((screen) => screen.isReverseVideo)).not.toContain(false);
  expect(saying("dark background").map((screen) => screen.isReverseVideo)).not.toContain(true);
  for (const { rows } of saying("size 2 Line")) expect(rows.flatMap((row, y) => (row ? y + 1 : []))).toEqual([12, 13]);
  for (const { rows } of saying("size 24 Line")) {
    expect(rows.slice(1).map((row) => Number(/\d+$/.exec(row)))).toEqual(times(23, (y) => 29 - y));
  }
  for (const { rows } of saying("Origin mode test")) expect(rows[23]).toContain("at the bottom of the screen");
  expect(saying("one above the bottom")[0].rows[22]).toContain("one above the bottom");
  expect(saying("at the top of the screen")[0].rows[0]).toContain("at the top of the screen");

  const styleNames = { bold: "isBold", negative: "isInverse", blink: "isBlink", underline: "isUnderline" };
  const [rendition] = saying("Graphic rendition");
  for (let y = 3; y < 18; y += 2) {
    for (const { 0: label, index: x } of rendition.rows[y].matchAll(/\w+( \w+)*/g)) {
      const named = Object.keys(styleNames).filter((word) => label.includes(word));
      expect(rendition.cells[y][x].split(" ").at(-1)).toBe(named.map((word) => styleNames[word]).join());
    }
  }

  const [{ rows }] = saying("SAVE/RESTORE");
  expect(rows.slice(0, 5)).toEqual([...times(4, () => "AAAAA"), ""]);
  expect([9, 11, 13, 15].map((y) => rows[y].slice(11))).toEqual(
    [..."*─x◆"].map((flavour) => times(5, () => flavour.repeat(10)).join("  ")),
  );
});
