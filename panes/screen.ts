/** What a pane shows at one moment, as text. Rules that judge a program by its screen read this. */
export interface Screen {
  readonly cols: number;
  /** One string a row, without trailing spaces. */
  readonly rows: readonly string[];
  readonly cursor: { readonly x: number; readonly y: number; readonly isVisible: boolean };
  readonly title: string;
  readonly isAlternate: boolean;
  /** One entry a column. The right half of a wide character has no text. */
  cells(y: number): ScreenCell[];
}

export interface ScreenCell {
  readonly text: string;
  readonly isDim: boolean;
  readonly isItalic: boolean;
  readonly isInverse: boolean;
  /** `0xRRGGBB` where the program gave a 24-bit text colour. */
  readonly rgb: number | undefined;
}
