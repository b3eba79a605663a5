import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  arrange,
  dragEdge,
  edgeAt,
  itemsOf,
  neighbour,
  remove,
  resize,
  split,
  swap,
  tileSizeMin,
} from "../../panes/layout.js";
import { layoutPresets, presetLayout } from "../../panes/layout-presets.js";

const area = { x: 0, y: 0, cols: 101, rows: 40 };
const tilesOf = (layout, within = area) => Object.fromEntries(arrange(layout, within).tiles);
const widths = (layout) => Object.values(tilesOf(layout)).map((tile) => tile.cols);
const three = presetLayout("even-horizontal", ["a", "b", "c"]);
// a | b
//   | c
const main = split(split({ item: "a" }, "a", "b", "right"), "b", "c", "down");

test("any series of changes covers the area exactly, and no tile is too small", () => {
  const direction = fc.constantFrom("left", "right", "up", "down");
  const change = fc.tuple(fc.constantFrom("split", "split", "remove", "resize"), fc.nat(), direction, fc.nat(80));
  const size = fc.record({ cols: fc.integer({ min: 60, max: 200 }), rows: fc.integer({ min: 20, max: 50 }) });
  const property = fc.property(fc.array(change, { maxLength: 14, size: "max" }), size, (changes, { cols, rows }) => {
    const within = { x: 3, y: 1, cols, rows };
    let layout = { item: -1 };
    for (const [added, [kind, pick, side, cells]] of changes.entries()) {
      const item = itemsOf(layout)[pick % itemsOf(layout).length];
      if (kind === "split") layout = split(layout, item, added, side);
      if (kind === "remove") layout = remove(layout, item) ?? layout;
      if (kind === "resize") layout = resize(layout, within, item, side, cells);
    }
    const arranged = arrange(JSON.parse(JSON.stringify(layout)), within);
    fc.pre(arranged !== undefined);
    const covers = new Uint8Array(cols * rows);
    for (const rect of [...arranged.tiles.values(), ...arranged.dividers]) {
      expect(rect.x + rect.cols <= 3 + cols && rect.y + rect.rows <= 1 + rows).toBe(true);
      for (let y = 0; y < rect.rows; y++) {
        for (let x = 0; x < rect.cols; x++) covers[(rect.y - 1 + y) * cols + rect.x - 3 + x]++;
      }
    }
    expect(covers.every((count) => count === 1)).toBe(true);
    expect([...arranged.tiles.keys()]).toEqual(itemsOf(layout));
    for (const tile of arranged.tiles.values()) {
      expect(tile.cols >= tileSizeMin.cols && tile.rows >= tileSizeMin.rows).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("an area one cell too small has no arrangement", () => {
  const least = { x: 0, y: 0, cols: 2 * tileSizeMin.cols + 1, rows: 2 * tileSizeMin.rows };
  expect(arrange(main, least)).toBeDefined();
  expect(arrange(main, { ...least, cols: least.cols - 1 })).toBeUndefined();
  expect(arrange(main, { ...least, rows: least.rows - 1 })).toBeUndefined();
});

test("a split halves one tile, and removing the new tile undoes it", () => {
  expect(tilesOf(main)).toEqual({
    a: { x: 0, y: 0, cols: 50, rows: 40 },
    b: { x: 51, y: 0, cols: 50, rows: 20 },
    c: { x: 51, y: 20, cols: 50, rows: 20 },
  });
  expect(itemsOf(split(main, "c", "d", "up"))).toEqual(["a", "b", "d", "c"]);
  expect(remove(split(main, "c", "d", "down"), "d")).toEqual(main);
  expect(widths(remove(three, "a"))).toEqual([67, 33]);
  expect(remove({ item: "a" }, "a")).toBeUndefined();
});

test("a swap exchanges two tiles", () => {
  const { a, b, c } = tilesOf(main);
  expect(tilesOf(swap(main, "a", "c"))).toEqual({ a: c, b, c: a });
});

test.each([
  ["a", "right", [], "b"],
  ["a", "right", ["a", "c", "b"], "c"],
  ["a", "left", ["c"], "c"],
  ["c", "right", [], "a"],
  ["b", "up", ["a"], "c"],
  ["b", "down", [], "c"],
  ["a", "down", [], undefined],
])("from %s going %s, having visited %j, is %s", (from, direction, recent, expected) => {
  expect(neighbour(arrange(main, area).tiles, from, direction, recent)).toBe(expected);
});

describe("resizing", () => {
  test("moves the right edge, or the left one of the last tile", () => {
    expect(widths(resize(three, area, "b", "left", 5))).toEqual([33, 28, 38]);
    expect(widths(resize(three, area, "c", "right", 5))).toEqual([33, 38, 28]);
    expect(resize(three, area, "a", "down", 5)).toBe(three);
  });

  test("pushes further tiles, down to their minimum", () => {
    expect(widths(resize(three, area, "a", "right", 500))).toEqual([79, 10, 10]);
  });

  test("a divider and a title between tiles follow the pointer", () => {
    const divider = edgeAt(main, area, { x: 50, y: 7 });
    const dragged = [70, 0, 30].reduce((layout, x) => dragEdge(layout, area, divider, { x, y: 0 }), main);
    expect(arrange(dragged, area).dividers).toEqual([{ x: 30, y: 0, cols: 1, rows: 40 }]);
    const title = edgeAt(main, area, { x: 60, y: 20 });
    expect(tilesOf(dragEdge(main, area, title, { x: 0, y: 9 })).c.y).toBe(9);
  });

  test("the top title and the inside of a tile are no edge", () => {
    expect(edgeAt(main, area, { x: 60, y: 0 })).toBeUndefined();
    expect(edgeAt(main, area, { x: 10, y: 20 })).toBeUndefined();
  });
});

test.each(layoutPresets)("%s keeps the order of any number of items", (preset) => {
  for (const items of [[1], [1, 2], [1, 2, 3, 4, 5]]) {
    expect([...arrange(presetLayout(preset, items), area).tiles.keys()]).toEqual(items);
  }
});

test("tiled puts two side by side, and fits 32 in 200x49", () => {
  expect(widths(presetLayout("tiled", ["a", "b"]))).toEqual([50, 50]);
  const many = presetLayout("tiled", [...Array(32).keys()]);
  expect(arrange(many, { x: 0, y: 0, cols: 200, rows: 49 }).tiles.size).toBe(32);
});
