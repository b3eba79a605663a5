import { Bg, Colour, type Extra, Fg, noExtra } from "./cells.js";
import { nearestOf16, nearestOf256, rgbOfIndex } from "./palette.js";

/** What a terminal can show. */
export interface Abilities {
  colours: "16" | "256" | "rgb";
  /** Older terminals misread curly and coloured underlines as other styles. */
  hasUnderlineStyles: boolean;
  /** NO_COLOR: our own borders and console lose their colours, programs keep theirs. */
  isChromePlain: boolean;
}

const fgStyles = [Fg.Bold, 1, Fg.Blink, 5, Fg.Inverse, 7, Fg.Hidden, 8, Fg.Strike, 9];
const bgStyles = [Bg.Dim, 2, Bg.Italic, 3, Bg.Overline, 53];
const fgStyleMask = ~Colour.Mask;
const bgStyleMask = Bg.Dim | Bg.Italic | Bg.Overline;
const semicolon = 0x3b;

/** Collects the bytes for one terminal, and remembers its cursor and pen so as to send only what changes. */
export class AnsiWriter {
  bytes = Buffer.allocUnsafeSlow(16_384);
  length = 0;
  /** The terminal's cursor. `y` is -1 while we cannot be sure of it. */
  x = 0;
  y = -1;
  private fg = 0;
  private bg = 0;
  private extra = noExtra;

  constructor(readonly abilities: Abilities) {}

  /** Makes room for `count` more bytes. The methods that write do not check. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow((this.length + count) * 2);
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }

  ascii(text: string): void {
    for (let i = 0; i < text.length; i++) this.bytes[this.length++] = text.charCodeAt(i);
  }

  text(text: string): void {
    this.reserve(text.length * 3 + 256);
    this.length += this.bytes.write(text, this.length);
  }

  codePoint(code: number): void {
    const { bytes } = this;
    if (code < 0x80) {
      bytes[this.length++] = code;
      return;
    }
    const following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[this.length++] = (0xff80 >> following) | (code >> (6 * following));
    for (let shift = 6 * (following - 1); shift >= 0; shift -= 6)
      bytes[this.length++] = 0x80 | ((code >> shift) & 0x3f);
  }

  /** `CSI count final`. */
  csi(count: number, final: string): void {
    this.ascii("\x1b[");
    if (count !== 1) this.number(count);
    this.ascii(final);
  }

  moveTo(x: number, y: number): void {
    if (y !== this.y) {
      this.ascii("\x1b[");
      this.parameter(y + 1);
      this.number(x + 1);
      this.ascii("H");
    } else if (x > this.x) this.csi(x - this.x, "C");
    else if (x < this.x) this.csi(this.x - x, "D");
    this.x = x;
    this.y = y;
  }

  pen(cellFg: number, cellBg: number, extra: Extra): void {
    const isPlain = cellBg & Bg.Chrome && this.abilities.isChromePlain;
    const fg = isPlain ? cellFg & fgStyleMask : cellFg | 0;
    const bg = cellBg & (isPlain ? bgStyleMask : bgStyleMask | Colour.Mask);
    if (fg === this.fg && bg === this.bg && extra === this.extra) return;
    if (extra.link !== this.extra.link) this.text(`\x1b]8;${extra.link || ";"}\x1b\\`);
    const isUnderlineChanged =
      extra.underlineStyle !== this.extra.underlineStyle || extra.underlineColour !== this.extra.underlineColour;
    this.extra = extra;
    if (fg === this.fg && bg === this.bg && !isUnderlineChanged) return;

    this.ascii("\x1b[");
    if ((fg | bg) === 0 || isUnderlineChanged || (fg ^ this.fg) & fgStyleMask || (bg ^ this.bg) & bgStyleMask) {
      this.parameter(0);
      this.fg = this.bg = 0;
      this.styles(fg, fgStyles);
      this.styles(bg, bgStyles);
      if (fg & Fg.Underline) this.underline(extra);
    }
    if ((fg ^ this.fg) & Colour.Mask) this.colour(fg, 30);
    if ((bg ^ this.bg) & Colour.Mask) this.colour(bg, 40);
    this.bytes[this.length - 1] = 0x6d;
    this.fg = fg;
    this.bg = bg;
  }

  /** Clears the screen, from whatever state the terminal was in. */
  clearScreen(): void {
    this.pen(0, 0, noExtra);
    this.ascii("\x1b[0m\x1b[2J");
    this.y = -1;
  }

  private styles(word: number, table: readonly number[]): void {
    for (let i = 0; i < table.length; i += 2) if (word & table[i]!) this.parameter(table[i + 1]!);
  }

  private underline({ underlineStyle, underlineColour }: Extra): void {
    const { hasUnderlineStyles } = this.abilities;
    this.ascii(hasUnderlineStyles && underlineStyle > 1 ? `4:${underlineStyle};` : "4;");
    if (!hasUnderlineStyles || !underlineColour) return;
    const [red, green, blue] = [(underlineColour >> 16) & 255, (underlineColour >> 8) & 255, underlineColour & 255];
    this.ascii((underlineColour & Colour.Mode) === Colour.Rgb ? `58:2::${red}:${green}:${blue};` : `58:5:${blue};`);
  }

  private colour(word: number, base: 30 | 40): void {
    const mode = word & Colour.Mode;
    const { colours } = this.abilities;
    const value = word & (mode === Colour.Rgb ? 0xffffff : 0xff);
    if (mode === 0) this.parameter(base + 9);
    else if (mode === Colour.Basic || colours === "16") {
      const isBasic = mode !== Colour.Rgb && value < 16;
      const index = isBasic ? value : nearestOf16(mode === Colour.Rgb ? value : rgbOfIndex(value));
      this.parameter(base + (index & 7) + (index & 8 ? 60 : 0));
    } else if (mode === Colour.Indexed || colours === "256") {
      this.parameter(base + 8);
      this.parameter(5);
      this.parameter(mode === Colour.Rgb ? nearestOf256(value) : value);
    } else {
      this.parameter(base + 8);
      this.parameter(2);
      for (let shift = 16; shift >= 0; shift -= 8) this.parameter((value >> shift) & 255);
    }
  }

  private parameter(value: number): void {
    this.number(value);
    this.bytes[this.length++] = semicolon;
  }

  private number(value: number): void {
    if (value > 9) this.number((value / 10) | 0);
    this.bytes[this.length++] = 0x30 + (value % 10);
  }
}
