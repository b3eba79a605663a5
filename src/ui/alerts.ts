// Bells and notifications: one for each need, and those of the programs themselves.

import { spawn } from "node:child_process";
import type { Signal } from "../../panes/signals.js";
import type { Seat } from "../agents/seat.js";
import { oneLine } from "../shared/text.js";
import { warning } from "./console/shapes.js";
import { colours, plain } from "./spans.js";
import { keyFor } from "./status-line.js";
import type { Ui } from "./ui.js";
import { ringForReminders } from "./work/reminder-alerts.js";

type Ring = Extract<Signal, { type: "bell" | "notification" }>;

/** A program that rings without end gets through this often. */
const bellGapMs = 200;
/** An agent CLI may ring just before it draws its dialog. Its ring waits this long, so that ours is the only one. */
const dialogWaitMs = 250;
const notifyCommandMsMax = 30_000;

export class Alerts {
  /** The need that each seat was last alerted for. */
  private readonly alerted = new WeakMap<Seat, NonNullable<Seat["need"]>>();
  private readonly waiting = new Map<Seat, Ring>();
  private lastBellAt = -Infinity;

  constructor(private readonly ui: Ui) {
    ui.team.on("changed", (seat) => this.alert(seat));
    ringForReminders(ui);
  }

  /** Passes a program's bell, notification or clipboard text on to the terminals. */
  relay(seat: Seat, signal: Signal): void {
    if (signal.type === "clipboard")
      this.ui.copying.copy(Buffer.from(signal.base64, "base64").toString(), signal.selections);
    if (signal.type !== "bell" && signal.type !== "notification") return;
    if (!seat.agent) return this.ring(seat, signal);
    if (!this.waiting.has(seat)) setTimeout(() => this.ringUnlessNeedy(seat), dialogWaitMs).unref();
    if (this.waiting.get(seat)?.type !== "notification") this.waiting.set(seat, signal);
  }

  private ringUnlessNeedy(seat: Seat): void {
    const signal = this.waiting.get(seat)!;
    this.waiting.delete(seat);
    seat.agent?.tracker.look();
    if (!seat.need && !this.ui.workspace.isEmpty) this.ring(seat, signal);
  }

  private ring(seat: Seat, signal: Ring): void {
    const { workspace, painter, viewers } = this.ui;
    const window = workspace.windows.find(({ tiles }) => tiles.some((tile) => tile.seat === seat));
    if (window && window !== workspace.window && !window.hasBell) {
      window.hasBell = true;
      painter.chromeChanged();
    }
    if (signal.type === "notification") {
      for (const viewer of viewers) viewer.notify(`${seat.name}: ${signal.text}`);
    } else if (performance.now() - this.lastBellAt >= bellGapMs) {
      this.lastBellAt = performance.now();
      for (const viewer of viewers) viewer.send("\x07");
    }
  }

  private alert(seat: Seat): void {
    const { ui } = this;
    const { need, name } = seat;
    const last = this.alerted.get(seat);
    if (!need || (last?.since === need.since && (last.holdsUp || !need.holdsUp))) return;
    this.alerted.set(seat, need);
    // An exit is in the timeline already.
    if (need.kind !== "exit" && ui.hasConsole) {
      const withKey = need.text.replace(/\/(stick next)(?= passes it on$)/, (_, line) => keyFor(ui, line));
      const note = [ui.roster.named(name), plain(` ${withKey}`, colours.yellow)];
      ui.console.transcript.note(warning(need.since, note));
    }
    // That others now wait for it is worth a line, and no second bell.
    if (last?.since !== need.since) this.callOperator(name, oneLine(`${name} ${need.text}`, 500), seat);
  }

  /** A terminal that shows the seat in focus does not ring. */
  callOperator(name: string, text: string, seat?: Seat): void {
    const { ui } = this;
    const { alert, notify_command } = ui.team.site.settings;
    if (!ui.latestViewer && notify_command) this.runNotifyCommand(notify_command, name, text);
    for (const viewer of ui.viewers) {
      if (seat && viewer.isFocused && ui.workspace.focused.seat === seat) continue;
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
