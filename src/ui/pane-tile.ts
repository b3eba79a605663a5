import { encodeKey } from "../../keymaps/encode-key.js";
import { encodePaste } from "../../keymaps/encode-paste.js";
import { keyNamed } from "../../keymaps/key-names.js";
import { Row } from "../../panes/cells.js";
import type { Emulator } from "../../panes/emulator.js";
import type { Cursor, Frame } from "../../panes/frame.js";
import type { Rect, Size } from "../../panes/geometry.js";
import type { PaneText } from "../../panes/pane-text.js";
import type { Seat } from "../agents/seat.js";
import type { Tile, Typing } from "./tile.js";

/** A synchronized update that is still open after this long is shown as it is. */
const updateMsMax = 200;
const emptyRow = new Row(0);

interface PaneTileOwner {
  changed(tile: Tile): void;
  notice(text: string): void;
  run(line: string): void;
}

export class PaneTile implements Tile {
  cursor: Cursor;
  private readonly emulator: Emulator;
  private unsent = "";
  private updateTimer: NodeJS.Timeout | undefined;
  private isUpdateOverdue = false;

  constructor(
    readonly seat: Seat,
    private readonly owner: PaneTileOwner,
  ) {
    this.emulator = seat.pane.emulator;
    this.cursor = this.emulator.cursor;
    seat.pane.on("output", () => this.onOutput()).on("resized", () => owner.changed(this));
  }

  get name(): string {
    return this.seat.name;
  }

  resize(size: Size): void {
    this.seat.pane.resize(size);
  }

  paint(frame: Frame, rect: Rect, isWhole: boolean): void {
    const { emulator } = this;
    if (!isWhole && emulator.isMidUpdate && !this.isUpdateOverdue) return;
    const { rows } = emulator.size;
    const last =
      isWhole || emulator.lastDirty === rows - 1 ? rect.rows - 1 : Math.min(emulator.lastDirty, rect.rows - 1);
    for (let y = isWhole ? 0 : emulator.firstDirty; y <= last; y++) {
      frame.draw(rect.x, rect.y + y, rect.cols, y < rows ? emulator.row(y) : emptyRow, emulator.isReverseVideo);
    }
    emulator.markClean();
    this.cursor = emulator.cursor;
  }

  input(typing: Typing): void {
    if (this.seat.pane.exitCode !== undefined) return this.inputAfterExit(typing);
    const { modes } = this.emulator;
    // Keys that came in one read leave in one write: programs tell a paste from typing by that.
    if (!this.unsent) queueMicrotask(() => this.flush());
    this.unsent += typing.type === "paste" ? encodePaste(typing.text, modes) : encodeKey(typing, modes);
  }

  flush(): void {
    const { unsent } = this;
    this.unsent = "";
    if (unsent && !this.seat.type(unsent))
      this.owner.notice(`${this.name} is not reading its input, so that was not sent.`);
  }

  focusChanged(isFocused: boolean): void {
    this.flush();
    if (!isFocused && this.seat.agent?.provider.needsFocus) return;
    if (this.emulator.modes.focusReports) this.seat.pane.write(isFocused ? "\x1b[I" : "\x1b[O");
  }

  wheel(rows: number): boolean {
    const { isAlternate, modes } = this.emulator;
    if (!isAlternate || !modes.alternateScroll || this.seat.pane.exitCode !== undefined) return false;
    this.seat.type(encodeKey(keyNamed(rows < 0 ? "Up" : "Down"), modes).repeat(Math.abs(rows)));
    return true;
  }

  screenLines(): readonly string[] {
    return this.emulator.screen().rows;
  }

  text(): PaneText {
    return this.emulator.text();
  }

  private inputAfterExit(typing: Typing): void {
    if (typing.type !== "key" || typing.action !== "press") return;
    if (typing.name === "Enter") this.owner.run(`respawn ${this.name}`);
    if (typing.name === "Ctrl-d") this.owner.run(`close ${this.name}`);
  }

  private onOutput(): void {
    if (!this.emulator.isMidUpdate) {
      clearTimeout(this.updateTimer);
      this.updateTimer = undefined;
      this.isUpdateOverdue = false;
    } else if (!this.isUpdateOverdue) {
      this.updateTimer ??= setTimeout(() => {
        this.isUpdateOverdue = true;
        this.owner.changed(this);
      }, updateMsMax);
      return;
    }
    this.owner.changed(this);
  }
}
