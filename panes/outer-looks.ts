import type { Size } from "./geometry.js";
import { rgbOfIndex } from "./palette.js";

/** What the operator's terminal said about its colours, font and keyboard, for programs that ask their pane. */
export class OuterLooks {
  cellPixels: Size = { cols: 8, rows: 16 };
  speaksKitty = false;
  /** By OSC selector: `10` the text, `11` the background, `12` the cursor, `4;N` a palette entry. */
  private readonly colours = new Map([
    ["10", "rgb:e5e5/e5e5/e5e5"],
    ["11", "rgb:0000/0000/0000"],
  ]);

  learnColour(selector: string, colour: string): void {
    if (/^rgba?:[0-9a-f/]{5,19}$/i.test(colour)) this.colours.set(selector, colour);
  }

  colour(selector: string): string {
    const known = this.colours.get(selector);
    if (known) return known;
    if (!selector.startsWith("4;")) return this.colour("10");
    const hex = rgbOfIndex(Number(selector.slice(2)) & 255).toString(16);
    return `rgb:${hex.padStart(6, "0").replace(/(..)(..)(..)/, "$1$1/$2$2/$3$3")}`;
  }

  get isDark(): boolean {
    const [red = 0, green = 0, blue = 0] = this.colour("11")
      .split(/[:/]/)
      .slice(1)
      .map((hex) => Number.parseInt(hex, 16) / 16 ** hex.length);
    return 0.3 * red + 0.59 * green + 0.11 * blue < 0.5;
  }

  get colourSchemeReport(): string {
    return `\x1b[?997;${this.isDark ? 1 : 2}n`;
  }
}
