// How a window is divided. A tile's first row is its title, so stacked tiles touch; tiles side by side have a
// divider of one column between them. Sizes are kept as shares, so a terminal that shrinks and grows loses nothing.
import { clamp, contains, type Direction, type Point, type Rect, type Size } from "./geometry.js";

export type Axis = "across" | "down";
export type Layout<T> = { item: T } | Split<T>;

interface Split<T> {
  axis: Axis;
  parts: Part<T>[];
}

interface Part<T> {
  share: number;
  layout: Layout<T>;
}

/** The border that follows part `after` of the split that `path` leads to. */
export interface Edge {
  readonly path: readonly number[];
  readonly after: number;
}

/** A title that can still be told from its neighbours, and two rows under it. */
export const tileSizeMin: Size = { cols: 10, rows: 3 };

const axes = {
  across: { start: "x", length: "cols", gap: 1 },
  down: { start: "y", length: "rows", gap: 0 },
} as const;

export function itemsOf<T>(layout: Layout<T>): T[] {
  return "item" in layout ? [layout.item] : layout.parts.flatMap((part) => itemsOf(part.layout));
}

/** Covers the area exactly, or returns nothing if the tiles cannot all have their minimum. */
export function arrange<T>(layout: Layout<T>, area: Rect): { tiles: Map<T, Rect>; dividers: Rect[] } | undefined {
  if (!fits(layout, area)) return undefined;
  const tiles = new Map<T, Rect>();
  const dividers: Rect[] = [];
  const place = (node: Layout<T>, rect: Rect): void => {
    if ("item" in node) tiles.set(node.item, rect);
    else {
      for (const [index, partRect] of partRects(node, rect).entries()) {
        if (index > 0 && node.axis === "across") dividers.push({ ...partRect, x: partRect.x - 1, cols: 1 });
        place(node.parts[index]!.layout, partRect);
      }
    }
  };
  place(layout, area);
  return { tiles, dividers };
}

/** Gives `added` the half of `at` that lies on `side`. */
export function split<T>(layout: Layout<T>, at: T, added: T, side: Direction): Layout<T> {
  if (!("item" in layout)) {
    const parts = layout.parts.map((part) => ({ ...part, layout: split(part.layout, at, added, side) }));
    return joined(layout.axis, parts);
  }
  if (layout.item !== at) return layout;
  const items = isForward(side) ? [at, added] : [added, at];
  return { axis: axisOf(side), parts: items.map((item) => ({ share: 0.5, layout: { item } })) };
}

/** The part before the item takes its room, or the one after if it was first. */
export function remove<T>(layout: Layout<T>, item: T): Layout<T> | undefined {
  if ("item" in layout) return layout.item === item ? undefined : layout;
  const parts: Part<T>[] = [];
  let freed = 0;
  for (const part of layout.parts) {
    const rest = remove(part.layout, item);
    if (rest) parts.push({ share: part.share, layout: rest });
    else freed = part.share;
    const heir = parts.at(-1);
    if (!heir) continue;
    heir.share += freed;
    freed = 0;
  }
  return parts.length > 0 ? joined(layout.axis, parts) : undefined;
}

export function swap<T>(layout: Layout<T>, a: T, b: T): Layout<T> {
  if ("item" in layout) return { item: layout.item === a ? b : layout.item === b ? a : layout.item };
  return { ...layout, parts: layout.parts.map((part) => ({ ...part, layout: swap(part.layout, a, b) })) };
}

/** The same layout of other items. One that has no counterpart is removed. */
export function mapped<T, U>(layout: Layout<T>, counterpart: (item: T) => U | undefined): Layout<U> | undefined {
  if ("item" in layout) {
    const item = counterpart(layout.item);
    return item === undefined ? undefined : { item };
  }
  const parts = layout.parts.flatMap(({ share, layout: inner }) => {
    const kept = mapped(inner, counterpart);
    return kept ? [{ share, layout: kept }] : [];
  });
  const total = sum(parts.map(({ share }) => share));
  const scaled = parts.map((part) => ({ ...part, share: part.share / total }));
  return parts.length > 0 ? joined(layout.axis, scaled) : undefined;
}

/** The tile next to `from`, round the edge if need be. Of several, the one that comes first in `recent`. */
export function neighbour<T>(
  tiles: ReadonlyMap<T, Rect>,
  from: T,
  direction: Direction,
  recent: readonly T[],
): T | undefined {
  const origin = tiles.get(from);
  if (!origin) return undefined;
  const axis = axisOf(direction);
  const side = axis === "across" ? "down" : "across";
  const start = (rect: Rect, along: Axis): number => rect[axes[along].start];
  const end = (rect: Rect, along: Axis): number => start(rect, along) + rect[axes[along].length] + axes[along].gap;
  // The borders by which one enters and leaves a tile, as numbers that rise in the direction of travel.
  const entry = (rect: Rect): number => (isForward(direction) ? start(rect, axis) : -end(rect, axis));
  const exit = isForward(direction) ? end(origin, axis) : -start(origin, axis);
  const entries = [...tiles.values()].map(entry);
  const border = entries.includes(exit) ? exit : Math.min(...entries);
  const isInLine = (rect: Rect): boolean =>
    start(rect, side) < end(origin, side) && start(origin, side) < end(rect, side);
  const candidates = [...tiles]
    .filter(([item, rect]) => item !== from && entry(rect) === border && isInLine(rect))
    .map(([item]) => item);
  return recent.find((item) => candidates.includes(item)) ?? candidates[0];
}

