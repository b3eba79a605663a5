// The room as terminals see it: holds the parts of the screen, and joins attached terminals to them.

import { EventEmitter } from "node:events";
import type { Input } from "../../keymaps/decoder.js";
import type { Keymap } from "../../keymaps/presets.js";
import { type Size, sameSize } from "../../panes/geometry.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { inOurWords } from "../commands/bindings.js";
import { type Candidate, completeLine } from "../commands/completion.js";
import { commands } from "../commands/table.js";
import { terminalSizeMin } from "../shared/limits.js";
import { roomFlag } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import type { Parting, TerminalOffer } from "../shared/socket/protocol.js";
import { oneLine } from "../shared/text.js";
import { countText } from "../shared/texts/message-text.js";
import { Absence } from "./absence.js";
import { Alerts } from "./alerts.js";
import { Attention } from "./attention.js";
import { keymapFor } from "./bindings.js";
import { ChannelList } from "./console/channel-list.js";
import { ConsoleTile } from "./console/console-tile.js";
import { Copying } from "./copying.js";
import { DialogGuard } from "./dialog-guard.js";
import { Keyboard } from "./keyboard.js";
import { Opener } from "./opener.js";
import { Dialogs } from "./overlays/dialogs.js";
import { Overlays } from "./overlays/overlays.js";
import { Painter } from "./painter.js";
import { PaneTile } from "./pane-tile.js";
import { Pointer } from "./pointer.js";
import { Roster } from "./roster.js";
import { announceSettings, settingsNotice } from "./settings-notices.js";
import { announceUnguarded } from "./unguarded.js";
import { type TerminalLink, Viewer } from "./viewer.js";
import { WorkViews } from "./work/views.js";
import { Workspace } from "./workspace.js";

const noticeMs = 5000;

export class Ui extends EventEmitter<{ greeted: []; returned: [since: number] }> {
  readonly workspace = new Workspace(() => this.console);
  readonly painter = new Painter(this);
  readonly keyboard = new Keyboard(this);
  readonly pointer = new Pointer(this);
  readonly copying = new Copying(this);
  readonly workViews = new WorkViews(this);
  readonly dialogs = new Dialogs(this);
  readonly overlays = new Overlays(() => this.painter.allChanged());
  readonly opener: Opener;
  readonly attention: Attention;
  readonly alerts: Alerts;
  readonly guard: DialogGuard;
  readonly roster: Roster;
  readonly channels: ChannelList;
  keymap: Keymap;
  /** The one used last comes first. */
  viewers: readonly Viewer[] = [];
  /** A line in place of the status line, until the next key. */
  notice: { readonly text: string; readonly isError: boolean } | undefined;
  /** Stays in the status line while the room cannot save. */
  alarm: string | undefined;
  /** The room listens on the network. */
  isShared = false;
  private noticeTimer: NodeJS.Timeout | undefined;
  private readonly absence = new Absence((since) => this.emit("returned", since));
  private madeConsole: ConsoleTile | undefined;

  constructor(
    readonly team: Team,
    private readonly dispatch: (line: string, viewer?: Viewer) => Promise<string>,
  ) {
    super();
    const { room, settings } = team.site;
    this.keymap = keymapFor(settings);
    team.site.config.onChange = () => {
      this.keymap = keymapFor(settings);
      this.painter.allChanged();
      announceSettings(this);
    };
    this.opener = new Opener(this);
    this.attention = new Attention(this);
    this.alerts = new Alerts(this);
    this.guard = new DialogGuard(this);
    this.roster = new Roster(room, settings, team.site.operator.name, () => {
      this.painter.chromeChanged();
      this.madeConsole?.changed();
    });
    this.channels = new ChannelList(this);
    this.workspace.on("changed", () => this.painter.allChanged());
    this.workspace.on("changed", () => this.channels.look()).on("focused", () => this.channels.look());
    team.on("changed", () => this.painter.chromeChanged());
    announceUnguarded(this);
  }

  get roomName(): string {
    return this.team.site.name;
  }

  get title(): string {
    const { seat, name } = this.workspace.focused;
    const { mentions } = this.channels;
    const marks = `${this.team.needy.length > 0 ? "(!) " : ""}${mentions > 0 ? `(@${countText(mentions)}) ` : ""}`;
    return `${marks}${seat?.pane.emulator.title || name} · ${this.roomName}`;
  }

  /** Made on first use: a room that never shows it does not pay for it. */
  get console(): ConsoleTile {
    this.madeConsole ??= new ConsoleTile(this);
    return this.madeConsole;
  }

