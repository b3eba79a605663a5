import fc from "fast-check";
import { expect, test } from "vitest";
import { Bg, Colour, Content, Fg, noExtra, Row, textOf, widthAt } from "../../panes/cells.js";
import { Compositor } from "../../panes/compositor.js";
import { cursorAt, Frame } from "../../panes/frame.js";
import { lineEnd, outputOf, style, text } from "./random-output.js";
import { describeRow, describeStockRow, emulatorOf, stockTerminal, times } from "./terminals.js";

const size = { cols: 24, rows: 4 };
const everything = { colours: "rgb", hasUnderlineStyles: true, isChromePlain: false };

function draw(frame, output, x = 0, width = frame.size.cols) {
  const { emulator, write } = emulatorOf(size.cols, size.rows);
  write(output);
  for (let y = 0; y < size.rows; y++) frame.draw(x, y, width, emulator.row(y));
  return frame;
}

const sent = (output, abilities) =>
  new Compositor(size, { ...everything, ...abilities }).update(draw(new Frame(size), output)).toString();

/** A frame's row on a terminal of some width: half of a wide character is a blank, a whole one has one style. */
function visibleRow(frame, y, cols) {
  const row = new Row(cols);
  if (frame.rows[y]) row.copy(0, cols, frame.rows[y]);
  for (let x = 0; x < cols; x++) {
    if (widthAt(row, x) === 2 && x + 1 < cols && widthAt(row, x + 1) === 0) {
      row.set(x + 1, 0, row.words[x * 3 + 1], row.words[x * 3 + 2]);
      row.setExtra(x + 1, row.extraAt(x));
      x++;
    } else if (widthAt(row, x) !== 1) row.words[x * 3] = Content.Empty;
  }
  return row;
}

function extrasOf(row) {
  return times(row.width, (x) => {
    const { link, underlineStyle, underlineColour } = row.words[x * 3 + 2] & Bg.Extra ? row.extraAt(x) : noExtra;
    const isIndexed = (underlineColour & Colour.Mode) === Colour.Indexed;
    const underline = `${underlineStyle || 1} ${underlineColour & (isIndexed ? 0xff : 0xffffff)}`;
    // Each emulator puts its own number before a link's id.
    return `${link.replace(/(?<=^id=)(\d+-)+/, "")} ${row.words[x * 3 + 1] & Fg.Underline ? underline : ""}`;
  });
}

