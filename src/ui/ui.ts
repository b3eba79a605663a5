// The room as terminals see it: joins the team's panes to windows, and viewers to the painter and the keyboard.
import { EventEmitter } from "node:events";
import type { Input } from "../../keymaps/decoder.js";
import { type Keymap, keymaps } from "../../keymaps/presets.js";
import { type Direction, type Size, sameSize } from "../../panes/geometry.js";
import type { Occupant } from "../agents/occupants.js";
import type { Seat } from "../agents/seat.js";
import type { Team } from "../agents/team.js";
import { type Candidate, completeLine } from "../commands/completion.js";
import { commands } from "../commands/table.js";
import { terminalSizeMin } from "../shared/limits.js";
import type { Parting, TerminalOffer } from "../shared/protocol.js";
import { failureOf, Refusal } from "../shared/refusal.js";
import { clockTime, oneLine } from "../shared/text.js";
import { Attention } from "./attention.js";
import { ConsoleTile } from "./console/console-tile.js";
import { Copying } from "./copying.js";
import { Keyboard } from "./keyboard.js";
import { Dialogs } from "./overlays/dialogs.js";
import { Overlays } from "./overlays/overlays.js";
import { Painter } from "./painter.js";
import { PaneTile } from "./pane-tile.js";
import { Pointer } from "./pointer.js";
import { Roster } from "./roster.js";
import { bold, colours, dim, plain, wrap } from "./spans.js";
import type { Tile } from "./tile.js";
import { type TerminalLink, Viewer } from "./viewer.js";
import { Workspace } from "./workspace.js";

const noticeMs = 5000;

interface Opening {
  /** Finishes the layout, so that programs start at their final size. */
  placed?(): void;
  readonly ready?: Promise<unknown> | undefined;
}

export class Ui extends EventEmitter<{ greeted: []; returned: []; deserted: [] }> {
  readonly workspace = new Workspace(() => this.console);
  readonly painter = new Painter(this);
  readonly keyboard = new Keyboard(this);
  readonly pointer = new Pointer(this);
  readonly copying = new Copying(this);
  readonly dialogs = new Dialogs(this);
  readonly overlays = new Overlays(() => this.painter.allChanged());
  readonly attention: Attention;
  readonly roster: Roster;
  readonly keymap: Keymap;
  /** The one used last comes first. */
  viewers: readonly Viewer[] = [];
  /** A line in place of the status line, until the next key. */
  notice: { readonly text: string; readonly isError: boolean } | undefined;
  private noticeTimer: NodeJS.Timeout | undefined;
  private madeConsole: ConsoleTile | undefined;

  constructor(
    readonly team: Team,
    /** Runs a command line as the operator, and resolves to what it prints. */
    readonly run: (line: string, viewer?: Viewer) => Promise<string>,
  ) {
    super();
    const { room, settings } = team.site;
    const preset = keymaps[settings.keymap];
    const merged = (own: Keymap["root"], users: Keymap["root"]) =>
      Object.fromEntries(Object.entries({ ...own, ...users }).filter(([, line]) => line));
    this.keymap = {
      prefix: settings.prefix ?? preset.prefix,
      prefixed: merged(preset.prefixed, settings.keys),
      root: merged(preset.root, settings.root_keys),
    };
    this.attention = new Attention(this);
    this.roster = new Roster(room, () => {
      this.painter.chromeChanged();
      this.madeConsole?.changed();
    });
    this.workspace.on("changed", () => this.painter.allChanged());
    team.on("changed", () => this.painter.chromeChanged()).on("removed", (seat) => this.removeTileOf(seat));
    room.listen((events) => events.some(({ type }) => type === "message") && this.markSeen());
  }

  get roomName(): string {
    return this.team.site.name;
  }

  get title(): string {
    const { seat, name } = this.workspace.focused;
    return `${this.team.needy.length > 0 ? "(!) " : ""}${seat?.pane.emulator.title || name} · ${this.roomName}`;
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
    return completeLine(line, commands, this.team.names);
  }

  /** Gives each occupant a pane in the shown window, and starts them after `placed`, once `ready`. */
  async open(occupants: readonly Occupant[], { placed, ready }: Opening = {}): Promise<Seat[]> {
    const seats = await this.team.add(occupants);
    this.workspace.add(seats.map((seat) => this.tileOf(seat)));
    placed?.();
    const start = (): void => {
      for (const seat of seats) this.team.start(seat);
    };
    if (ready) void ready.then(start);
    else start();
    return seats;
  }

  openBeside(tile: Tile, side: Direction, command: string | undefined): Promise<Seat> {
    if (!this.workspace.windowOf(tile).canSplit(tile, side)) {
      throw new Refusal("There is no room for another pane here. Close one, or open a window.");
    }
    return this.openOne(command, (added) => this.workspace.split(tile, added, side));
  }

