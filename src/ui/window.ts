import type { Direction, Point, Rect } from "../../panes/geometry.js";
import * as layouts from "../../panes/layout.js";
import { type LayoutPreset, layoutPresets, presetLayout } from "../../panes/layout-presets.js";
import { folded, isCramped } from "./folding.js";
import type { WindowSpec } from "./specs.js";
import type { Tile } from "./tile.js";

type Layout = layouts.Layout<Tile>;

export interface Placement {
  /** Each rectangle's first row is the tile's border. */
  readonly tiles: ReadonlyMap<Tile, Rect>;
  readonly dividers: readonly Rect[];
  /** The one open pane, if the others show only their borders. */
  readonly unfolded?: Tile;
}

/** Below this, no two panes are of use side by side or stacked, so one is shown at a time. */
const sharedAreaMin = { cols: 64, rows: 13 };
const consoleShare = 0.38;
const stackedPanesMax = 3;

/** A layout of tiles, and which of them has the focus. */
export class Window {
  isZoomed = false;
  /** A bell rang here while another window was shown. */
  hasBell = false;
  placement: Placement = { tiles: new Map(), dividers: [] };
  /** Undefined until the user picks one, and then the window follows the default arrangement. */
  preset: LayoutPreset | undefined;
  private layout: Layout;
  private isArrangedByHand = false;
  private givenName: string | undefined;
  /** Every tile, the focused one first. */
  private recent: Tile[];

  constructor(
    public number: number,
    first: Tile,
    private area: Rect,
  ) {
    this.layout = { item: first };
    this.recent = [first];
  }

  get name(): string {
    const panes = this.tiles.filter(({ seat }) => seat);
    return (
      this.givenName ??
      (panes.filter(({ seat }) => seat?.provider).length > 1 ? "team" : (panes[0] ?? this.focused).name)
    );
  }

  get tiles(): Tile[] {
    return layouts.itemsOf(this.layout);
  }

  get focused(): Tile {
    return this.recent[0]!;
  }

  get lastFocused(): Tile {
    return this.recent[1] ?? this.focused;
  }

  get spec(): WindowSpec {
    return {
      number: this.number,
      name: this.givenName,
      panes: this.tiles.map(({ name }) => name),
      preset: this.preset,
      layout: this.isArrangedByHand ? layouts.mapped(this.layout, ({ name }) => name) : undefined,
      focus: this.focused.name,
      isZoomed: this.isZoomed,
    };
  }

  /** Makes a new window what the spec says. `tiles` include its first. */
  follow(spec: WindowSpec, tiles: readonly Tile[]): void {
    const unplaced = new Map(tiles.map((tile) => [tile.name, tile]));
    const focused = unplaced.get(spec.focus ?? "");
    const take = (name: string): Tile | undefined => {
      const tile = unplaced.get(name);
      unplaced.delete(name);
      return tile;
    };
    const byHand = spec.layout && layouts.mapped(spec.layout, take);
    if (byHand) this.arrangeByHand(byHand);
    this.givenName = spec.name;
    this.preset = spec.preset;
    this.recent = this.tiles;
    for (const tile of tiles) if (!this.recent.includes(tile)) this.add(tile);
    if (focused) this.focus(focused);
    this.isZoomed = spec.isZoomed === true && tiles.length > 1;
    this.place();
  }

  rename(name: string): void {
    this.givenName = name;
  }

  /** Works out where each tile is, and gives the visible ones their size. Hidden tiles keep theirs. */
  place(area = this.area): void {
    this.area = area;
    const isRoomy = area.cols >= sharedAreaMin.cols && area.rows >= sharedAreaMin.rows;
    const shared = isRoomy && !this.isZoomed ? this.share(area) : undefined;
    this.placement = shared ?? { tiles: new Map([[this.focused, area]]), dividers: [] };
    const { tiles, unfolded } = this.placement;
    for (const tile of tiles.keys()) {
      // A folded pane has the open one's size, so that its program need not draw again when it opens.
      const { cols, rows } = this.contentOf((tile.seat && unfolded) || tile)!;
      tile.resize({ cols, rows });
    }
  }

  /** The tile's place without its border, if it is visible. */
  contentOf(tile: Tile): Rect | undefined {
    const rect = this.placement.tiles.get(tile);
    return rect && { x: rect.x, y: rect.y + 1, cols: rect.cols, rows: rect.rows - 1 };
  }

  focus(tile: Tile): void {
    if (tile !== this.focused) this.isZoomed = false;
    this.recent = [tile, ...this.recent.filter((each) => each !== tile)];
  }

  after(tile: Tile, step: 1 | -1): Tile {
    const { tiles } = this;
    return tiles.at((tiles.indexOf(tile) + step) % tiles.length)!;
  }

  /** By the number on its border, or `+` and `-` for the next and the one before. Without either, the program used last. */
  tileAt(spelling: string | undefined): Tile | undefined {
    if (spelling === undefined) return this.recent.find(({ seat }) => seat) ?? this.focused;
    if (spelling === "+" || spelling === "-") return this.after(this.focused, spelling === "+" ? 1 : -1);
    return this.tiles.find((tile) => `${this.numberOf(tile)}` === spelling);
  }

