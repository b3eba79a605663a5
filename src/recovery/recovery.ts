// A server's link to the one before it and the one after: what was saved, what was left running, and who resumes what.
import { EventEmitter } from "node:events";
import { renameSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Seat } from "../agents/seat.js";
import type { Restored } from "../shared/socket/status.js";
import { showRestored } from "../ui/overlays/restore.js";
import type { Ui } from "../ui/ui.js";
import { Leftovers } from "./leftovers.js";
import { type Restoring, restorePanes } from "./restore.js";
import { isWorthRestoring, readSavedRoom, type SavedRoom, savedRoomFile } from "./saved-room.js";
import { type Ending, Saver } from "./saver.js";

export class Recovery extends EventEmitter<{ restored: [seats: readonly Seat[]] }> {
  readonly saver: Saver;
  /** Why nothing can be restored, if something was saved. */
  readonly problem: string | undefined;
  private readonly earlier: SavedRoom | undefined;

  constructor(private readonly ui: Ui) {
    super();
    const { folder } = ui.team.site;
    const saved = readSavedRoom(folder);
    if (saved === "unreadable") this.problem = setAside(savedRoomFile(folder));
    else this.earlier = saved;
    this.saver = new Saver(ui, this.earlier);
  }

  /** The panes of the room's last server, if they are worth bringing back. */
  restorable(isRestart: boolean): SavedRoom | undefined {
    return this.earlier && (isRestart || isWorthRestoring(this.earlier)) ? this.earlier : undefined;
  }

  /** An agent that outlived a killed server would go on writing, to the checkout and to its conversation. */
  async endOrphans(): Promise<void> {
    // A run's commands are in panes that are not saved.
    const openRuns = await this.ui.team.site.room.runIds({ limit: 1, state: "running" }).catch(() => []);
    if (openRuns.length === 0 && (this.earlier?.isDown || !(this.earlier || this.problem))) return;
    await new Leftovers([this.ui.team.site.environment.marks.agent]).end();
  }

  async restore(saved: SavedRoom, how: Restoring): Promise<Restored[]> {
    const { ui } = this;
    ui.team.site.environment.alsoSearch(saved.path);
    const restored = await restorePanes(ui, saved, how);
    showRestored(ui, restored);
    this.emit("restored", ui.team.seats);
    return restored;
  }

  /** Gives agents that are named again their conversations. Other arguments may choose one themselves, so they get none. */
  resume(seats: readonly Seat[]): Restored[] {
    const { seats: all } = this.ui.team;
    return seats.flatMap((seat) => {
      const { occupant } = seat;
      const earlier = this.saver.absent.find(({ name }) => name === occupant.name);
      if (!earlier || occupant.kind !== "agent") return [];
      const args = occupant.own?.args ?? [];
      const isSame = earlier.provider === occupant.provider.name && earlier.cwd === occupant.cwd;
      const isTaken = all.some((other) => (other.agent ?? other).conversation === earlier.conversation);
      if (!isSame || isTaken || (args.length > 0 && !isDeepStrictEqual(args, earlier.args))) return [];
      seat.conversation = earlier.conversation;
      return [{ name: seat.name, outcome: "resumed", text: "resumes its conversation" }];
    });
  }

  /** Saves the panes and ends their programs. Resolves to the processes that could not be ended. */
  async closeTeam(ending: Ending): Promise<number[]> {
    const { team } = this.ui;
    await this.saver.close(ending);
    // A job that the operator put in the background on purpose lasts until the room goes down.
    const isSought = (seat: Seat): boolean => ending !== "restart" || seat.occupant.kind === "agent";
    const { agent, other } = team.site.environment.marks;
    const leftovers = new Leftovers(ending === "restart" ? [agent] : [agent, other]);
    leftovers.find(team.seats.filter(isSought).flatMap(({ pane }) => pane.pid ?? []));
    await team.close();
    return leftovers.end();
  }
}

function setAside(file: string): string {
  const kept = `${file}.unreadable-${Date.now()}`;
  renameSync(file, kept);
  return `The saved panes are damaged, or from a newer agentmux, and were not restored. They are kept in ${kept}`;
}