  get hasConsole(): boolean {
    return this.madeConsole !== undefined;
  }

  /** The terminal that sets the size and gets the clipboard. A read-only one never does. */
  get latestViewer(): Viewer | undefined {
    return this.viewers.find(({ isReadOnly }) => !isReadOnly);
  }

  seatFor(name: string | undefined): Seat {
    const { seat } = this.workspace.tileFor(name);
    if (!seat) throw new Refusal("The console runs no program. Name a pane.");
    return seat;
  }

  complete(line: string): Candidate[] {
    const windows = this.workspace.windows.map(({ name }) => name);
    return completeLine(line, commands, { panes: this.team.names, windows, channels: this.channels.names });
  }

  /** Runs a command line as the operator, and resolves to what it prints. */
  async run(line: string, viewer?: Viewer): Promise<string> {
    return this.dispatch(inOurWords(line, commands), viewer);
  }

  attach(offer: TerminalOffer, link: TerminalLink): Viewer {
    const { settings } = this.team.site;
    const viewer: Viewer = new Viewer({
      ...{ offer, link, looks: this.team.looks, escapeMs: settings.escape_ms, usesMouse: settings.mouse },
      input: (inputs) => this.onInputs(viewer, inputs),
      text: (bytes) => {
        if (!offer.isReadOnly) this.absence.end();
        return this.keyboard.readText(viewer, bytes);
      },
      learned: () => this.onLearned(),
    });
    if (!offer.isReadOnly && !this.latestViewer) this.tellFocus(true);
    this.touchedBy(viewer);
    if (!offer.isReadOnly) this.tell(settingsNotice(this), true);
    this.painter.paintNow();
    this.channels.look();
    return viewer;
  }

  detach(viewer: Viewer, parting?: Parting): void {
    if (!this.viewers.includes(viewer)) return;
    this.setViewers(this.viewers.filter((each) => each !== viewer));
    viewer.close(
      parting ?? { message: `Detached. The room goes on; come back with: agentmux attach ${roomFlag(this.roomName)}` },
    );
    if (!viewer.isReadOnly && !this.latestViewer) {
      this.absence.begin();
      this.tellFocus(false);
    }
    this.followSize();
  }

  resize(viewer: Viewer, size: Size): void {
    viewer.resize(size);
    this.touchedBy(viewer);
    this.followSize();
  }

  /** The operator did something at this terminal. */
  touchedBy(viewer: Viewer): void {
    if (!viewer.isReadOnly) this.absence.end();
    if (this.viewers[0] === viewer) return;
    this.setViewers([viewer, ...this.viewers.filter((each) => each !== viewer)]);
    this.followSize();
  }

  tell(text: string | undefined, isError = false): void {
    if (!text && !this.notice) return;
    clearTimeout(this.noticeTimer);
    this.notice = text ? { text: oneLine(text, 1000), isError } : undefined;
    if (text) this.noticeTimer = setTimeout(() => this.tell(undefined), noticeMs);
    this.painter.chromeChanged();
  }

  /** Panes use the login of the terminal that was used last: another's ssh-agent may have gone with its link. */
  private setViewers(viewers: readonly Viewer[]): void {
    const before = this.latestViewer;
    this.viewers = viewers;
    if (this.latestViewer && this.latestViewer !== before) this.team.site.environment.follow(this.latestViewer.env);
  }

  private onInputs(viewer: Viewer, inputs: readonly Input[]): void {
    if (this.workspace.isEmpty) return;
    this.keyboard.read(viewer, inputs);
    const { focused } = this.workspace;
    if (focused instanceof PaneTile) focused.flush();
    if (!focused.seat || this.painter.isStale) this.painter.paintNow();
  }

  /** A terminal reports no change of focus when it attaches or detaches. An agent works on, so it is not told. */
  private tellFocus(isFocused: boolean): void {
    const { workspace } = this;
    if (!workspace.isEmpty && !workspace.focused.seat?.agent) workspace.focused.focusChanged(isFocused);
  }

  private onLearned(): void {
    for (const { pane } of this.team.seats) {
      if (pane.emulator.modes.colourSchemeReports) pane.write(this.team.looks.colourSchemeReport);
    }
    this.painter.soon();
    this.emit("greeted");
  }

  /** A terminal that has become too small says so, and leaves the panes their size. */
  private followSize(): void {
    const size = this.latestViewer?.size;
    const isUsable = size && size.cols >= terminalSizeMin.cols && size.rows >= terminalSizeMin.rows;
    if (isUsable && !sameSize(size, this.workspace.size)) this.workspace.resize(size);
    this.painter.allChanged();
  }
}
