import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Fg, textAt, textOf } from "../../panes/cells.js";
import { CopyMode, copyMotions } from "../../panes/copy-mode.js";
import { Emulator } from "../../panes/emulator.js";
import { OuterLooks } from "../../panes/outer-looks.js";

const family = "👨‍👩‍👧";
const numbered = Array.from({ length: 50 }, (_, index) => `line ${index}`);

function copying(lines, cols = 20, rows = 6) {
  const size = { cols, rows };
  const emulator = new Emulator({ size, scrollbackLines: 10_000, looks: new OuterLooks(), reply() {}, signal() {} });
  emulator.write(Buffer.from(lines.join("\r\n")));
  const mode = new CopyMode(emulator.text(), size, emulator.cursor);
  emulator.dispose();
  return mode;
}

function perform(mode, ...motions) {
  for (const motion of motions) mode.perform(motion);
  return mode;
}

const shown = (mode, y) => textOf(mode.row(y)).trimEnd();
const cursorRow = (mode) => shown(mode, mode.cursor.y);

/** The text of a row's cells that have a style, with a dot for each of the others. */
function styled(mode, y, style) {
  const row = mode.row(y);
  const cells = Array.from({ length: row.width }, (_, x) => (row.words[x * 3 + 1] & style ? textAt(row, x) : "."));
  return cells.join("").replace(/\.+$/, "");
}

test("the word under the cursor is searched for in either direction", () => {
  const mode = copying(["one pear", "two pear", "six pear"]);
  perform(mode, "cursor-up", "end-of-line", "search-word-up");
  expect(mode.cursor).toEqual({ x: 4, y: 0 });
  expect(perform(mode, "search-word-down", "search-again").cursor).toEqual({ x: 4, y: 2 });
});

describe("the view", () => {
  test("opens on the live screen and scrolls no further than the text", () => {
    const mode = copying(numbered);
    expect([shown(mode, 0), mode.cursor, mode.isAtBottom]).toEqual(["line 44", { x: 7, y: 5 }, true]);
    mode.scroll(-3);
    expect([shown(mode, 0), mode.position, mode.isAtBottom]).toEqual(["line 41", { above: 3, total: 44 }, false]);
    mode.scroll(-999);
    expect([shown(mode, 0), cursorRow(mode)]).toEqual(["line 0", "line 5"]);
    mode.scroll(999);
    expect([mode.isAtBottom, cursorRow(mode)]).toEqual([true, "line 44"]);
  });

  test.each([
    ["page-up", 1, "line 40", "line 45"],
    ["page-up", 99, "line 0", "line 0"],
    ["halfpage-up", 1, "line 41", "line 46"],
    ["scroll-up", 2, "line 42", "line 47"],
    ["cursor-up", 7, "line 42", "line 42"],
    ["top-line", 1, "line 44", "line 44"],
    ["middle-line", 1, "line 44", "line 46"],
    ["history-top", 1, "line 0", "line 0"],
  ])("%s %i times starts it at %s, with the cursor on %s", (motion, count, first, current) => {
    const mode = copying(numbered);
    mode.perform(motion, count);
    expect([shown(mode, 0), cursorRow(mode)]).toEqual([first, current]);
  });

  test("keeps its place and its selection through a resize", () => {
    const mode = copying(["x".repeat(100), ...numbered]);
    mode.search("line 20", "up");
    perform(mode, "begin-selection", "end-of-line");
    for (const size of [
      { cols: 9, rows: 4 },
      { cols: 120, rows: 10 },
    ]) {
      mode.resize(size);
      expect([shown(mode, 0), mode.cursor, mode.selectedText()]).toEqual(["line 20", { x: 6, y: 0 }, "line 20"]);
    }
  });
});

