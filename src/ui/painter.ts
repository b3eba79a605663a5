// Keeps the frame up to date and decides when terminals get it. It runs no timer while nothing changes.
import { type Cursor, Frame, hiddenCursor } from "../../panes/frame.js";
import { type Rect, sameSize } from "../../panes/geometry.js";
import type { InputModes } from "../../panes/input-modes.js";
import { contained } from "../shared/flow/contained.js";
import { terminalSizeMin } from "../shared/limits.js";
import { borderLine } from "./border.js";
import { dividerCells } from "./dividers.js";
import { dim, type Line, plain, rowOf, wrap } from "./spans.js";
import { statusLine } from "./status-line.js";
import type { Tile } from "./tile.js";
import type { Ui } from "./ui.js";

const frameMs = 16;
/** A pane that prints this often between two frames is flooding, and nobody can read it at any frame rate. */
const floodChangesMin = 24;
const floodFrameMs = 40;
const failed = [plain("Not drawn. See: agentmux logs")];

export class Painter {
  private frame = new Frame({ cols: 0, rows: 0 });
  /** The visible tiles and their places. */
  private places = new Map<Tile, Rect>();
  /** The focused tile, while it is drawn as it is: with no overlay above it, and not in copy mode. */
  private live: { readonly tile: Tile; readonly rect: Rect } | undefined;
  private isAllStale = true;
  private isChromeStale = true;
  private timer: NodeJS.Timeout | undefined;
  private nextFrameAt = 0;
  private changes = 0;
  private isEchoDue = false;

  constructor(private readonly ui: Ui) {}

  /** More than the panes' output waits to be drawn. */
  get isStale(): boolean {
    return this.isAllStale || this.isChromeStale;
  }

  get liveTile(): Tile | undefined {
    return this.live?.tile;
  }

  allChanged(): void {
    this.isAllStale = true;
    this.live = undefined;
    this.soon();
  }

  chromeChanged(): void {
    this.isChromeStale = true;
    this.soon();
  }

  /** The focused tile's next output is taken for the key's echo, and does not wait for a frame. */
  keySent(): void {
    this.isEchoDue = true;
  }

  tileChanged(tile: Tile): void {
    if (this.isEchoDue && tile === this.live?.tile) return this.paintEcho(this.live);
    if (!this.places.has(tile) || this.ui.viewers.length === 0) return;
    this.changes++;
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
    if (this.ui.viewers.length > 0 && !this.ui.workspace.isEmpty) this.paint();
  }

  private paintEcho({ tile, rect }: NonNullable<Painter["live"]>): void {
    this.isEchoDue = false;
    tile.paint(this.frame, rect, false);
    this.frame.cursor = placed(tile.cursor, rect);
    this.show(tile.seat?.pane.emulator.modes);
  }

  private paint(): void {
    const { ui } = this;
    const isWhole = this.isAllStale;
    if (isWhole) this.startOver();
    for (const [tile, rect] of this.places) {
      contained(
        () => (ui.copying.sessionOf(tile) ?? tile).paint(this.frame, rect, isWhole),
        () => this.drawLine(rect.x, rect.y, rect.cols, failed),
      );
    }
    const { focused } = ui.workspace;
    const rect = this.places.get(focused);
    if (!rect) {
      this.frame.cursor = hiddenCursor;
      return this.show(undefined);
    }
    if (this.isChromeStale) this.paintChrome();
    // One that cannot be drawn would go on taking the keys unseen.
    const overlayCursor = contained(
      () => ui.overlays.paint(this.frame),
      () => void ui.overlays.close(),
    );
    const copy = ui.copying.sessionOf(focused);
    this.frame.cursor = overlayCursor ?? placed((copy ?? focused).cursor, rect);
    this.live = overlayCursor || copy ? undefined : { tile: focused, rect };
    this.show(this.live && focused.seat?.pane.emulator.modes);
  }

  private show(modes: InputModes | undefined): void {
    for (const viewer of this.ui.viewers) {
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
    for (const { x, y, text } of dividerCells(window.placement)) this.drawLine(x, y, 1, [dim(text)]);
    const shown = this.ui.latestViewer?.size ?? size;
    if (shown.cols >= terminalSizeMin.cols && shown.rows >= terminalSizeMin.rows) return;
    this.places.clear();
    const lines = wrap([plain(`Too small: enlarge to ${terminalSizeMin.cols}x${terminalSizeMin.rows}.`)], shown.cols);
    for (let y = 0; y < size.rows; y++) this.drawLine(0, y, size.cols, lines[y] ?? []);
  }

  private paintChrome(): void {
    const { ui } = this;
    this.isChromeStale = false;
    for (const [tile, { x, y, cols }] of this.places) this.drawPart(x, y - 1, cols, () => borderLine(ui, tile, cols));
    const { cols, rows } = this.frame.size;
    this.drawPart(0, rows - 1, cols, () => statusLine(ui, cols));
    for (const viewer of ui.viewers) viewer.setTitle(ui.title);
  }

  private drawPart(x: number, y: number, width: number, line: () => Line): void {
    this.drawLine(
      x,
      y,
      width,
      contained(line, () => failed),
    );
  }

  private drawLine(x: number, y: number, width: number, line: Line): void {
    this.frame.draw(x, y, width, rowOf(line, width));
  }
}

function placed({ x, y, isVisible, shape, colour }: Cursor, rect: Rect): Cursor {
  return x < rect.cols && y < rect.rows ? { x: rect.x + x, y: rect.y + y, isVisible, shape, colour } : hiddenCursor;
}
