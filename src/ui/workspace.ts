// The room's windows. Every attached terminal sees the same ones, with the same focus.
import { EventEmitter } from "node:events";
import type { Direction, Rect, Size } from "../../panes/geometry.js";
import { bareName, consoleName } from "../shared/names.js";
import { Refusal } from "../shared/refusal.js";
import { quoted, suggestion } from "../shared/text.js";
import type { WindowSpec } from "./specs.js";
import type { Tile } from "./tile.js";
import { Window } from "./window.js";

const detachedSize: Size = { cols: 200, rows: 50 };

export class Workspace extends EventEmitter<{ changed: []; focused: [tile: Tile]; emptied: [] }> {
  size = detachedSize;
  /** The window that is shown comes first. */
  private recent: Window[] = [];
  private lastFocused: Tile | undefined;

  constructor(private readonly console: () => Tile) {
    super();
  }

  get isEmpty(): boolean {
    return this.recent.length === 0;
  }

  get windows(): Window[] {
    return this.recent.toSorted((a, b) => a.number - b.number);
  }

  get window(): Window {
    const [window] = this.recent;
    if (!window) throw new Refusal("The room has no panes yet. Start some with: agentmux up");
    return window;
  }

  get lastWindow(): Window {
    return this.recent[1] ?? this.window;
  }

  get focused(): Tile {
    return this.window.focused;
  }

  get tiles(): Tile[] {
    return this.windows.flatMap(({ tiles }) => tiles);
  }

  /** By name, by its number in the shown window, or as `:WINDOW.NUMBER`. What is left out is the focused one. */
  tileFor(spelling: string | undefined): Tile {
    if (spelling === undefined) return this.focused;
    const [, window, number] = /^:([^.]*)(?:\.([-+]|\d+))?$/.exec(spelling) ?? [];
    const name = bareName(spelling);
    if (name === consoleName || name === "0") return this.console();
    // A pane that runs `./dev.sh` is named `dev-sh`, and found under its program's name too.
    const names = [name, name.replaceAll(".", "-")];
    const named = this.tiles.find((tile) => names.includes(tile.name) || tile.seat?.occupant.name === name);
    const tile = window === undefined ? (named ?? this.window.tileAt(name)) : this.windowFor(window).tileAt(number);
    if (tile) return tile;
    throw new Refusal(
      `There is no pane ${quoted(spelling)}. ${suggestion(
        name,
        this.tiles.map((each) => each.name),
      )}`,
    );
  }

  /** By number, by name, or so many on or back, as `+1`. Without any, the shown one. */
  windowFor(spelling: string | undefined): Window {
    if (!spelling || spelling === ":") return this.window;
    const { windows } = this;
    const [, sign, steps] = /^([-+])(\d{0,3})$/.exec(spelling) ?? [];
    const window =
      windows.find(({ number }) => `${number}` === spelling) ??
      windows.find(({ name }) => name === spelling) ??
      (sign && this.windowAfter(Number(sign + (steps || 1))));
    if (window) return window;
    throw new Refusal(
      `There is no window ${quoted(spelling)}. There are: ${windows.map(({ number, name }) => `${number}:${name}`).join(", ")}.`,
    );
  }

  windowAfter(steps: number): Window {
    const { windows } = this;
    return windows.at((windows.indexOf(this.window) + steps) % windows.length)!;
  }

  windowOf(tile: Tile): Window {
    const window = this.recent.find(({ tiles }) => tiles.includes(tile));
    if (!window) throw new Refusal(`${tile.name} is in no window. Show it with: focus ${tile.name}`);
    return window;
  }

  resize(size: Size): void {
    this.size = size;
    if (!this.isEmpty) this.settle();
  }

  change(window: Window, edit: (window: Window) => void): void {
    edit(window);
    this.settle(window);
  }

  /** Into the shown window, without taking the focus. */
  add(tiles: readonly Tile[]): void {
    const [first, ...rest] = tiles;
    const opens = this.isEmpty && first !== undefined;
    this.change(opens ? this.createWindow(first) : this.window, (window) => {
      for (const tile of opens ? rest : tiles) window.add(tile);
    });
  }

  addWindow(tile: Tile, name?: string, isBackground = false): void {
    const window = this.createWindow(tile);
    if (name) window.rename(name);
    if (isBackground) this.settle(window);
    else this.select(window);
  }

  /** A window that has the number already gets this one's. */
  renumber(window: Window, number: number): void {
    const other = this.recent.find((each) => each.number === number);
    if (other) other.number = window.number;
    window.number = number;
    this.settle();
  }

