// Keeps the frame up to date and decides when terminals get it. It runs no timer while nothing changes.
import { Frame, hiddenCursor } from "../../panes/frame.js";
import { type Rect, sameSize } from "../../panes/geometry.js";
import { terminalSizeMin } from "../shared/limits.js";
import { borderLine } from "./border.js";
import { dim, type Line, plain, rowOf, wrap } from "./spans.js";
import { statusLine } from "./status-line.js";
import type { Tile } from "./tile.js";
import type { Ui } from "./ui.js";

const frameMs = 16;
/** A pane that prints this often between two frames is flooding, and nobody can read it at any frame rate. */
const floodChangesMin = 24;
const floodFrameMs = 40;
/** Output that follows a key this closely is its echo, and does not wait for the next frame. */
const echoMsMax = 100;
const divider = rowOf([dim("│")], 1);

export class Painter {
  private frame = new Frame({ cols: 0, rows: 0 });
  /** The visible tiles and their places. */
  private places = new Map<Tile, Rect>();
  private isAllStale = true;
  private isChromeStale = true;
  private timer: NodeJS.Timeout | undefined;
  private nextFrameAt = 0;
  private changes = 0;
  private echoUntil = 0;

  constructor(private readonly ui: Ui) {}

  /** More than the panes' output waits to be drawn. */
  get isStale(): boolean {
    return this.isAllStale || this.isChromeStale;
  }

  allChanged(): void {
    this.isAllStale = true;
    this.soon();
  }

  chromeChanged(): void {
    this.isChromeStale = true;
    this.soon();
  }

  keySent(): void {
    this.echoUntil = performance.now() + echoMsMax;
  }

  tileChanged(tile: Tile): void {
    if (!this.places.has(tile) || this.ui.viewers.length === 0) return;
    this.changes++;
    if (this.echoUntil > 0 && tile === this.ui.workspace.focused && !this.isAllStale) {
      const isEcho = performance.now() < this.echoUntil;
      this.echoUntil = 0;
      if (isEcho) return this.paint(tile);
    }
    if (this.timer) return;
    if (performance.now() >= this.nextFrameAt) this.paintFrame();
    else this.soon();
  }

  /** For what the operator did: its effect shows at once. */
  paintNow(): void {
    if (this.timer) this.paintFrame();
  }

  /** For a terminal that was behind and has caught up. */
  showAgain(): void {
    if (!this.isAllStale) for (const viewer of this.ui.viewers) viewer.show(this.frame);
  }

  soon(): void {
    if (this.ui.viewers.length === 0) return;
    this.timer ??= setTimeout(() => this.paintFrame(), Math.max(0, this.nextFrameAt - performance.now()));
  }

  private paintFrame(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.nextFrameAt = performance.now() + (this.changes >= floodChangesMin ? floodFrameMs : frameMs);
    this.changes = 0;
    if (this.ui.viewers.length > 0 && !this.ui.workspace.isEmpty) this.paint(undefined);
  }

  private paint(only: Tile | undefined): void {
    const { ui } = this;
    const isWhole = this.isAllStale;
    if (isWhole) this.startOver();
    if (only) this.paintTile(only, false);
    else for (const tile of this.places.keys()) this.paintTile(tile, isWhole);
    if (this.isChromeStale && this.places.size > 0) this.paintChrome();
    const { focused } = ui.workspace;
    const overlayCursor = this.places.size > 0 ? ui.overlays.paint(this.frame) : hiddenCursor;
    this.frame.cursor = overlayCursor ?? this.cursorIn(focused);
    const modes = overlayCursor || ui.copying.sessionOf(focused) ? undefined : focused.seat?.pane.emulator.modes;
    for (const viewer of ui.viewers) {
      viewer.followModes(modes);
      viewer.show(this.frame);
    }
  }

  private startOver(): void {
    const { size, window } = this.ui.workspace;
    this.isAllStale = false;
    this.isChromeStale = true;
    if (!sameSize(size, this.frame.size)) this.frame = new Frame(size);
    this.places = new Map([...window.placement.tiles.keys()].map((tile) => [tile, window.contentOf(tile)!]));
    for (const { x, y, rows } of window.placement.dividers) {
      for (let row = y; row < y + rows; row++) this.frame.draw(x, row, 1, divider);
    }
    const shown = this.ui.latestViewer?.size ?? size;
    if (shown.cols >= terminalSizeMin.cols && shown.rows >= terminalSizeMin.rows) return;
    this.places.clear();
    const lines = wrap([plain(`Too small: enlarge to ${terminalSizeMin.cols}x${terminalSizeMin.rows}.`)], shown.cols);
    for (let y = 0; y < size.rows; y++) this.drawLine(0, y, size.cols, lines[y] ?? []);
  }

  private paintTile(tile: Tile, isWhole: boolean): void {
    (this.ui.copying.sessionOf(tile) ?? tile).paint(this.frame, this.places.get(tile)!, isWhole);
  }

  private paintChrome(): void {
    const { ui } = this;
    this.isChromeStale = false;
    for (const [tile, { x, y, cols }] of this.places) this.drawLine(x, y - 1, cols, borderLine(ui, tile, cols));
    const { cols, rows } = this.frame.size;
    this.drawLine(0, rows - 1, cols, statusLine(ui, cols));
    for (const viewer of ui.viewers) viewer.setTitle(ui.title);
  }

  private cursorIn(tile: Tile): Frame["cursor"] {
    const rect = this.places.get(tile)!;
    const { cursor } = this.ui.copying.sessionOf(tile) ?? tile;
    if (cursor.x >= rect.cols || cursor.y >= rect.rows) return hiddenCursor;
    return {
      x: rect.x + cursor.x,
      y: rect.y + cursor.y,
      isVisible: cursor.isVisible,
      shape: cursor.shape,
      colour: cursor.colour,
    };
  }

  private drawLine(x: number, y: number, width: number, line: Line): void {
    this.frame.draw(x, y, width, rowOf(line, width));
  }
}
