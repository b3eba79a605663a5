// The upright lines between tiles, joined to the title lines that meet them.
import type { Point } from "../../panes/geometry.js";
import type { Placement } from "./window.js";

export function dividerCells({ tiles, dividers }: Placement): (Point & { readonly text: string })[] {
  const titles = [...tiles.values()];
  return dividers.flatMap(({ x, y: top, rows }) =>
    Array.from({ length: rows }, (_, row) => {
      const y = top + row;
      const hasLeft = titles.some((title) => title.y === y && title.x + title.cols === x);
      const hasRight = titles.some((title) => title.y === y && title.x === x + 1);
      const hasAbove = row > 0 || dividers.some((other) => other.x === x && other.y + other.rows === y);
      return { x, y, text: hasAbove ? "│┤├┼"[Number(hasLeft) + 2 * Number(hasRight)]! : "┬" };
    }),
  );
}