describe("motions", () => {
  const text = ["foo.bar  baz", "  漢字 x", "", "a longer last line"];

  test.each([
    ["next-word", "3,0 4,0 9,0 2,1 7,1 0,3"],
    ["next-word-end", "2,0 3,0 6,0 11,0 4,1 7,1"],
    ["next-space", "9,0 2,1 7,1"],
    ["next-space-end", "6,0 11,0 4,1"],
    ["next-paragraph", "0,2 0,4"],
  ])("%s from the top stops at %s", (motion, stops) => {
    const mode = perform(copying(text), "history-top");
    const visited = stops.split(" ").map(() => Object.values(perform(mode, motion).cursor).join());
    expect(visited.join(" ")).toBe(stops);
  });

  test.each([
    ["previous-word", "2,1 9,0 4,0 3,0 0,0 0,0"],
    ["previous-space", "2,1 9,0 0,0"],
    ["cursor-left", "6,1 4,1 2,1 1,1 0,1 11,0"],
    ["cursor-right", "0,2 0,3 1,3"],
    ["cursor-down", "0,2 7,3"],
    ["back-to-indentation", "2,1"],
    ["previous-paragraph", "0,0"],
  ])("%s from the x stops at %s", (motion, stops) => {
    const mode = copying(text);
    mode.pointerDown({ x: 7, y: 1 }, 1);
    const visited = stops.split(" ").map(() => Object.values(perform(mode, motion).cursor).join());
    expect(visited.join(" ")).toBe(stops);
  });

  test("jumps repeat in both directions, also when they stop short", () => {
    const mode = perform(copying(["ab,cd,ef,g", ","]), "history-top");
    mode.jump(",", "forward", true);
    const columns = ["jump-again", "jump-again", "jump-again", "jump-reverse"].map(
      (motion) => perform(mode, motion).cursor.x,
    );
    expect(columns).toEqual([4, 7, 7, 6]);
    mode.jump("b", "backward", false);
    expect(mode.cursor).toEqual({ x: 1, y: 0 });
  });
});

describe("selecting", () => {
  test.each([
    ["a wrapped line of 300 characters", "a word, ".repeat(38).slice(0, 300)],
    ["wide characters that leave a gap at the edge", `a${"漢字".repeat(20)}`],
    ["joined emoji at the edge", `${"x".repeat(18)}${family}☁️e\u0301${family}\u3000`],
  ])("%s comes back as it was written", (_, line) => {
    const mode = copying(["before", `${line}   `, "after"]);
    expect(perform(mode, "cursor-up", "select-line").selectedText()).toBe(line);
    perform(mode, "start-of-line", "begin-selection", "end-of-line");
    expect(mode.selectedText()).toBe(line);
  });

  test("a click selects nothing until it is dragged, and then whole characters", () => {
    const mode = copying(["a漢字b   ", `c${family}d`]);
    mode.pointerDown({ x: 2, y: 1 }, 1);
    expect([mode.hasSelection, mode.selectedText()]).toEqual([false, ""]);
    mode.pointerDrag({ x: 4, y: 0 });
    expect(mode.selectedText()).toBe(`字b\nc${family}`);
    expect([0, 1, 2].map((y) => styled(mode, y, Fg.Inverse).trimEnd())).toEqual(["...字b", `c${family}`, ""]);
  });

  test("two clicks select words, across a wrap, and three select lines", () => {
    const mode = copying(["one two long_word_that_wraps end", "next"]);
    mode.pointerDown({ x: 2, y: 1 }, 2);
    expect(mode.selectedText()).toBe("long_word_that_wraps");
    mode.pointerDrag({ x: 5, y: 0 });
    expect(mode.selectedText()).toBe("two long_word_that_wraps");
    mode.pointerDown({ x: 2, y: 1 }, 3);
    mode.pointerDrag({ x: 0, y: 5 });
    expect(mode.selectedText()).toBe("one two long_word_that_wraps end\nnext");
  });

  test("dragging above the view scrolls it", () => {
    const mode = copying(numbered);
    mode.pointerDown({ x: 3, y: 0 }, 1);
    mode.pointerDrag({ x: -5, y: -2 });
    expect([mode.position.above, mode.selectedText()]).toEqual([2, "line 42\nline 43\nline"]);
  });

  test("a rectangle passes short rows and splits no wide character", () => {
    const mode = perform(copying(["abcdef", "漢字漢", "x"]), "history-top", "cursor-right", "rectangle-toggle");
    mode.perform("cursor-down", 2);
    mode.perform("cursor-right");
    expect(mode.selectedText()).toBe("bc\n漢字");
    expect([0, 1, 2].map((y) => styled(mode, y, Fg.Inverse))).toEqual([".bc", "漢字", ".  "]);
    expect(perform(mode, "rectangle-toggle").selectedText()).toBe("bcdef\n漢字漢\nx");
  });

  test("the other end can be moved, and the selection dropped", () => {
    const mode = perform(
      copying(["abcdef"]),
      "history-top",
      "begin-selection",
      "end-of-line",
      "other-end",
      "cursor-right",
    );
    expect(mode.selectedText()).toBe("bcdef");
    expect([perform(mode, "clear-selection").hasSelection, styled(mode, 0, Fg.Inverse)]).toEqual([false, ""]);
  });
});