  openWindow(name: string | undefined, command: string | undefined): Promise<Seat> {
    return this.openOne(command, (added) => this.workspace.addWindow(added, name));
  }

  async close(tile: Tile): Promise<void> {
    if (tile.seat) await this.team.remove(tile.seat);
    else this.workspace.hideConsole();
  }

  attach(offer: TerminalOffer, link: TerminalLink): Viewer {
    const { settings, environment } = this.team.site;
    const viewer: Viewer = new Viewer({
      ...{ offer, link, looks: this.team.looks, escapeMs: settings.escape_ms, usesMouse: settings.mouse },
      input: (inputs) => this.onInputs(viewer, inputs),
      learned: () => this.onLearned(),
    });
    const wasDeserted = !this.latestViewer;
    this.viewers = [viewer, ...this.viewers];
    if (!offer.isReadOnly) environment.follow(offer.env);
    if (!offer.isReadOnly && wasDeserted) this.emit("returned");
    this.followSize();
    this.painter.paintNow();
    this.markSeen();
    return viewer;
  }

  detach(viewer: Viewer, parting?: Parting): void {
    if (!this.viewers.includes(viewer)) return;
    this.viewers = this.viewers.filter((each) => each !== viewer);
    viewer.close(
      parting ?? { message: `Detached. The room goes on; come back with: agentmux attach -r ${this.roomName}` },
    );
    if (!viewer.isReadOnly && !this.latestViewer) this.emit("deserted");
    this.followSize();
  }

  resize(viewer: Viewer, size: Size): void {
    viewer.resize(size);
    this.touchedBy(viewer);
    this.followSize();
  }

  /** The operator did something at this terminal. */
  touchedBy(viewer: Viewer): void {
    if (this.notice) this.tell(undefined);
    if (this.viewers[0] === viewer) return;
    this.viewers = [viewer, ...this.viewers.filter((each) => each !== viewer)];
    this.followSize();
  }

  tell(text: string | undefined, isError = false): void {
    clearTimeout(this.noticeTimer);
    this.notice = text ? { text: oneLine(text, 1000), isError } : undefined;
    if (text) this.noticeTimer = setTimeout(() => this.tell(undefined), noticeMs);
    this.painter.chromeChanged();
  }

  async runAndShow(line: string, viewer: Viewer | undefined): Promise<void> {
    try {
      this.showOutput(line, await this.run(line, viewer));
    } catch (error) {
      this.tell(failureOf(error).message, true);
    }
  }

  showOutput(line: string, output: string): void {
    if (output.includes("\n")) this.dialogs.text(oneLine(line), output);
    else if (output) this.tell(output);
  }

  noteNeed({ name, need }: Seat): void {
    const spans = [
      dim(`${clockTime(need!.since)} `),
      bold("! ", colours.yellow),
      this.roster.named(name),
      plain(` ${need!.text}`, colours.yellow),
    ];
    this.madeConsole?.transcript.note((width) => wrap(spans, width));
  }

  private async openOne(command: string | undefined, place: (tile: Tile) => void): Promise<Seat> {
    const { team } = this;
    const [seat] = await team.add(command ? team.plan({ cmd: [command] }, team.site.cwd) : [team.shell()]);
    place(this.tileOf(seat!));
    team.start(seat!);
    return seat!;
  }

  private tileOf(seat: Seat): Tile {
    seat.pane.on("fault", console.error);
    seat.pane.on("signal", (signal) => {
      if (signal.type === "title") this.painter.chromeChanged();
      else this.attention.relay(seat, signal);
    });
    return new PaneTile(seat, {
      changed: (tile) => this.painter.tileChanged(tile),
      notice: (text) => this.tell(text, true),
      run: (line) => this.keyboard.runBound(line, this.latestViewer),
    });
  }

  private removeTileOf(seat: Seat): void {
    const tile = this.workspace.tiles.find((each) => each.seat === seat);
    if (!tile) return;
    this.copying.leave(tile);
    this.workspace.remove(tile);
  }

  private onInputs(viewer: Viewer, inputs: readonly Input[]): void {
    if (this.workspace.isEmpty) return;
    for (const input of inputs) if (this.viewers.includes(viewer)) this.keyboard.handle(viewer, input);
    const { focused } = this.workspace;
    if (focused instanceof PaneTile) focused.flush();
    if (!focused.seat || this.painter.isStale) this.painter.paintNow();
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

  /** What the console has shown at a terminal is no longer in the operator's inbox. */
  private markSeen(): void {
    const { room, operator } = this.team.site;
    const isShown =
      this.madeConsole && !this.workspace.isEmpty && this.workspace.window.placement.tiles.has(this.madeConsole);
    if (isShown && this.latestViewer) void room.markAllRead(operator.id);
  }
}