/** Moves the item's right or bottom edge, or its other one if nothing lies beyond, as far as there is room. */
export function resize<T>(layout: Layout<T>, area: Rect, item: T, direction: Direction, cells: number): Layout<T> {
  let edge: Edge | undefined;
  const path: number[] = [];
  for (let node = layout; !("item" in node); ) {
    const index = node.parts.findIndex((part) => itemsOf(part.layout).includes(item));
    if (index < 0) return layout;
    if (node.axis === axisOf(direction)) edge = { path: [...path], after: Math.min(index, node.parts.length - 2) };
    path.push(index);
    node = node.parts[index]!.layout;
  }
  return edge ? moveEdge(layout, area, edge, () => (isForward(direction) ? cells : -cells)) : layout;
}

/** The divider at a point, or the title row if another tile lies above it. */
export function edgeAt<T>(layout: Layout<T>, area: Rect, point: Point): Edge | undefined {
  if ("item" in layout || !contains(area, point) || !fits(layout, area)) return undefined;
  const rects = partRects(layout, area);
  const { start } = axes[layout.axis];
  const index = rects.findLastIndex((rect) => rect[start] <= point[start]);
  const rect = rects[index]!;
  if (!contains(rect, point)) return { path: [], after: index };
  const inner = edgeAt(layout.parts[index]!.layout, rect, point);
  if (inner) return { ...inner, path: [index, ...inner.path] };
  return layout.axis === "down" && index > 0 && point.y === rect.y ? { path: [], after: index - 1 } : undefined;
}

export function dragEdge<T>(layout: Layout<T>, area: Rect, edge: Edge, point: Point): Layout<T> {
  return moveEdge(layout, area, edge, (axis, now) => point[axes[axis].start] - now);
}

function moveEdge<T>(
  layout: Layout<T>,
  area: Rect,
  { path, after }: Edge,
  distance: (axis: Axis, now: number) => number,
): Layout<T> {
  if ("item" in layout || !fits(layout, area)) return layout;
  const rects = partRects(layout, area);
  const [step, ...rest] = path;
  if (step !== undefined) {
    const parts = layout.parts.map((part, index) =>
      index === step
        ? { ...part, layout: moveEdge(part.layout, rects[index]!, { path: rest, after }, distance) }
        : part,
    );
    return { ...layout, parts };
  }
  if (after + 1 >= rects.length) return layout;
  const { start, length } = axes[layout.axis];
  const lengths = rects.map((rect) => rect[length]);
  const wanted = distance(layout.axis, rects[after]![start] + lengths[after]!);
  // The part that the edge moves into gives way first, and then those behind it.
  const [growing, onward] = wanted > 0 ? [after, 1] : [after + 1, -1];
  let moved = 0;
  for (let index = growing + onward; index >= 0 && index < lengths.length; index += onward) {
    const spare = lengths[index]! - lengthMin(layout.parts[index]!.layout, layout.axis);
    const taken = clamp(Math.abs(wanted) - moved, 0, spare);
    lengths[index]! -= taken;
    moved += taken;
  }
  if (moved === 0) return layout;
  lengths[growing]! += moved;
  const total = sum(lengths);
  return { ...layout, parts: layout.parts.map((part, index) => ({ ...part, share: lengths[index]! / total })) };
}

/** Keeps the tree plain: no split of one part, and none directly inside another of the same axis. */
function joined<T>(axis: Axis, parts: Part<T>[]): Layout<T> {
  if (parts.length === 1) return parts[0]!.layout;
  const spread = ({ share, layout }: Part<T>): Part<T>[] =>
    "item" in layout || layout.axis !== axis
      ? [{ share, layout }]
      : layout.parts.map((inner) => ({ ...inner, share: inner.share * share }));
  return { axis, parts: parts.flatMap(spread) };
}

function partRects<T>({ axis, parts }: Split<T>, area: Rect): Rect[] {
  const { start, length, gap } = axes[axis];
  const lengths = shareOut(
    area[length] - gap * (parts.length - 1),
    parts.map((part) => part.share),
    parts.map((part) => lengthMin(part.layout, axis)),
  );
  let next = area[start];
  return lengths.map((cells) => {
    const rect = { ...area, [start]: next, [length]: cells };
    next += cells + gap;
    return rect;
  });
}

/** Everyone starts at the minimum, and each further cell goes to whoever is furthest below their share. */
function shareOut(total: number, shares: number[], minimums: number[]): number[] {
  const lengths = [...minimums];
  const scale = total / sum(shares);
  const lack = (index: number): number => shares[index]! * scale - lengths[index]!;
  for (let left = total - sum(minimums); left > 0; left--) {
    let neediest = 0;
    for (let index = 1; index < lengths.length; index++) if (lack(index) > lack(neediest)) neediest = index;
    lengths[neediest]!++;
  }
  return lengths;
}

function lengthMin<T>(layout: Layout<T>, axis: Axis): number {
  if ("item" in layout) return tileSizeMin[axes[axis].length];
  const minimums = layout.parts.map((part) => lengthMin(part.layout, axis));
  return layout.axis === axis ? sum(minimums) + axes[axis].gap * (minimums.length - 1) : Math.max(...minimums);
}

function fits<T>(layout: Layout<T>, { cols, rows }: Size): boolean {
  return lengthMin(layout, "across") <= cols && lengthMin(layout, "down") <= rows;
}

function axisOf(direction: Direction): Axis {
  return direction === "left" || direction === "right" ? "across" : "down";
}

function isForward(direction: Direction): boolean {
  return direction === "right" || direction === "down";
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
