// Keeps the saved room up to date with the running one.
import type { Seat } from "../agents/seat.js";
import { Queue } from "../shared/flow/queue.js";
import { panesMax } from "../shared/limits.js";
import { failureOf } from "../shared/refusal.js";
import { folderOf } from "../ui/pane-folder.js";
import { type PaneSpec, specOfRoom } from "../ui/specs.js";
import type { Ui } from "../ui/ui.js";
import { canResume } from "./restore.js";
import {
  isWorthRestoring,
  type SavedAgent,
  type SavedPane,
  type SavedRoom,
  savedAgents,
  writeSavedRoom,
} from "./saved-room.js";
import { withoutSecrets } from "./secrets.js";

/** Nothing tells of a `cd`, so a shell's folder is read this long after its output. */
const folderLookMs = 2000;

/** `down` is the operator's wish. After the others, such as the SIGTERM of a reboot, the panes are meant to come back. */
export type Ending = "down" | "restart" | "signal";

export class Saver {
  /** Agents of earlier starts that have a conversation, and have had no pane since. */
  absent: readonly SavedAgent[];
  private readonly writes = new Queue();
  private isLaunching = false;
  private isClosed = false;
  private hasTeam = false;
  private isQueued = false;
  private hasFailed = false;
  private written: string | undefined;
  private paused: string[] = [];
  private readonly shellFolders = new WeakMap<Seat, string | undefined>();

  constructor(
    private readonly ui: Ui,
    earlier: SavedRoom | undefined,
  ) {
    const { team, workspace } = ui;
    this.absent = earlier ? savedAgents(earlier).slice(0, panesMax) : [];
    workspace.on("changed", () => this.save());
    team.on("removed", () => this.save());
    team.on("changed", (seat) => {
      if (seat.occupant.kind === "shell" && !this.shellFolders.has(seat)) this.followFolder(seat);
      this.save();
    });
    team.site.room.listen((events) => {
      if (!events.some(({ type }) => type === "paused" || type === "resumed" || type === "renamed")) return;
      this.inTurn(async () => {
        const members = await team.site.room.members();
        this.paused = members.filter(({ isPaused }) => isPaused).map(({ name }) => name);
        if (this.isOn) await this.write(this.read());
      });
    });
  }

  /** Resolves when all that has changed so far is on disk. */
  get saved(): Promise<unknown> {
    return this.writes.settled;
  }

  /** What a room passes through as it opens is not worth coming back to. */
  async after<Result>(launch: () => Promise<Result>): Promise<Result> {
    this.isLaunching = true;
    try {
      return await launch();
    } finally {
      this.isLaunching = false;
      this.save();
    }
  }

  /** The last word, before the programs end. */
  async close(ending: Ending): Promise<void> {
    this.isClosed = true;
    if (this.isLaunching) return;
    this.hasTeam ||= ending === "restart";
    const shells = this.ui.team.seats.filter((seat) => this.shellFolders.has(seat));
    await Promise.all(shells.map((seat) => this.readFolder(seat)));
    this.inTurn(() => this.write({ ...this.read(), isDown: ending === "down" }));
    await this.saved;
  }

  private get isOn(): boolean {
    return !this.isLaunching && !this.isClosed;
  }

  private save(): void {
    if (!this.isOn || this.isQueued) return;
    this.isQueued = true;
    this.inTurn(async () => {
      this.isQueued = false;
      if (this.isOn) await this.write(this.read());
    });
  }

  private inTurn(step: () => Promise<void>): void {
    this.writes.run(step).catch((error) => {
      if (!this.hasFailed) this.ui.tell(`The panes cannot be saved for a restore. ${failureOf(error).message}`, true);
      this.hasFailed = true;
    });
  }

  private async write(room: SavedRoom): Promise<void> {
    // A look into the room, with one shell and nothing more, does not cost the team that was saved.
    this.hasTeam ||= isWorthRestoring(room);
    const text = JSON.stringify(room);
    if (!this.hasTeam || text === this.written) return;
    await writeSavedRoom(this.ui.team.site.folder, text);
    [this.written, this.hasFailed] = [text, false];
  }

  private read(): SavedRoom {
    const { team } = this.ui;
    const { panes, windows } = specOfRoom(this.ui);
    const saved = panes.map((pane) => this.savedPane(pane, team.seats.find(({ name }) => name === pane.name)!));
    // Once a name has a pane again, its earlier conversation has been resumed or given up.
    this.absent = this.absent.filter(({ name }) => !saved.some((pane) => pane.name === name));
    const { cwd, environment } = team.site;
    const path = environment.current.PATH ?? "";
    return {
      format: 1,
      cwd,
      path,
      panes: saved,
      windows,
      absent: [...this.absent],
      paused: this.paused,
      isDown: false,
    };
  }

  private savedPane(pane: PaneSpec, seat: Seat): SavedPane {
    if (seat.unstarted || pane.kind === "command") return pane;
    if (pane.kind === "shell") return { ...pane, cwd: this.shellFolders.get(seat) ?? pane.cwd };
    const { environment, settings } = this.ui.team.site;
    return {
      ...pane,
      ...withoutSecrets(pane.env ?? {}, environment.current),
      conversation: canResume(pane.provider, settings) ? (seat.agent ?? seat).conversation : undefined,
      wasBusy: seat.state === "working" || seat.state === "blocked",
    };
  }

  private followFolder(seat: Seat): void {
    this.shellFolders.set(seat, this.shellFolders.get(seat));
    const look = async (): Promise<void> => {
      const before = this.shellFolders.get(seat);
      this.followFolder(seat);
      if ((await this.readFolder(seat)) !== before) this.save();
    };
    seat.pane.once("output", () => setTimeout(look, folderLookMs).unref());
  }

  private async readFolder(seat: Seat): Promise<string | undefined> {
    const folder = await folderOf(seat);
    this.shellFolders.set(seat, folder);
    return folder;
  }
}