  /** Opens these windows for these new tiles, and shows one of them. */
  addWindows(specs: readonly WindowSpec[], tiles: readonly Tile[]): void {
    // A console on its own only stood in for these windows.
    if (specs.length > 0 && !this.tiles.some(({ seat }) => seat)) this.recent = [];
    const unplaced = (name: string): Tile[] => {
      const tile = name === consoleName ? this.console() : tiles.find((each) => each.name === name);
      return tile && !this.tiles.includes(tile) ? [tile] : [];
    };
    let shown: Window | undefined;
    for (const spec of specs) {
      const own = [...new Set(spec.panes)].flatMap(unplaced);
      if (own.length === 0) continue;
      const window = this.createWindow(own[0]!, spec.number);
      window.follow(spec, own);
      if ((!shown || spec.isShown) && !spec.isBackground) shown = window;
    }
    if (shown) this.select(shown);
    else if (specs.length > 0 && !this.isEmpty) this.settle();
    const rest = tiles.filter((tile) => !this.tiles.includes(tile));
    if (rest.length > 0) this.add(rest);
  }

  /** Moves open tiles into these windows. Those that no spec names stay, but for a console that is left alone. */
  rearrange(specs: readonly WindowSpec[]): void {
    const moving = this.tiles.filter((tile) => specs.some(({ panes }) => panes.includes(tile.name)));
    for (const tile of moving) this.takeOut(tile);
    const lone = this.windows.find(({ tiles }) => tiles.every(({ seat }) => !seat));
    if (lone) this.takeOut(lone.focused);
    this.addWindows(
      specs,
      moving.filter(({ seat }) => seat),
    );
  }

  split(at: Tile, tile: Tile, side: Direction, isBackground = false): void {
    this.change(this.windowOf(at), (window) => window.split(at, tile, side));
    if (!isBackground) this.focus(tile);
  }

  remove(tile: Tile): void {
    this.takeOut(tile);
    if (this.isEmpty) this.emit("emptied");
    else this.settle();
  }

  /** To a new window if none is given. With a side, it splits the pane that has the focus there. */
  move(tile: Tile, to: Window | undefined, side?: Direction): void {
    const from = this.windowOf(tile);
    if (from === to || (!to && from.tiles.length === 1)) return;
    this.takeOut(tile);
    if (to && side && to.canSplit(to.focused, side)) to.split(to.focused, tile, side);
    else if (to) to.add(tile);
    else this.createWindow(tile);
    this.focus(tile);
  }

  swap(a: Tile, b: Tile): void {
    for (const window of new Set([this.windowOf(a), this.windowOf(b)])) window.swap(a, b);
    this.settle();
  }

  select(window: Window): void {
    this.recent = [window, ...this.recent.filter((each) => each !== window)];
    window.hasBell = false;
    this.settle();
  }

  /** A hidden console is shown for it. */
  focus(tile: Tile): void {
    if (!this.tiles.includes(tile)) this.window.add(tile);
    const window = this.windowOf(tile);
    window.focus(tile);
    this.select(window);
  }

  /** Returns whether it is zoomed afterwards. Without `isZoomed`, it toggles. */
  zoom(tile: Tile, isZoomed?: boolean): boolean {
    const window = this.windowOf(tile);
    window.focus(tile);
    window.isZoomed = (isZoomed ?? !window.isZoomed) && window.tiles.length > 1;
    this.select(window);
    return window.isZoomed;
  }

  /** Returns whether it is shown afterwards. */
  toggleConsole(): boolean {
    const console = this.console();
    if (this.window.tiles.includes(console)) {
      this.hideConsole();
      return false;
    }
    if (this.tiles.includes(console)) this.takeOut(console);
    this.focus(console);
    return true;
  }

  hideConsole(): void {
    if (!this.tiles.some(({ seat }) => seat)) throw new Refusal("The console is all there is. End the room with: down");
    this.remove(this.console());
  }

  /** The last row is the status line's. */
  private get area(): Rect {
    return { x: 0, y: 0, cols: this.size.cols, rows: this.size.rows - 1 };
  }

  private createWindow(first: Tile, lowestNumber = 0): Window {
    let number = lowestNumber;
    while (this.recent.some((window) => window.number === number)) number++;
    const window = new Window(number, first, this.area);
    this.recent.push(window);
    return window;
  }

  private takeOut(tile: Tile): void {
    const window = this.windowOf(tile);
    if (window.tiles.length > 1) window.remove(tile);
    else this.recent = this.recent.filter((each) => each !== window);
  }

  private settle(alsoChanged?: Window): void {
    // First, because a pane that is resized asks to be drawn, and the old picture must be known as stale by then.
    this.emit("changed");
    alsoChanged?.place(this.area);
    this.window.place(this.area);
    const { focused, lastFocused } = this;
    this.lastFocused = focused;
    if (focused !== lastFocused) {
      lastFocused?.focusChanged(false);
      focused.focusChanged(true);
      this.emit("focused", focused);
    }
  }
}