describe("searching", () => {
  test("goes round the ends, and ignores case until there is a capital", () => {
    const mode = copying(["an Error", ...numbered, "an error", "$"]);
    expect([mode.search("error", "up"), cursorRow(mode)]).toEqual([true, "an error"]);
    expect(cursorRow(perform(mode, "search-again"))).toBe("an Error");
    expect(cursorRow(perform(mode, "search-again"))).toBe("an error");
    expect(cursorRow(perform(mode, "search-reverse"))).toBe("an Error");
    expect([mode.search("Error", "down"), cursorRow(mode)]).toEqual([true, "an Error"]);
    expect([mode.search("e.ror", "down"), cursorRow(mode)]).toEqual([false, "an Error"]);
  });

  test("highlights matches across a wrap, the current one apart", () => {
    const mode = perform(copying([`${family}İ${"-".repeat(14)}a[漢字] a[漢字]`]), "history-top");
    mode.search("a[漢字]", "down");
    expect(mode.cursor).toEqual({ x: 17, y: 0 });
    expect([0, 1].map((y) => styled(mode, y, Fg.Underline))).toEqual([`${".".repeat(17)}a[`, "漢字].a[漢字]"]);
    expect(styled(mode, 1, Fg.Bold)).toBe("漢字]");
  });

  test("a huge count goes round the matches without visiting each", () => {
    const mode = copying(["hit 0", "hit 1", "hit 2", ...numbered]);
    mode.search("hit", "down");
    mode.perform("search-again", 3_000_000_002);
    expect(cursorRow(mode)).toBe("hit 2");
  });
});

test("whatever is done, the cursor stays in view and no character is split", () => {
  const line = fc
    .array(fc.constantFrom("a", "b.", " ", "漢", family, "\t"), { maxLength: 14 })
    .map((parts) => parts.join(""));
  const point = fc.record({ x: fc.integer({ min: -2, max: 14 }), y: fc.integer({ min: -3, max: 8 }) });
  const size = fc.record({ cols: fc.integer({ min: 2, max: 14 }), rows: fc.integer({ min: 1, max: 8 }) });
  const call = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.tuple(fc.constant("perform"), fc.constantFrom(...copyMotions), fc.integer({ min: 1, max: 4 })),
    },
    fc.tuple(fc.constant("pointerDown"), point, fc.constantFrom(1, 2, 3)),
    fc.tuple(fc.constant("pointerDrag"), point),
    fc.tuple(fc.constant("resize"), size),
    fc.tuple(fc.constant("search"), fc.constantFrom("a", "漢", " ", "👩"), fc.constantFrom("up", "down")),
    fc.tuple(fc.constant("jump"), fc.constant("漢"), fc.constantFrom("forward", "backward"), fc.boolean()),
  );
  fc.assert(
    fc.property(fc.array(line), fc.array(call, { maxLength: 30, size: "max" }), (lines, calls) => {
      const mode = copying(lines, 11, 4);
      let view = { cols: 11, rows: 4 };
      for (const [method, ...inputs] of calls) {
        mode[method](...inputs);
        if (method === "resize") view = inputs[0];
        const { cursor, position } = mode;
        expect(cursor.x >= 0 && cursor.x < view.cols && cursor.y >= 0 && cursor.y < view.rows).toBe(true);
        expect(position.above >= 0 && position.above <= position.total).toBe(true);
        expect(textAt(mode.row(cursor.y), cursor.x)).not.toBe("");
        expect(mode.selectedText().replaceAll(family, "")).toMatch(/^[ab. 漢\n]*$/);
      }
    }),
    { seed: 24, numRuns: 400 },
  );
});
