import { StringDecoder } from "node:string_decoder";
import fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../../panes/cells.js";
import { Emulator } from "../../panes/emulator.js";
import { OuterLooks } from "../../panes/outer-looks.js";
import { edit, lineEnd, outputOf, style, text } from "./random-output.js";
import { describeRow, describeStockRow, emulatorOf, stockTerminal, times } from "./terminals.js";

const [cols, rows] = [12, 5];
const runs = { seed: 1, numRuns: 400 };
const anyOutput = outputOf(text, text, style, lineEnd, edit, edit);
const cutLengths = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function* cut(output, lengths) {
  const bytes = Buffer.from(output);
  for (let at = 0, index = 0; at < bytes.length; index++) {
    const end = at + lengths[index % lengths.length];
    yield bytes.subarray(at, end);
    at = end;
  }
}

test("any output, cut anywhere, gives the cells and cursor of a stock terminal", async () => {
  const property = fc.asyncProperty(anyOutput, cutLengths, async (output, lengths) => {
    const { emulator } = emulatorOf(cols, rows);
    const stock = stockTerminal(cols, rows);
    // The stock terminal gets whole characters, as its own decoder loses some that are cut.
    const decoder = new StringDecoder();
    for (const bytes of cut(output, lengths)) {
      emulator.write(bytes);
      stock.terminal.write(Buffer.from(decoder.write(bytes)));
    }
    await stock.write(new Uint8Array());
    const { cursorX, cursorY, type } = stock.terminal.buffer.active;
    expect(times(rows, (y) => describeRow(emulator.row(y)))).toEqual(
      times(rows, (y) => describeStockRow(stock.line(y))),
    );
    expect(times(rows, (y) => emulator.row(y).continues)).toEqual(times(rows, (y) => stock.line(y).isWrapped));
    expect(emulator.cursor).toMatchObject({ x: Math.min(cursorX, cols - 1), y: cursorY });
    expect(emulator.isAlternate).toBe(type === "alternate");
    expect(emulator.isMidUpdate).toBe(stock.terminal.modes.synchronizedOutputMode);
  });
  await fc.assert(property, runs);
});

test("the scrollback holds the styled text that a stock terminal's does", async () => {
  const written = (cells) => cells.filter((cell) => !cell.startsWith("[ ]"));
  const property = fc.asyncProperty(
    outputOf(text, text, style, fc.constant("\r\n")),
    cutLengths,
    async (output, lengths) => {
      const { emulator } = emulatorOf(cols, rows);
      const stock = stockTerminal(cols, rows, 1000);
      for (const bytes of cut(output, lengths)) emulator.write(bytes);
      await stock.write(output);
      const [ours, theirs] = [emulator.text(), stock.terminal.buffer.active];
      expect(times(ours.rowCount, (y) => written(describeRow(ours.row(y))))).toEqual(
        times(theirs.length, (y) => written(describeStockRow(theirs.getLine(y)))),
      );
      expect(times(ours.rowCount, (y) => textOf(ours.row(y)).trimEnd())).toEqual(
        times(theirs.length, (y) => theirs.getLine(y).translateToString().trimEnd()),
      );
    },
  );
  await fc.assert(property, { ...runs, numRuns: 150 });
});

test("no changed row lies outside the dirty range, also between resizes", () => {
  const size = fc.record({ cols: fc.integer({ min: 2, max: 14 }), rows: fc.integer({ min: 1, max: 7 }) });
  const property = fc.property(fc.array(fc.tuple(size, anyOutput), { maxLength: 3 }), cutLengths, (stages, lengths) => {
    const { emulator } = emulatorOf(cols, rows);
    const look = () => times(emulator.size.rows, (y) => `${emulator.row(y).words} ${textOf(emulator.row(y))}`);
    for (const [newSize, output] of stages) {
      emulator.resize(newSize);
      for (const bytes of cut(output, lengths)) {
        const before = look();
        emulator.markClean();
        emulator.write(bytes);
        const isMissed = (row, y) => row !== before[y] && (y < emulator.firstDirty || y > emulator.lastDirty);
        expect(look().filter(isMissed)).toEqual([]);
      }
      expect(times(newSize.rows, (y) => emulator.row(y).width)).toEqual(times(newSize.rows, () => newSize.cols));
    }
  });
  fc.assert(property, { ...runs, numRuns: 150 });
});

test("a handler that throws costs only its own sequence", () => {
  const faults = [];
  const emulator = new Emulator({
    size: { cols, rows },
    scrollbackLines: 0,
    looks: new OuterLooks(),
    reply: () => {
      throw new Error("reply");
    },
    signal: () => {
      throw new Error("signal");
    },
    fault: (error) => faults.push(error.message),
  });
  emulator.write(Buffer.from("a\x1b[?ub\x1b]9;hi\x07c\x1b]9;hi\x1b\\d"));
  expect(emulator.screen().rows[0]).toBe("abcd");
  expect(faults).toEqual(["reply", "signal", "signal"]);
});

test("the alternate screen scrolls and erases after the pane has shrunk", () => {
  const { emulator, write, rows } = emulatorOf(10, 8);
  emulator.resize({ cols: 10, rows: 3 });
  write("\x1b[?1049h\x1b[3;10H\x1b[1J\r1\r\n2\r\n3\r\n4");
  expect(rows()).toEqual(["2", "3", "4"]);
});

test("moves in origin mode keep their row, and the report counts from the margin", () => {
  const { write, rows, ask } = emulatorOf(10, 6);
  write("\x1b[3;6r\x1b[?6ha\x1b[Cb\x1b[6Gc\x1b[Bd");
  expect(rows().slice(2, 4)).toEqual(["a b  c", "      d"]);
  expect(ask("\x1b[6n")).toBe("\x1b[2;8R");
});

test("bytes that are no UTF-8 show as replacement characters", () => {
  const { emulator, rows } = emulatorOf();
  emulator.write(Buffer.from("a\xffb\xe2\x80c\xed\xa0\x80d\xe0\x80\x9be", "latin1"));
  expect(rows()[0]).toBe("a�b�c�d�e");
});
