// The mouse: focus, dragging borders, selecting text, the wheel, and passing it on to programs that want it.
import { encodeMouse } from "../../keymaps/encode-mouse.js";
import { Modifier } from "../../keymaps/key.js";
import type { Mouse } from "../../keymaps/mouse.js";
import { clamp, contains, type Point, type Rect } from "../../panes/geometry.js";
import { widthOf } from "../../panes/graphemes.js";
import { windowTabs } from "./status-line.js";
import type { Tile } from "./tile.js";
import type { Ui } from "./ui.js";
import type { Viewer } from "./viewer.js";

const wheelRows = 3;
const doubleClickMs = 400;

/** Gets every report from one press to the next, wherever the pointer goes. Of two buttons, each has its release. */
type Gesture = (mouse: Mouse) => void;

export class Pointer {
  private gesture: Gesture | undefined;
  private lastClick = { x: -1, y: -1, at: 0, count: 0 };

  constructor(private readonly ui: Ui) {}

  handle(viewer: Viewer, mouse: Mouse): void {
    const { ui, gesture } = this;
    if (mouse.action !== "move") ui.touchedBy(viewer);
    if (mouse.action === "press") ui.tell(undefined);
    if (mouse.action === "press") this.gesture = undefined;
    if (mouse.action === "drag" || mouse.action === "release") return gesture?.(mouse);
    const rows = mouse.button === "up" ? -wheelRows : mouse.button === "down" ? wheelRows : 0;
    if (ui.overlays.current) return ui.overlays.wheel(rows);
    const { window } = ui.workspace;
    const tile = [...window.placement.tiles].find(([, rect]) => contains(rect, mouse))?.[0];
    const content = tile && window.contentOf(tile)!;
    const isInside = tile && content && contains(content, mouse);
    if (mouse.action === "press") {
      if (tile) ui.workspace.focus(tile);
      this.gesture = isInside ? this.pressInside(tile, content, mouse) : this.pressOnChrome(mouse);
    } else if (isInside && this.isWantedBy(tile, mouse)) this.forward(tile, content, mouse);
    else if (isInside && rows !== 0) this.scroll(tile, rows);
  }

  /** Alt keeps the mouse for us, to select text in a program that would take it. */
  private isWantedBy(tile: Tile, mouse: Mouse): boolean {
    const tracking = tile.seat?.pane.emulator.modes.mouseTracking ?? "none";
    return (
      tracking !== "none" && !this.ui.copying.sessionOf(tile) && !(mouse.modifiers & (Modifier.Alt | Modifier.Shift))
    );
  }

  private forward({ seat }: Tile, content: Rect, mouse: Mouse): void {
    const x = clamp(mouse.x - content.x, 0, content.cols - 1);
    const y = clamp(mouse.y - content.y, 0, content.rows - 1);
    const bytes = encodeMouse({ ...mouse, x, y }, seat!.pane.emulator.modes, this.ui.team.looks.cellPixels);
    // A click can move a prompt's cursor, so it counts as typing. Mere movement must not hold up a wake.
    if (bytes && mouse.action === "move") seat!.pane.write(bytes);
    else if (bytes) seat!.type(bytes);
  }

  private scroll(tile: Tile, rows: number): void {
    const { copying } = this.ui;
    if (!copying.sessionOf(tile) && (tile.wheel(rows) || rows > 0)) return;
    const session = copying.enter(tile);
    session.mode.scroll(rows);
    if (session.mode.isAtBottom && !session.mode.hasSelection) copying.leave(tile);
  }

  private pressOnChrome(mouse: Mouse): Gesture | undefined {
    const { workspace } = this.ui;
    const { window } = workspace;
    if (mouse.y === workspace.size.rows - 1) {
      let end = 0;
      for (const tab of windowTabs(this.ui, workspace.size.cols)) {
        const start = end;
        end += widthOf(tab.span.text);
        if (tab.window && mouse.x >= start && mouse.x < end) workspace.select(tab.window);
      }
      return undefined;
    }
    const edge = window.edgeAt(mouse);
    const { length } = window.tiles;
    return (moved) => {
      const isSameLayout = workspace.window === window && window.tiles.length === length;
      if (edge && moved.action === "drag" && isSameLayout) workspace.change(window, () => window.dragEdge(edge, moved));
    };
  }

  private pressInside(tile: Tile, content: Rect, press: Mouse): Gesture | undefined {
    const { copying } = this.ui;
    if (this.isWantedBy(tile, press)) {
      this.forward(tile, content, press);
      return (mouse) => this.forward(tile, content, mouse);
    }
    if (press.button === "middle" && copying.copied) tile.input({ type: "paste", text: copying.copied });
    if (press.button !== "left") return undefined;
    const within = ({ x, y }: Point): Point => ({ x: clamp(x - content.x, 0, content.cols - 1), y: y - content.y });
    const clicks = this.countClick(press);
    const wasCopying = copying.sessionOf(tile) !== undefined;
    let isSelecting = false;
    const begin = (): void => {
      copying.enter(tile).mode.pointerDown(within(press), clicks);
      isSelecting = true;
    };
    if (clicks > 1 || wasCopying) begin();
    return (mouse) => {
      if (!this.ui.workspace.tiles.includes(tile)) return;
      if (mouse.action === "drag") {
        if (!isSelecting) begin();
        copying.enter(tile).mode.pointerDrag(within(mouse));
      } else if (isSelecting) {
        copying.copySelection(copying.enter(tile));
        if (!wasCopying) copying.leave(tile);
      }
    };
  }

  private countClick({ x, y }: Point): 1 | 2 | 3 {
    const at = this.ui.keyboard.readAt;
    const last = this.lastClick;
    const isAgain = last.x === x && last.y === y && at - last.at < doubleClickMs;
    this.lastClick = { x, y, at, count: isAgain ? (last.count % 3) + 1 : 1 };
    return this.lastClick.count as 1 | 2 | 3;
  }
}
