// Our emulator beside a stock xterm, and one way to describe the cells of either.
import xterm from "@xterm/headless";
import { Bg, Colour, Fg, noExtra, textAt, widthAt } from "../../panes/cells.js";
import { Emulator } from "../../panes/emulator.js";
import { useGraphemeWidths } from "../../panes/graphemes.js";
import { OuterLooks } from "../../panes/outer-looks.js";

export function emulatorOf(cols = 20, rows = 5, scrollbackLines = 10_000) {
  const replies = [];
  const signals = [];
  const looks = new OuterLooks();
  const emulator = new Emulator({
    size: { cols, rows },
    scrollbackLines,
    looks,
    reply: (text) => replies.push(text),
    signal: (signal) => signals.push(signal),
    fault: (error) => {
      throw error;
    },
  });
  const write = (text) => emulator.write(Buffer.from(text));
  const ask = (query) => {
    write(query);
    return replies.splice(0).join("");
  };
  return { emulator, write, ask, signals, looks, rows: () => emulator.screen().rows };
}

export function stockTerminal(cols, rows, scrollback = 0) {
  const terminal = new xterm.Terminal({ cols, rows, scrollback, allowProposedApi: true, logLevel: "off" });
  useGraphemeWidths(terminal);
  const write = (data) =>
    new Promise((resolve) => {
      // After input, xterm parses the next write without waiting for a timer.
      terminal.input("", true);
      terminal.write(data, resolve);
    });
  const line = (y) => terminal.buffer.active.getLine(terminal.buffer.active.baseY + y);
  return { terminal, write, line };
}

const styles = [
  ["isBold", 1, Fg.Bold],
  ["isInverse", 1, Fg.Inverse],
  ["isBlink", 1, Fg.Blink],
  ["isInvisible", 1, Fg.Hidden],
  ["isStrikethrough", 1, Fg.Strike],
  ["isDim", 2, Bg.Dim],
  ["isItalic", 2, Bg.Italic],
  ["isOverline", 2, Bg.Overline],
];

function colourOf(word) {
  const mode = word & Colour.Mode;
  return `${mode >> 24}:${mode === 0 ? -1 : word & (mode === Colour.Rgb ? 0xffffff : 0xff)}`;
}

/** xterm reports a link or a kind of underline as an underline, so they count as one style here. */
export function describeCell(row, x) {
  const { link, underlineStyle } = row.words[x * 3 + 2] & Bg.Extra ? row.extraAt(x) : noExtra;
  const names = styles.filter(([, word, bit]) => row.words[x * 3 + word] & bit).map(([name]) => name);
  if (link || underlineStyle || row.words[x * 3 + 1] & Fg.Underline) names.push("isUnderline");
  const colours = `${colourOf(row.words[x * 3 + 1])} ${colourOf(row.words[x * 3 + 2])}`;
  return `[${textAt(row, x)}] ${widthAt(row, x)} ${colours} ${names}`;
}

export function describeStockCell(cell) {
  const names = [...styles.map(([name]) => name), "isUnderline"].filter((name) => cell[name]());
  const colours = `${cell.getFgColorMode() >> 24}:${cell.getFgColor()} ${cell.getBgColorMode() >> 24}:${cell.getBgColor()}`;
  return `[${cell.getChars() || (cell.getWidth() ? " " : "")}] ${cell.getWidth()} ${colours} ${names}`;
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const describeRow = (row) => times(row.width, (x) => describeCell(row, x));
export const describeStockRow = (line) => times(line.length, (x) => describeStockCell(line.getCell(x)));
