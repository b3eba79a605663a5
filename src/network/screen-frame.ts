// A pane's screen as plain data, so that no escape sequence ever reaches a viewer.
import { Bg, type Cells, Colour, Fg, textAt, widthAt } from "../../panes/cells.js";
import type { Emulator } from "../../panes/emulator.js";
import type { ScreenFrame, Span } from "./wire.js";

function colourIn(word: number): number | string | undefined {
  const mode = word & Colour.Mode;
  if (mode === Colour.Rgb) return `#${(word & 0xffffff).toString(16).padStart(6, "0")}`;
  return mode === 0 ? undefined : word & 0xff;
}

interface Run {
  text: string;
  readonly fg: number;
  readonly bg: number;
  readonly isWide: boolean;
}

function spanOf({ text, fg, bg, isWide }: Run): Span {
  const flag = (bits: number | boolean): true | undefined => (bits ? true : undefined);
  return {
    text,
    fg: colourIn(fg),
    bg: colourIn(bg),
    bold: flag(fg & Fg.Bold),
    dim: flag(bg & Bg.Dim),
    italic: flag(bg & Bg.Italic),
    underline: flag(fg & Fg.Underline),
    inverse: flag(fg & Fg.Inverse),
    wide: flag(isWide),
  };
}

function spansOf(row: Cells): Span[] {
  const runs: Run[] = [];
  for (let x = 0; x < row.width; x++) {
    const [fg, bg] = [row.words[x * 3 + 1]!, row.words[x * 3 + 2]!];
    const text = fg & Fg.Hidden ? " " : textAt(row, x);
    const run = runs.at(-1);
    const isWide = widthAt(row, x) === 2;
    if (run?.fg === fg && run.bg === bg && !run.isWide && !isWide) run.text += text;
    else runs.push({ text, fg, bg, isWide });
    if (isWide) x++;
  }
  const last = runs.at(-1);
  if (last && !last.fg && !last.bg) last.text = last.text.trimEnd();
  return runs.filter(({ text }) => text).map(spanOf);
}

export function frameOf(emulator: Emulator): ScreenFrame {
  const { cols, rows } = emulator.size;
  const { x, y, isVisible } = emulator.cursor;
  const lines = Array.from({ length: rows }, (_, row) => spansOf(emulator.row(row)));
  return { cols, rows, cursor: isVisible ? { x, y } : null, lines };
}
