import type { Key } from "../../keymaps/key.js";
import type { Flow } from "../../panes/copy-selection.js";
import type { Cursor, Frame } from "../../panes/frame.js";
import type { Rect, Size } from "../../panes/geometry.js";
import type { PaneText } from "../../panes/pane-text.js";
import type { Seat } from "../agents/seat.js";

export type Typing = Key | { readonly type: "paste"; readonly text: string };

/** Something with a place in a window: a pane, or the console. */
export interface Tile {
  readonly name: string;
  /** Absent for the console. */
  readonly seat?: Seat;
  /** Relative to the tile. */
  readonly cursor: Cursor;
  resize(size: Size): void;
  /** Draws what changed since the last call, or everything. */
  paint(frame: Frame, rect: Rect, isWhole: boolean): void;
  input(typing: Typing): void;
  focusChanged(isFocused: boolean): void;
  /** Returns false if the wheel should scroll the tile's text in copy mode. */
  wheel(rows: number): boolean;
  screenLines(): readonly string[];
  /** Everything that can be scrolled to, ending with the screen. */
  text(): PaneText;
  /** For a tile that wraps and frames its own text: one for each line of `text`. */
  flows?(): readonly Flow[];
}
