// The operator's console: the transcript, and below it the composer, with the stick in its border.
import { type Row, textOf } from "../../../panes/cells.js";
import type { Flow } from "../../../panes/copy-selection.js";
import { type Cursor, cursorAt, type Frame, hiddenCursor } from "../../../panes/frame.js";
import { type Rect, type Size, sameSize } from "../../../panes/geometry.js";
import { PaneText } from "../../../panes/pane-text.js";
import type { Message } from "../../room/types.js";
import { consoleName } from "../../shared/names.js";
import { counted } from "../../shared/text.js";
import { Canvas } from "../canvas.js";
import { Editor } from "../editor.js";
import { bold, colours, fit, flowOf, type Line, lineWidth, outputLines, plain, rowOf, wrap } from "../spans.js";
import type { Tile, Typing } from "../tile.js";
import type { Ui } from "../ui.js";
import { general, type Place } from "./channel-list.js";
import { Composer } from "./composer.js";
import { headingLines } from "./heading.js";
import { Transcript } from "./transcript.js";

export class ConsoleTile implements Tile {
  readonly name = consoleName;
  readonly transcript: Transcript;
  cursor: Cursor = hiddenCursor;
  private composer: Composer;
  /** Those of other places that hold a draft, which must not be sent to the wrong one. */
  private readonly setAside = new Map<string, Composer>();
  private readonly canvas = new Canvas();
  private readonly boxes = {
    transcript: this.canvas.box({ top: 0, left: 0, right: 0 }),
    popup: this.canvas.box({ left: 0, right: 0 }),
    editor: this.canvas.box({ left: 0, right: 0, bottom: 0, border: "line", padding: { left: 1 } }),
    intent: this.canvas.box({ left: 2, height: 1 }),
    footer: this.canvas.box({ left: 2, bottom: 0, height: 1 }),
  };
  private size: Size = { cols: 76, rows: 48 };
  private isFocused = false;
  /** Undefined while they are out of date. */
  private drawn: { rows: Row[]; view: ReturnType<Transcript["view"]> } | undefined;
  private painted: Row[] | undefined;

  constructor(private readonly ui: Ui) {
    this.transcript = new Transcript(
      ui.team.site.room,
      ui.roster,
      () => this.changed(),
      () => ui.viewers.length > 0,
    );
    this.composer = this.newComposer();
  }

  /** Shows a place in it, and gives it the focus. */
  async open(place: Place, event?: number): Promise<void> {
    this.ui.workspace.focus(this);
    await this.show(place, event);
  }

  async jumpTo(message: number): Promise<void> {
    const { room, operator } = this.ui.team.site;
    const { channel, event } = await room.locate({ member: operator.id, id: message });
    await this.open({ channel }, event);
  }

  async show(place: Place, event?: number): Promise<void> {
    const { channels, copying } = this.ui;
    const keyOf = ({ channel, thread }: Place): string => `${channel} ${thread}`;
    if (copying.sessionOf(this)) copying.leave(this);
    if (this.composer.hasDraft || keyOf(channels.shown) === keyOf(general))
      this.setAside.set(keyOf(channels.shown), this.composer);
    this.composer = this.setAside.get(keyOf(place)) ?? this.newComposer();
    this.setAside.delete(keyOf(place));
    channels.shown = place;
    await this.transcript.show(place, event);
    await channels.refresh();
  }

  async edit(message: Message): Promise<void> {
    const isShown = message.channelId === this.ui.channels.shown.channel;
    await (isShown ? this.ui.workspace.focus(this) : this.jumpTo(message.id));
    this.composer.edit(message);
    this.changed();
  }

  changed(): void {
    this.drawn = undefined;
    this.ui.painter.tileChanged(this);
  }

  resize(size: Size): void {
    if (!sameSize(size, this.size)) this.drawn = undefined;
    this.size = size;
  }

  paint(frame: Frame, rect: Rect, isWhole: boolean): void {
    const { rows } = this.draw();
    if (!isWhole && rows === this.painted) return;
    this.painted = rows;
    for (const [y, row] of rows.entries()) frame.draw(rect.x, rect.y + y, rect.cols, row);
  }

  input(typing: Typing): void {
    if (typing.type === "key" && typing.action === "release") return;
    const page = Math.max(1, this.size.rows - 6);
    const name = typing.type === "key" ? typing.name : "";
    const { shown } = this.ui.channels;
    if (name === "Alt-Up" || name === "Alt-Down") this.step(name === "Alt-Up" ? -1 : 1);
    else if (name === "Esc" && this.composer.editing) this.composer.input(typing);
    else if (name === "Esc" && shown.thread && !this.transcript.isScrolled) void this.show({ channel: shown.channel });
    else if (name === "PageUp" || name === "PageDown") this.transcript.scroll(name === "PageUp" ? -page : page);
    else if (name === "Esc" && this.transcript.isScrolled) this.toEnd();
    else this.composer.input(typing);
    if (name === "PageDown") this.ui.channels.look();
    // A burst of keys is drawn once, when all of it has been read.
    this.drawn = undefined;
    this.ui.painter.soon();
  }

