// Rows as bytes. A row of cells costs 12 bytes a column, used or not; packed, text costs about one a character.
//
// A row is a header (3 bytes of length, 1 of flags, 2 of used columns) and then one entry per cell or change of
// style. Printable ASCII stands for itself; everything else opens with a `Code`.
import { Bg, type Cells, Content, type Extra, noExtra, Row, sameExtra } from "./cells.js";
import { sizeMax } from "./geometry.js";

enum Code {
  Empty = 0,
  Plain = 1,
  Fg = 2,
  Bg = 3,
  Extra = 4,
  Character = 5,
  Cluster = 6,
}

enum Flag {
  Continues = 1,
  HasWide = 2,
  /** Written up to the margin, or to where a wide character did not fit. Only such a row can be continued. */
  Full = 4,
}

const headerBytes = 6;
/** Links beyond this in one row are kept as their text alone. */
const linkBytesPerRowMax = 8192;
/** A cluster at its cap in UTF-8, every style changed, and an extra. */
const cellBytesMax = 160;
const scratch = Buffer.allocUnsafeSlow(headerBytes + sizeMax.cols * cellBytesMax + linkBytesPerRowMax * 4);

function putWord(at: number, code: Code, word: number): number {
  scratch[at] = code;
  scratch[at + 1] = word;
  scratch[at + 2] = word >>> 8;
  scratch[at + 3] = word >>> 16;
  scratch[at + 4] = word >>> 24;
  return at + 5;
}

function putText(at: number, text: string): number {
  const length = scratch.write(text, at + 2);
  return scratch.writeUInt16LE(length, at) + length;
}

function isAscii(content: number): boolean {
  return content >= Content.Space && content < Content.Empty + 0x7f;
}

/** Most cells are ASCII in the style of the one before. Returns how many there were. */
function putAsciiRun(at: number, words: Uint32Array, start: number, end: number): number {
  const bytes = scratch;
  const fg = words[start + 1];
  const bg = words[start + 2];
  let count = 0;
  for (let i = start; i < end; i += 3) {
    const content = words[i]!;
    if (!isAscii(content) || words[i + 1] !== fg || words[i + 2] !== bg) break;
    bytes[at + count++] = content;
  }
  return count;
}

/** Packs a row and returns its length. The bytes are in `packed` until the next call. */
export function packRow(row: Cells): number {
  const { words } = row;
  let end = row.width * 3;
  while (end > 0 && words[end - 3] === Content.Empty && words[end - 1] === 0) end -= 3;
  let at = headerBytes;
  let flags = row.continues ? Flag.Continues : 0;
  let fg = 0;
  let bg = 0;
  let extra = noExtra;
  let linkBytes = 0;
  let used = 0;
  for (let i = 0; i < end; i += 3) {
    const content = words[i]!;
    const cellFg = words[i + 1]!;
    const cellBg = words[i + 2]!;
    if (cellFg !== fg || cellBg !== bg) {
      if (cellFg === 0 && cellBg === 0) scratch[at++] = Code.Plain;
      else {
        if (cellFg !== fg) at = putWord(at, Code.Fg, cellFg);
        if (cellBg !== bg) at = putWord(at, Code.Bg, cellBg);
      }
      fg = cellFg;
      bg = cellBg;
    }
    if (cellBg & Bg.Extra && !sameExtra(extra, row.extraAt(i / 3))) {
      extra = row.extraAt(i / 3);
      linkBytes += extra.link.length;
      at = putWord(at, Code.Extra, extra.underlineColour | (extra.underlineStyle << 26));
      at = putText(at, linkBytes > linkBytesPerRowMax ? "" : extra.link);
    }
    if (isAscii(content)) {
      const count = putAsciiRun(at, words, i, bg & Bg.Extra ? i + 3 : end);
      at += count;
      i += (count - 1) * 3;
    } else if (content === Content.Empty) {
      scratch[at++] = Code.Empty;
      continue;
    } else {
      if (content >>> Content.WidthShift === 2) flags |= Flag.HasWide;
      scratch[at] = content & Content.Cluster ? Code.Cluster : Code.Character;
      at = scratch.writeUIntLE(content, at + 1, 3);
      if (content & Content.Cluster) at = putText(at, row.clusterAt(i / 3));
    }
    used = i + 3;
  }
  used /= 3;
  scratch[0] = at;
  scratch[1] = at >>> 8;
  scratch[2] = at >>> 16;
  scratch[3] = used >= row.width - 1 ? flags | Flag.Full : flags;
  scratch[4] = used;
  scratch[5] = used >>> 8;
  return at;
}