  /** The console is 0, and the panes count from 1. */
  numberOf(tile: Tile): number {
    return this.tiles.filter(({ seat }) => seat).indexOf(tile) + 1;
  }

  neighbour(toward: Direction): Tile {
    const all = this.placement.unfolded
      ? this.placement
      : layouts.arrange(this.layout, {
          x: 0,
          y: 0,
          cols: Math.max(this.area.cols, 200),
          rows: Math.max(this.area.rows, 50),
        });
    return (all && layouts.neighbour(all.tiles, this.focused, toward, this.recent)) ?? this.focused;
  }

  add(tile: Tile): void {
    const sizeOf = (each: Tile): Rect => layouts.arrange(this.layout, this.area)?.tiles.get(each) ?? this.area;
    const cellsOf = (each: Tile): number => (each.seat ? sizeOf(each).cols * sizeOf(each).rows : 0);
    this.recent.push(tile);
    if (!this.isArrangedByHand) this.arrange([...this.tiles, tile]);
    else if (!tile.seat) this.layout = besideConsole(this.layout, tile);
    else {
      const largest = this.tiles.reduce((best, each) => (cellsOf(each) > cellsOf(best) ? each : best));
      const { cols, rows } = sizeOf(largest);
      this.layout = layouts.split(this.layout, largest, tile, cols > rows * 4 ? "right" : "down");
    }
  }

  canSplit(at: Tile, side: Direction): boolean {
    const fits = (layout: Layout): boolean => layouts.arrange(layout, this.area) !== undefined;
    return !fits(this.layout) || fits(layouts.split(this.layout, at, Object.create(at), side));
  }

  split(at: Tile, tile: Tile, side: Direction): void {
    this.recent.push(tile);
    this.arrangeByHand(layouts.split(this.layout, at, tile, side));
  }

  /** The window must have another tile. */
  remove(tile: Tile): void {
    if (tile === this.focused) this.isZoomed = false;
    this.recent = this.recent.filter((each) => each !== tile);
    this.layout = layouts.remove(this.layout, tile)!;
    if (!this.isArrangedByHand) this.arrange(this.tiles);
  }

  /** Either tile may be in another window. */
  swap(a: Tile, b: Tile): void {
    const isWithin = this.recent.includes(a) && this.recent.includes(b);
    if (!isWithin) this.recent = this.recent.map((tile) => (tile === a ? b : tile === b ? a : tile));
    this.layout = layouts.swap(this.layout, a, b);
  }

  moveEdge(tile: Tile, toward: Direction, cells: number): void {
    this.arrangeByHand(layouts.resize(this.layout, this.area, tile, toward, cells));
  }

  edgeAt(point: Point): layouts.Edge | undefined {
    const { tiles, unfolded } = this.placement;
    return tiles.size > 1 && !unfolded ? layouts.edgeAt(this.layout, this.area, point) : undefined;
  }

  dragEdge(edge: layouts.Edge, point: Point): void {
    this.arrangeByHand(layouts.dragEdge(this.layout, this.area, edge, point));
  }

  usePreset(preset?: LayoutPreset): void {
    this.preset = preset ?? layoutPresets[(layoutPresets.indexOf(this.preset!) + 1) % layoutPresets.length];
    this.isArrangedByHand = this.isZoomed = false;
    this.arrange(this.tiles);
  }

  /** Panes are folded where the terminal is to blame for their size, and not the operator's own arrangement. */
  private share(area: Rect): Placement | undefined {
    const placement = layouts.arrange(this.layout, area);
    const panes = this.recent.filter(({ seat }) => seat);
    if (this.preset || panes.length < 2 || !placement || !isCramped(placement)) return placement;
    const usual = layouts.arrange(presetFor(this.tiles, undefined), area);
    if (usual && !isCramped(usual)) return placement;
    const console = this.tiles.find(({ seat }) => !seat);
    const single = { item: panes[0]! };
    const columns = layouts.arrange(console ? besideConsole(single, console) : single, area)!;
    return folded(columns, this.tiles, panes[0]!);
  }

  private arrangeByHand(layout: Layout): void {
    this.layout = layout;
    this.isArrangedByHand = true;
    this.isZoomed = false;
  }

  private arrange(tiles: readonly Tile[]): void {
    if (tiles.some(({ seat }) => seat)) this.layout = presetFor(tiles, this.preset);
  }
}

function presetFor(tiles: readonly Tile[], preset: LayoutPreset | undefined): Layout {
  const panes = tiles.filter(({ seat }) => seat);
  const console = tiles.find(({ seat }) => !seat);
  const layout = presetLayout(
    preset ?? (console && panes.length <= stackedPanesMax ? "even-vertical" : "tiled"),
    panes,
  );
  return console ? besideConsole(layout, console) : layout;
}

function besideConsole(layout: Layout, console: Tile): Layout {
  const parts = [
    { share: 1 - consoleShare, layout },
    { share: consoleShare, layout: { item: console } },
  ];
  return { axis: "across", parts };
}
