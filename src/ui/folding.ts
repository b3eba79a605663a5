// On a terminal too small for every agent, one pane is open and the others show only their borders.
import type { Tile } from "./tile.js";
import type { Placement } from "./window.js";

/** With its border. In less, the CLIs cut their dialogs short, and some no longer show their prompt. */
const agentSizeMin = { cols: 40, rows: 11 };

export function isCramped({ tiles }: Placement): boolean {
  return [...tiles].some(
    ([{ seat }, { cols, rows }]) => seat?.provider && (cols < agentSizeMin.cols || rows < agentSizeMin.rows),
  );
}

/** Stacks the borders of all panes in the place of the open one. Undefined if that would leave it too few rows. */
export function folded(placement: Placement, all: readonly Tile[], open: Tile): Placement | undefined {
  const column = placement.tiles.get(open)!;
  const panes = all.filter(({ seat }) => seat);
  const openRows = column.rows - (panes.length - 1);
  if (openRows < agentSizeMin.rows) return undefined;
  const tiles = new Map(placement.tiles);
  let { y } = column;
  for (const pane of panes) {
    const rows = pane === open ? openRows : 1;
    tiles.set(pane, { ...column, y, rows });
    y += rows;
  }
  return { ...placement, tiles, unfolded: open };
}
