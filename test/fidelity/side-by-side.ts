// One program run twice, in a bare terminal and in a pane of the same size, and given the same input.
import { until } from "../support/until.js";

/** A pane has a border above it and the status line below. */
const paneTop = 1;
const chromeRows = 2;

function describeCell(cell) {
  const styles = [
    "isBold",
    "isDim",
    "isItalic",
    "isUnderline",
    "isBlink",
    "isInverse",
    "isInvisible",
    "isStrikethrough",
  ];
  const colours = [cell.getFgColorMode(), cell.getFgColor(), cell.getBgColorMode(), cell.getBgColor()];
  return [cell.getChars() || " ", cell.getWidth(), ...colours, ...styles.filter((style) => cell[style]())].join(" ");
}

/** Each cell with its colours and styles. */
export function cellsOfRow({ emulator }, y) {
  const buffer = emulator.buffer.active;
  const line = buffer.getLine(buffer.baseY + y);
  const cells = Array.from({ length: emulator.cols }, (_, x) => line.getCell(x));
  return cells.map((cell) => (cell.getWidth() === 0 ? "" : describeCell(cell)));
}

/** Some programs ask for the terminal's colours and derive their own from them. */
function withColours(terminal) {
  for (const [code, colour] of Object.entries({ 10: "2020/2020/3030", 11: "fafa/f0f0/e0e0" })) {
    terminal.emulator.parser.registerOscHandler(Number(code), (data) => {
      if (data === "?") terminal.type(`\x1b]${code};rgb:${colour}\x07`);
      return true;
    });
  }
  return terminal;
}

export class SideBySide {
  private constructor(
    readonly outside,
    readonly inside,
  ) {}

  /** `inside` is what follows `agentmux up --no-console`, where that is not just the same command. */
  static async open(world, command, { cols = 100, rows = 30, inside = ["--cmd", command] } = {}) {
    const bare = withColours(world.terminal(["/bin/sh", "-c", command], { cols, rows }));
    const up = ["agentmux", "up", "--no-console", ...inside];
    const pane = withColours(world.terminal(up, { cols, rows: rows + chromeRows }));
    await pane.shows(" detach");
    return new SideBySide(bare, pane);
  }

  type(bytes) {
    for (const terminal of [this.outside, this.inside]) terminal.type(bytes);
  }

  resize(cols, rows) {
    this.outside.resize(cols, rows);
    this.inside.resize(cols, rows + chromeRows);
  }

  shows(...wanted) {
    return Promise.all([this.outside.shows(...wanted), this.inside.shows(...wanted)]);
  }

  /** Waits until both show `wanted`, and every cell and the cursor agree. */
  async agree(...wanted) {
    await this.shows(...wanted);
    await until(
      () => !this.difference(),
      () => `both to agree, but ${this.difference()}\n${this.outside.text()}\n${this.inside.text()}`,
    );
  }

  private difference() {
    for (let y = 0; y < this.outside.emulator.rows; y++) {
      const [bare, pane] = [cellsOfRow(this.outside, y), cellsOfRow(this.inside, y + paneTop)];
      const x = bare.findIndex((cell, column) => cell !== pane[column]);
      if (x >= 0) return `the cell at ${x},${y} is "${bare[x]}" outside and "${pane[x]}" inside`;
    }
    const [bare, pane] = [this.outside, this.inside].map(({ emulator }) => emulator.buffer.active);
    const lastColumn = this.outside.emulator.cols - 1;
    const isSame = Math.min(bare.cursorX, lastColumn) === pane.cursorX && bare.cursorY + paneTop === pane.cursorY;
    return isSame
      ? ""
      : `the cursor is at ${bare.cursorX},${bare.cursorY} outside and ${pane.cursorX},${pane.cursorY - paneTop} inside`;
  }
}
