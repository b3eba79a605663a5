// One key to each pane that needs the operator, the longest wait first, and then back to where they were.
import type { Seat } from "../agents/seat.js";
import type { Tile } from "./tile.js";
import type { Ui } from "./ui.js";

export class Attention {
  private origin: { tile: Tile; wasZoomed: boolean } | undefined;
  private readonly visited = new Set<Seat>();
  private isMoving = false;

  constructor(private readonly ui: Ui) {
    ui.team.on("changed", (seat) => seat.need || this.visited.delete(seat));
    // Whoever goes elsewhere by hand has left the round, and that place is the one to come back to.
    ui.workspace.on("focused", () => this.isMoving || this.endRound());
  }

  goToNext(): string {
    const { workspace, team } = this.ui;
    const next = team.needy.find((seat) => !this.visited.has(seat) && seat !== workspace.focused.seat);
    if (next) {
      this.origin ??= { tile: workspace.focused, wasZoomed: workspace.window.isZoomed };
      if (workspace.focused.seat?.need) this.visited.add(workspace.focused.seat);
      this.visited.add(next);
      this.show(workspace.tileFor(next.name), this.origin.wasZoomed);
      return `${next.name} ${next.need!.text}`;
    }
    const { origin } = this;
    this.endRound();
    if (!origin || !workspace.tiles.includes(origin.tile))
      return team.needy.length > 0 ? "Nobody else needs you." : "Nobody needs you.";
    this.show(origin.tile, origin.wasZoomed);
    return "";
  }

  private endRound(): void {
    this.origin = undefined;
    this.visited.clear();
  }

  private show(tile: Tile, isZoomed: boolean): void {
    const { workspace, copying } = this.ui;
    this.isMoving = true;
    // Frozen text would hide the dialog.
    if (tile.seat?.need) copying.leave(tile);
    // Straight to the zoom: a stop at the shared layout would resize every pane twice.
    if (isZoomed) workspace.zoom(tile, true);
    else workspace.focus(tile);
    this.isMoving = false;
  }
}
