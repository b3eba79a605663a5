// The one cell format that the emulator, the scrollback, the chrome and the compositor share.
// A cell is three words: content, foreground and background. The bits are laid out as in xterm.js,
// so that its rows are copied without translation.

export enum Content {
  CodePoint = 0x1fffff,
  /** The cell holds several code points, which `clusterAt` gives. */
  Cluster = 0x200000,
  Text = 0x3fffff,
  WidthShift = 22,
  Empty = 0x400000,
  Space = 0x400020,
}

export enum Colour {
  Mask = 0x3ffffff,
  Basic = 0x1000000,
  Indexed = 0x2000000,
  Rgb = 0x3000000,
  Mode = Basic | Indexed,
}

/** Styles kept in the foreground word. */
export enum Fg {
  Inverse = 0x4000000,
  Bold = 0x8000000,
  Underline = 0x10000000,
  Blink = 0x20000000,
  Hidden = 0x40000000,
  Strike = 0x80000000,
}

/** Styles kept in the background word. */
export enum Bg {
  Italic = 0x4000000,
  Dim = 0x8000000,
  /** The cell has more, which `extraAt` gives. */
  Extra = 0x10000000,
  Overline = 0x40000000,
  /** Drawn by agentmux and not by a program, so NO_COLOR applies. */
  Chrome = 0x80000000,
}

export interface Extra {
  /** 1 single, 2 double, 3 curly, 4 dotted, 5 dashed. */
  readonly underlineStyle: number;
  readonly underlineColour: number;
  /** The payload of OSC 8, `params;uri`, or empty. */
  readonly link: string;
}

export const noExtra: Extra = { underlineStyle: 0, underlineColour: 0, link: "" };

export function sameExtra(a: Extra, b: Extra): boolean {
  return a.link === b.link && a.underlineStyle === b.underlineStyle && a.underlineColour === b.underlineColour;
}

export interface Cells {
  readonly width: number;
  readonly words: Uint32Array;
  /** This row goes on from the one above, which was too long for its line. */
  readonly continues: boolean;
  clusterAt(x: number): string;
  extraAt(x: number): Extra;
}

/** 0 for the right half of a wide character. */
export function widthAt(row: Cells, x: number): number {
  return row.words[x * 3]! >>> Content.WidthShift;
}

/** A space for an empty cell, nothing for the right half of a wide character. */
export function textAt(row: Cells, x: number): string {
  const content = row.words[x * 3]!;
  if (content & Content.Cluster) return row.clusterAt(x);
  if (content & Content.CodePoint) return String.fromCodePoint(content & Content.CodePoint);
  return content === 0 ? "" : " ";
}

export function textOf(row: Cells, from = 0, to = usedWidth(row)): string {
  let text = "";
  for (let x = from; x < to; x++) text += textAt(row, x);
  return text;
}

/** The columns up to the last one that a program wrote to. */
export function usedWidth(row: Cells): number {
  let end = row.width;
  while (end > 0 && !(row.words[(end - 1) * 3]! & Content.Text)) end--;
  return end > 0 && widthAt(row, end - 1) === 2 ? Math.min(end + 1, row.width) : end;
}

export class Row implements Cells {
  readonly words: Uint32Array;
  continues = false;
  private readonly clusters: Record<number, string> = {};
  private readonly extras: Record<number, Extra> = {};

  constructor(readonly width: number) {
    this.words = new Uint32Array(width * 3);
    this.clear(0, width);
  }

  clusterAt(x: number): string {
    return this.clusters[x] ?? "";
  }

  extraAt(x: number): Extra {
    return this.extras[x] ?? noExtra;
  }

  set(x: number, content: number, fg: number, bg: number): void {
    this.words[x * 3] = content;
    this.words[x * 3 + 1] = fg;
    this.words[x * 3 + 2] = bg;
  }

  setCluster(x: number, text: string): void {
    this.clusters[x] = text;
  }

  setExtra(x: number, extra: Extra): void {
    this.extras[x] = extra;
  }

  /** Writes one grapheme, and the right half too if it is wide. */
  put(x: number, grapheme: string, width: number, fg: number, bg: number): void {
    const codePoint = grapheme.codePointAt(0) ?? 0;
    const isCluster = grapheme.length > (codePoint > 0xffff ? 2 : 1);
    if (isCluster) this.clusters[x] = grapheme;
    this.set(x, (isCluster ? Content.Cluster : codePoint) | (width << Content.WidthShift), fg, bg);
    if (width === 2) this.set(x + 1, 0, fg, bg);
  }

  clear(from: number, to: number): void {
    for (let x = from; x < to; x++) this.set(x, Content.Empty, 0, 0);
  }

  /** Fills `width` cells from `x` on. What the source lacks is left empty. */
  copy(x: number, width: number, source: Cells, sourceX = 0): void {
    const count = Math.max(0, Math.min(width, source.width - sourceX));
    const from = source.words;
    const to = this.words;
    for (let cell = 0, i = sourceX * 3, o = x * 3; cell < count; cell++, i += 3, o += 3) {
      const content = from[i]!;
      const bg = from[i + 2]!;
      to[o] = content;
      to[o + 1] = from[i + 1]!;
      to[o + 2] = bg;
      if (content & Content.Cluster) this.clusters[x + cell] = source.clusterAt(sourceX + cell);
      if (bg & Bg.Extra) this.extras[x + cell] = source.extraAt(sourceX + cell);
    }
    if (count < width) this.clear(x + count, x + width);
  }

  /** Whether `copy` would change nothing. Cells with a cluster or an extra count as different. */
  holds(x: number, width: number, source: Cells): boolean {
    if (source.width < width) return false;
    const from = source.words;
    const to = this.words;
    for (let i = 0, o = x * 3, end = width * 3; i < end; i += 3, o += 3) {
      const content = from[i]!;
      const bg = from[i + 2]!;
      if (content !== to[o] || from[i + 1] !== to[o + 1] || bg !== to[o + 2]) return false;
      if (content & Content.Cluster || bg & Bg.Extra) return false;
    }
    return true;
  }

  invert(from: number, to: number): void {
    for (let x = from; x < to; x++) this.words[x * 3 + 1]! ^= Fg.Inverse;
  }
}

/** A part of a line as a row. Gaps become spaces if the line goes on, or they would be taken for the row's margin. */
export function partOfLine(line: Cells, from: number, to: number | undefined, width: number): Row {
  const row = new Row(width);
  row.copy(0, to === undefined ? width : to - from, line, from);
  row.continues = from > 0 || line.continues;
  for (let x = (to ?? from) - from - 1; x >= 0 && row.words[x * 3] === Content.Empty; x--) {
    row.words[x * 3] = Content.Space;
  }
  return row;
}

/** The cell at which each row starts when a line is wrapped to `width`, never through a wide character. */
export function wrapStarts(line: Cells, width: number): number[] {
  const used = usedWidth(line);
  const starts = [0];
  for (let next = width; next < used; next += width) {
    if (width > 1 && widthAt(line, next - 1) === 2) next--;
    starts.push(next);
  }
  return starts;
}