export const packed: Buffer = scratch;

/** The header of the row that starts at `at`. */
export const header = {
  next: (bytes: Buffer, at: number): number => at + bytes.readUIntLE(at, 3),
  continues: (bytes: Buffer, at: number): boolean => (bytes[at + 3]! & Flag.Continues) !== 0,
  isFull: (bytes: Buffer, at: number): boolean => (bytes[at + 3]! & Flag.Full) !== 0,
  hasWide: (bytes: Buffer, at: number): boolean => (bytes[at + 3]! & Flag.HasWide) !== 0,
  used: (bytes: Buffer, at: number): number => bytes.readUInt16LE(at + 4),
};

/** Joins the packed rows between two offsets into one line. A coloured margin is kept up to `widthMin`. */
export function unpackLine(bytes: Buffer, from: number, to: number, widthMin: number): Row {
  let used = 0;
  for (let at = from; at < to; at = header.next(bytes, at)) used += header.used(bytes, at);
  const line = new Row(Math.max(used, widthMin));
  line.continues = header.continues(bytes, from);
  for (let at = from, x = 0; at < to; x += header.used(bytes, at), at = header.next(bytes, at)) {
    unpackRow(bytes, at, line, x);
  }
  return line;
}

function unpackRow(bytes: Buffer, start: number, line: Row, firstX: number): void {
  const end = header.next(bytes, start);
  let at = start + headerBytes;
  const number = (length: number): number => {
    at += length;
    return bytes.readUIntLE(at - length, length);
  };
  const text = (): string => {
    const length = number(2);
    at += length;
    return bytes.toString("utf8", at - length, at);
  };
  let fg = 0;
  let bg = 0;
  let extra: Extra = noExtra;
  for (let x = firstX; at < end && x < line.width; ) {
    const code = bytes[at++]!;
    if (code === Code.Plain) fg = bg = 0;
    else if (code === Code.Fg) fg = number(4);
    else if (code === Code.Bg) bg = number(4);
    else if (code === Code.Extra) {
      const word = number(4);
      extra = { underlineStyle: word >>> 26, underlineColour: word & 0x3ffffff, link: text() };
    } else {
      line.set(x, code === Code.Character || code === Code.Cluster ? number(3) : Content.Empty | code, fg, bg);
      if (code === Code.Cluster) line.setCluster(x, text());
      if (bg & Bg.Extra) line.setExtra(x, extra);
      x++;
    }
  }
}

/** The text of the packed rows between two offsets, at a fraction of the cost of their cells. */
export function unpackText(bytes: Buffer, from: number, to: number): string {
  let text = "";
  for (let row = from; row < to; row = header.next(bytes, row)) {
    for (let at = row + headerBytes, end = header.next(bytes, row); at < end; ) {
      const start = at;
      const code = bytes[at++]!;
      if (code > Code.Cluster) {
        while (at < end && bytes[at]! > Code.Cluster) at++;
        text += bytes.toString("latin1", start, at);
      } else if (code === Code.Empty) text += " ";
      else if (code === Code.Fg || code === Code.Bg) at += 4;
      else if (code === Code.Extra) at += 6 + bytes.readUInt16LE(at + 4);
      else if (code === Code.Cluster) {
        at += 5 + bytes.readUInt16LE(at + 3);
        text += bytes.toString("utf8", start + 6, at);
      } else if (code === Code.Character) {
        const point = bytes.readUIntLE(at, 3) & Content.CodePoint;
        if (point > 0) text += String.fromCodePoint(point);
        at += 3;
      }
    }
  }
  return text;
}