test("a terminal of any size shows each frame that it is sent, whichever it skipped", async () => {
  const change = fc.record({
    output: outputOf(text, text, style, lineEnd),
    x: fc.nat(size.cols),
    width: fc.nat(size.cols),
    cursor: fc.record({ x: fc.nat(9), y: fc.nat(1) }),
    isSkipped: fc.boolean(),
  });
  const terminalSize = fc.constantFrom(size, size, { cols: 11, rows: 2 }, { cols: 30, rows: 6 });
  const property = fc.asyncProperty(fc.array(change), terminalSize, async (changes, { cols, rows }) => {
    const frame = new Frame(size);
    const compositor = new Compositor({ cols, rows }, everything);
    const stock = stockTerminal(cols, rows);
    // The public API tells neither links nor kinds of underline, so our own emulator reads those back.
    const { emulator } = emulatorOf(cols, rows);
    await stock.write("\x1b[41mleft by a shell");
    for (const { output, x, width, cursor, isSkipped } of changes) {
      draw(frame, output, x, width).cursor = cursorAt(cursor);
      if (isSkipped) continue;
      const bytes = Buffer.from(compositor.update(frame));
      emulator.write(bytes);
      await stock.write(bytes.toString());
      const wanted = times(rows, (y) => visibleRow(frame, y, cols));
      expect(times(rows, (y) => describeStockRow(stock.line(y)))).toEqual(wanted.map(describeRow));
      expect(times(rows, (y) => extrasOf(emulator.row(y)))).toEqual(wanted.map(extrasOf));
      expect(emulator.cursor).toMatchObject({ ...cursor, isVisible: true });
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 120 });
});

test("an unchanged frame costs nothing, and a typed character one byte", () => {
  const compositor = new Compositor(size, everything);
  const frame = draw(new Frame(size), "$ l");
  frame.cursor = cursorAt({ x: 3, y: 0 });
  compositor.update(frame);
  expect(compositor.update(draw(frame, "$ l")).toString()).toBe("");
  frame.cursor = cursorAt({ x: 4, y: 0 });
  expect(compositor.update(draw(frame, "$ ls")).toString()).toBe("s");
});

test("a long update is synchronized", () => {
  expect(sent("x".repeat(90))).toMatch(/^\x1b\[\?2026h.*\x1b\[\?2026l$/s);
});

test("a link is sent with an id, so that its pieces stay one link", () => {
  expect(sent("\x1b]8;;https://example.test\x07x")).toMatch(/\x1b\]8;id=[\w-]+;https:\/\/example.test\x1b/);
});

test("a border stays in its column on a terminal that counts widths differently", async () => {
  const stock = stockTerminal(size.cols, size.rows);
  stock.terminal.unicode.activeVersion = "6";
  const frame = draw(new Frame(size), "abcd漢\r\nabcd👩‍👩‍👧\r\nabcd☁️\r\nabcde😀", 0, 6);
  draw(frame, "|\r\n|\r\n|\r\n|", 6, 10);
  await stock.write(new Compositor(size, everything).update(frame).toString());
  expect(times(4, (y) => stock.line(y).getCell(6).getChars())).toEqual(["|", "|", "|", "|"]);
});

test.each([
  ["256", "38;2;255;135;0", "38;5;208"],
  ["256", "48;2;48;48;48", "48;5;236"],
  ["16", "38;2;250;10;10", "91"],
  ["16", "48;5;34", "42"],
  ["16", "38;5;12", "94"],
])("with %s colours, %s is sent as %s", (colours, given, reduced) => {
  expect(sent(`\x1b[${given}mx`, { colours })).toContain(`\x1b[${reduced}mx`);
});

test("a terminal without underline styles gets a plain underline", () => {
  expect(sent("\x1b[4:3;58;5;1mx", { hasUnderlineStyles: false })).toContain("\x1b[0;4mx");
});

test("NO_COLOR takes the colours of our chrome, and leaves its styles and the programs' colours", () => {
  const frame = draw(new Frame(size), "\x1b[31mp");
  frame.rows[0].put(1, "c", 1, Colour.Basic | 2 | Fg.Bold, Colour.Basic | 4 | Bg.Chrome);
  const bytes = new Compositor(size, { ...everything, isChromePlain: true }).update(frame);
  expect(bytes.toString()).toContain("\x1b[31mp\x1b[0;1mc");
});

test("the cursor's shape and colour follow, and one beyond a small terminal is hidden", () => {
  const { emulator } = emulatorOf(10, 2);
  const compositor = new Compositor({ cols: 10, rows: 2 }, everything);
  const frame = new Frame(size);
  frame.cursor = { x: 1, y: 1, isVisible: true, shape: 5, colour: "#ff0000" };
  emulator.write(compositor.update(frame));
  expect(emulator.cursor).toEqual(frame.cursor);
  frame.cursor = cursorAt({ x: 15, y: 1 });
  emulator.write(compositor.update(frame));
  expect(emulator.cursor).toMatchObject({ isVisible: false, shape: 0, colour: "" });
});

test("after a reset everything is drawn again", () => {
  const { emulator } = emulatorOf(size.cols, size.rows);
  const compositor = new Compositor(size, everything);
  const frame = draw(new Frame(size), "again");
  compositor.update(frame);
  compositor.reset();
  emulator.write(compositor.update(frame));
  expect(textOf(emulator.row(0))).toBe("again");
});
