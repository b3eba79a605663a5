// Opens and closes panes: each is a seat in the team and a tile in a window.
import type { Direction } from "../../panes/geometry.js";
import type { Occupant } from "../agents/occupants.js";
import type { Fallen, Seat } from "../agents/seat.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { folderOf } from "./pane-folder.js";
import { PaneTile } from "./pane-tile.js";
import type { WindowSpec } from "./specs.js";
import type { Tile } from "./tile.js";
import type { Ui } from "./ui.js";
import type { Window } from "./window.js";

interface Opening {
  /** Without these, the panes join the shown window. */
  readonly windows?: readonly WindowSpec[];
  /** An open window to join. The caller then arranges it. */
  readonly into?: Window;
  /** Finishes the layout, so that programs start at their final size. */
  placed?(seats: readonly Seat[]): void;
  readonly ready?: Promise<unknown> | undefined;
}

export class Opener {
  constructor(private readonly ui: Ui) {
    ui.team.on("removed", (seat) => this.removeTileOf(seat));
  }

  /** Gives each occupant a pane, and starts them after `placed`, once `ready`. */
  async open(occupants: readonly Occupant[], { windows = [], into, placed, ready }: Opening = {}): Promise<Seat[]> {
    const { team, workspace } = this.ui;
    const seats = await team.add(occupants);
    const tiles = seats.map((seat) => this.tileOf(seat));
    if (into && workspace.windows.includes(into)) for (const tile of tiles) into.add(tile);
    else workspace.addWindows(windows, tiles);
    placed?.(seats);
    const start = (): void => {
      for (const seat of seats) team.start(seat);
    };
    if (ready) void ready.then(start);
    else start();
    return seats;
  }

  beside(tile: Tile, side: Direction, command: string | undefined, isBackground = false): Promise<Seat> {
    const { workspace } = this.ui;
    if (!workspace.windowOf(tile).canSplit(tile, side)) {
      throw new Refusal("There is no room for another pane here. Close one, or open a window.");
    }
    // The tile may be closed while the new seat is being made.
    return this.openOne(command, tile, (added) =>
      workspace.split(workspace.tiles.includes(tile) ? tile : workspace.focused, added, side, isBackground),
    );
  }

  inWindow(name: string | undefined, command: string | undefined, isBackground = false): Promise<Seat> {
    const { workspace } = this.ui;
    return this.openOne(command, workspace.focused, (added) => workspace.addWindow(added, name, isBackground));
  }

  async close(tile: Tile): Promise<void> {
    if (tile.seat) await this.ui.team.remove(tile.seat);
    else this.ui.workspace.hideConsole();
  }

  /** A shell starts in the folder of the tile that it was opened from, and a command in the room's. */
  private async openOne(command: string | undefined, from: Tile, place: (tile: Tile) => void): Promise<Seat> {
    const { team } = this.ui;
    const cwd = (!command && from.seat && (await folderOf(from.seat))) || team.site.cwd;
    const [seat] = await team.add(command ? team.occupantsFor({ cmd: [command] }, cwd) : [{ ...team.shell(), cwd }]);
    place(this.tileOf(seat!));
    team.start(seat!);
    return seat!;
  }

  /** In a pane of its own: the shell may have jobs, and we type no command into it. */
  private async resume({ occupant, conversation }: Fallen): Promise<void> {
    const { workspace } = this.ui;
    await this.open([occupant], { placed: ([seat]) => Object.assign(seat!, { conversation }) });
    workspace.focus(workspace.tileFor(occupant.name));
  }

  private tileOf(seat: Seat): Tile {
    const { ui } = this;
    seat.pane.on("fault", console.error);
    seat.on("resume", (fallen) => this.resume(fallen).catch((error) => ui.tell(failureOf(error).message, true)));
    seat.pane.on("signal", (signal) => {
      if (signal.type === "title") ui.painter.chromeChanged();
      else ui.alerts.relay(seat, signal);
    });
    return new PaneTile(seat, {
      changed: (tile) => ui.painter.tileChanged(tile),
      notice: (text) => ui.tell(text, true),
      run: (line) => ui.keyboard.runBound(line, ui.latestViewer),
    });
  }

  private removeTileOf(seat: Seat): void {
    const { workspace, copying, guard } = this.ui;
    const tile = workspace.tiles.find((each) => each.seat === seat);
    if (!tile) return;
    copying.leave(tile);
    const hadFocus = tile === workspace.focused;
    workspace.remove(tile);
    if (hadFocus && !workspace.isEmpty) guard.focusFellTo(workspace.focused);
  }
}
