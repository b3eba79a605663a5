import type { Axis, Layout } from "./layout.js";

export const layoutPresets = ["tiled", "even-horizontal", "even-vertical", "main-vertical", "main-horizontal"] as const;
export type LayoutPreset = (typeof layoutPresets)[number];

const mainShare = 0.6;

/** The names are tmux's. There must be at least one item; the first is the main one. */
export function presetLayout<T>(preset: LayoutPreset, items: readonly T[]): Layout<T> {
  if (items.length === 0) throw new Error("A layout needs at least one item.");
  const tiles = items.map((item) => ({ item }));
  switch (preset) {
    case "tiled":
      return grid(tiles);
    case "even-horizontal":
      return even("across", tiles);
    case "even-vertical":
      return even("down", tiles);
    case "main-vertical":
      return mainAndRest("across", "down", tiles);
    case "main-horizontal":
      return mainAndRest("down", "across", tiles);
  }
}

function even<T>(axis: Axis, layouts: Layout<T>[]): Layout<T> {
  if (layouts.length === 1) return layouts[0]!;
  return { axis, parts: layouts.map((layout) => ({ share: 1 / layouts.length, layout })) };
}

function grid<T>(tiles: Layout<T>[]): Layout<T> {
  // Text needs width more than height, so from three tiles on there are no more columns than rows.
  const across = tiles.length === 2 ? 2 : Math.round(Math.sqrt(tiles.length));
  const rows: Layout<T>[] = [];
  for (let first = 0; first < tiles.length; first += across)
    rows.push(even("across", tiles.slice(first, first + across)));
  return even("down", rows);
}

function mainAndRest<T>(axis: Axis, restAxis: Axis, [main, ...rest]: Layout<T>[]): Layout<T> {
  if (rest.length === 0) return main!;
  const parts = [
    { share: mainShare, layout: main! },
    { share: 1 - mainShare, layout: even(restAxis, rest) },
  ];
  return { axis, parts };
}
