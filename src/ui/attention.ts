// Getting the operator to whoever needs them: one alert a need, one key there and back, and no answer by accident.
import { spawn } from "node:child_process";
import type { Signal } from "../../panes/signals.js";
import type { Seat } from "../agents/seat.js";
import { oneLine } from "../shared/text.js";
import type { Tile, Typing } from "./tile.js";
import type { Ui } from "./ui.js";

/** A person needs about this long to notice that the screen has changed under their fingers. */
const reactionMs = 600;
/** A program that rings without end gets through this often. */
const signalGapMs = 200;
const notifyCommandMsMax = 30_000;

export class Attention {
  /** The start of the need that each seat was last alerted for. */
  private readonly alerted = new WeakMap<Seat, number>();
  private origin: { tile: Tile; wasZoomed: boolean } | undefined;
  private visited = new Set<Seat>();
  /** When the operator last typed in the middle of some text, and where. */
  private typing: { tile: Tile; at: number } | undefined;
  private lastSignalAt = 0;

  constructor(private readonly ui: Ui) {
    ui.team.on("changed", (seat) => this.alert(seat));
  }

  goToNext(): string {
    const { workspace, team } = this.ui;
    const next = team.needy.find((seat) => !this.visited.has(seat) && seat !== workspace.focused.seat);
    if (next) {
      this.origin ??= { tile: workspace.focused, wasZoomed: workspace.window.isZoomed };
      this.visited.add(next);
      this.show(workspace.tileFor(next.name), this.origin.wasZoomed);
      return `${next.name} ${next.need!.text}`;
    }
    const { origin } = this;
    this.origin = undefined;
    this.visited.clear();
    if (!origin || !workspace.tiles.includes(origin.tile))
      return team.needy.length > 0 ? "Nobody else needs you." : "Nobody needs you.";
    this.show(origin.tile, origin.wasZoomed);
    return "";
  }

  typed(typing: Typing): void {
    const { focused } = this.ui.workspace;
    const isText = typing.type === "paste" || typing.text !== "";
    this.typing = isText && focused.seat?.state !== "blocked" ? { tile: focused, at: performance.now() } : undefined;
  }

  /** Keys that go on from text typed elsewhere, or before a dialog opened, are not meant as its answer. */
  admits({ seat }: Tile): boolean {
    if (!this.typing || !seat?.agent) return true;
    const now = performance.now();
    const isMidText = now - this.typing.at < reactionMs;
    if (!isMidText || seat.state !== "blocked") return true;
    this.typing.at = now;
    this.ui.tell(`${seat.name} has a dialog open, so your typing was not sent. Pause, then answer it.`);
    return false;
  }

  /** Passes a program's bell, notification or clipboard text on to the terminals. */
  relay(seat: Seat, signal: Signal): void {
    const { ui } = this;
    if (signal.type === "clipboard") ui.copying.copy(Buffer.from(signal.base64, "base64").toString());
    if (signal.type !== "bell" && signal.type !== "notification") return;
    const now = performance.now();
    // We have rung for its need already.
    if (seat.need || now - this.lastSignalAt < (signal.type === "bell" ? signalGapMs : 0)) return;
    this.lastSignalAt = now;
    const window = ui.workspace.windows.find(({ tiles }) => tiles.some((tile) => tile.seat === seat));
    if (window && window !== ui.workspace.window) window.hasBell = true;
    ui.painter.chromeChanged();
    for (const viewer of ui.viewers) {
      if (signal.type === "bell") viewer.send("\x07");
      else viewer.notify(`${seat.name}: ${signal.text}`);
    }
  }

  private show(tile: Tile, isZoomed: boolean): void {
    const { workspace } = this.ui;
    workspace.focus(tile);
    if (isZoomed && !workspace.window.isZoomed) workspace.toggleZoom(tile);
  }

  private alert(seat: Seat): void {
    const { ui } = this;
    const { need, name } = seat;
    if (!need) this.visited.delete(seat);
    if (!need || this.alerted.get(seat) === need.since) return;
    this.alerted.set(seat, need.since);
    const { alert, notify_command } = ui.team.site.settings;
    const text = oneLine(`${name} ${need.text}`, 500);
    if (need.kind !== "exit") ui.noteNeed(seat);
    if (ui.viewers.length === 0 && notify_command) this.runNotifyCommand(notify_command, name, text);
    for (const viewer of ui.viewers) {
      if (viewer.isFocused && ui.workspace.focused.seat === seat) continue;
      if (alert === "bell") viewer.send("\x07");
      if (alert === "desktop") viewer.notify(`agentmux: ${text}`);
    }
  }

  /** What an agent wrote reaches the command in a variable, never as part of its line. */
  private runNotifyCommand(command: string, pane: string, text: string): void {
    const { environment, name, cwd } = this.ui.team.site;
    const env = { ...environment.current, AGENTMUX_ROOM: name, AGENTMUX_PANE: pane, AGENTMUX_NOTICE: text };
    spawn(command, { shell: true, cwd, env, stdio: "ignore", timeout: notifyCommandMsMax }).on("error", console.error);
  }
}
