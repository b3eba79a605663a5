// Colours and simple styles, applied without allocating. They are most of the escape sequences in any output.
import { Bg, Colour, Fg } from "./cells.js";

/** The style words that the next character gets. */
export interface Pen {
  fg: number;
  bg: number;
}

const parameters = new Int32Array(16);

/**
 * Applies the SGR sequence whose ESC is at `start` and returns where it ends. If that is another sequence, an
 * unfinished one or one with a rarer style, it changes nothing and returns `start`.
 */
export function applyCommonSgr(codes: Uint32Array, start: number, end: number, pen: Pen): number {
  if (codes[start + 1] !== 0x5b) return start;
  let count = 0;
  let value = 0;
  for (let at = start + 2; at < end && count < parameters.length && value <= 255; at++) {
    const code = codes[at]!;
    if (code >= 0x30 && code <= 0x39) {
      value = value * 10 + code - 0x30;
      continue;
    }
    parameters[count++] = value;
    value = 0;
    if (code !== 0x3b) return code === 0x6d && applyParameters(count, pen) ? at + 1 : start;
  }
  return start;
}

function applyParameters(count: number, pen: Pen): boolean {
  let { fg, bg } = pen;
  for (let i = 0; i < count; i++) {
    const style = parameters[i]!;
    if (style === 0) fg = bg = 0;
    else if (style === 38 || style === 48) {
      const kind = parameters[i + 1];
      i += kind === 2 ? 4 : 2;
      if (i >= count || (kind !== 2 && kind !== 5)) return false;
      const high = kind === 2 ? Colour.Rgb | (parameters[i - 2]! << 16) | (parameters[i - 1]! << 8) : Colour.Indexed;
      if (style === 38) fg = coloured(fg, high | parameters[i]!);
      else bg = coloured(bg, high | parameters[i]!);
    } else if (style >= 30 && style <= 37) fg = coloured(fg, Colour.Basic | (style - 30));
    else if (style >= 40 && style <= 47) bg = coloured(bg, Colour.Basic | (style - 40));
    else if (style >= 90 && style <= 97) fg = coloured(fg, Colour.Basic | (style - 90 + 8));
    else if (style === 39) fg = coloured(fg, 0);
    else if (style === 49) bg = coloured(bg, 0);
    else if (style === 1) fg |= Fg.Bold;
    else if (style === 2) bg |= Bg.Dim;
    else if (style === 3) bg |= Bg.Italic;
    else if (style === 7) fg |= Fg.Inverse;
    else if (style === 22) {
      fg &= ~Fg.Bold;
      bg &= ~Bg.Dim;
    } else if (style === 23) bg &= ~Bg.Italic;
    else if (style === 27) fg &= ~Fg.Inverse;
    else return false;
  }
  pen.fg = fg;
  pen.bg = bg;
  return true;
}

function coloured(word: number, colour: number): number {
  return (word & ~Colour.Mask) | colour;
}