  focusChanged(isFocused: boolean): void {
    this.isFocused = isFocused;
    this.drawn = undefined;
    this.ui.painter.soon();
  }

  wheel(rows: number): boolean {
    this.transcript.scroll(rows);
    if (rows > 0 && !this.transcript.isScrolled) this.ui.channels.look();
    this.changed();
    return true;
  }

  screenLines(): readonly string[] {
    return this.draw().rows.map((row) => textOf(row).trimEnd());
  }

  text(): PaneText {
    const { rows, view } = this.draw();
    const above = view.above.map((line) => rowOf(line, this.size.cols));
    return PaneText.of(Buffer.alloc(0), [...above, ...rows], this.size.cols);
  }

  flows(): Flow[] {
    const { above, shown } = this.draw().view;
    return [...above, ...shown].map(flowOf);
  }

  private newComposer(): Composer {
    const changed = (): void => this.changed();
    return new Composer(this.ui, {
      editor: new Editor(),
      isInConsole: true,
      changed,
      done: (command) => this.onDone(command),
    });
  }

  private toEnd(): void {
    if (this.transcript.isScrolled) void this.transcript.toBottom().then(() => this.ui.channels.look());
  }

  private step(by: 1 | -1): void {
    const { own, shown } = this.ui.channels;
    const next = own.at((own.findIndex(({ id }) => id === shown.channel) + by) % own.length);
    if (next && own.length > 1) void this.show({ channel: next.id });
  }

  private onDone(command: { line: string; output: string } | undefined): void {
    // A command that prints nothing may have jumped to a message, or acted on one that was scrolled to.
    if (command && !command.output) return;
    this.toEnd();
    if (!command) return;
    const { line, output } = command;
    this.transcript.note((width) => [[], fit([bold(`/${line}`)], width), ...outputLines(output, width)], true);
  }

  /** While scrolled back, how much lies below matters more than the stick, which the status line has too. */
  private footer(rowsBelow: number, width: number): Line {
    const below = this.transcript.hasMoreBelow ? "more · Esc to the end" : rowsBelow > 0 && counted(rowsBelow, "line");
    return below ? [plain(`↓ ${below}`, colours.yellow)] : this.ui.roster.stickLine(width);
  }

  private draw(): NonNullable<ConsoleTile["drawn"]> {
    if (this.drawn) return this.drawn;
    const { canvas, boxes, composer, size } = this;
    const editor = composer.view(Math.max(1, size.cols - 4), Math.max(1, Math.floor(size.rows / 3)));
    const editorTop = Math.max(0, size.rows - editor.lines.length - 2);
    const above = composer.problem
      ? wrap([plain(composer.problem, colours.red)], size.cols)
      : composer.completer.lines(size.cols);
    const popup = above.slice(0, Math.max(0, editorTop - 1));
    const transcriptRows = Math.max(0, editorTop - popup.length);
    const heading = transcriptRows > 1 ? headingLines(this.ui, size.cols) : [];
    const entries = this.transcript.view(size.cols, transcriptRows - heading.length);
    const view = { ...entries, shown: [...heading, ...entries.shown] };
    const labelWidth = size.cols - 6;
    const asLabel = (line: Line): Line => [plain(" "), ...fit(line, labelWidth), plain(" ")];
    const footer = asLabel(this.footer(view.below, labelWidth));
    const intent = asLabel(composer.intent(labelWidth));

    const rows = canvas.draw(size, () => {
      Object.assign(boxes.transcript, { height: transcriptRows });
      Object.assign(boxes.popup, { top: transcriptRows, height: popup.length, hidden: popup.length === 0 });
      Object.assign(boxes.footer, { width: lineWidth(footer) });
      Object.assign(boxes.editor, { height: size.rows - editorTop });
      Object.assign(boxes.intent, { top: editorTop, width: lineWidth(intent) });
      boxes.editor.style.border = this.isFocused ? { fg: colours.green } : { blink: true };
      canvas.write(boxes.transcript, view.shown);
      canvas.write(boxes.popup, popup);
      canvas.write(boxes.footer, [footer]);
      canvas.write(boxes.editor, editor.lines);
      canvas.write(boxes.intent, [intent]);
    });
    this.cursor = cursorAt({ x: editor.cursor.x + 2, y: editorTop + 1 + editor.cursor.y });
    this.drawn = { rows, view };
    return this.drawn;
  }
}
