// Writing a message or a /command: whom it will reach, completion, and sending it.

import type { Point } from "../../../panes/geometry.js";
import type { Candidate } from "../../commands/completion.js";
import type { Reach } from "../../room/conversation/saying.js";
import type { ChannelSummary } from "../../room/conversation/unread.js";
import type { Member, Message } from "../../room/types.js";
import { lineOf } from "../../shared/command-line.js";
import { messageBytesMax } from "../../shared/limits.js";
import { checkedMentionsIn, mentionsIn, openingMentionsIn } from "../../shared/mentions.js";
import { everyone, wholeChannel } from "../../shared/names.js";
import { failureOf } from "../../shared/refusal.js";
import { Completer } from "../completer.js";
import type { Editor } from "../editor.js";
import { colours, dim, type Line, lineWidth, plain, type Span } from "../spans.js";
import type { Typing } from "../tile.js";
import type { Ui } from "../ui.js";
import { general } from "./channel-list.js";
import { highlighted } from "./entries.js";

interface ComposerOptions {
  readonly editor: Editor;
  /** It writes to the place that the console shows. Any other writes to #general. */
  readonly isInConsole?: boolean;
  /** Goes below what was written, which may then be nothing. */
  readonly attachment?: string | undefined;
  /** A message has gone out, or a command has run and printed this. */
  done(command?: { line: string; output: string }): void;
  changed(): void;
}

export class Composer {
  readonly completer: Completer;
  private readonly editor: Editor;
  /** Why the last Enter did nothing. It stays until the next key. */
  problem = "";
  /** The last recipients, shown in the empty field. Typing on takes them; `@`, `/` and Backspace turn them down. */
  offer = "";
  /** The id of the message that Enter replaces. */
  editing: number | undefined;

  constructor(
    private readonly ui: Ui,
    private readonly options: ComposerOptions,
  ) {
    this.editor = options.editor;
    this.completer = new Completer(this.editor, (typed) => this.candidates(typed));
  }

  get hasDraft(): boolean {
    return this.editor.text !== "";
  }

  edit({ id, text }: Message): void {
    this.editor.clear();
    this.editor.replace(0, 0, text);
    [this.editing, this.offer] = [id, ""];
  }

  input(typing: Typing): void {
    this.problem = "";
    if (this.editing && typing.type === "key" && ["Esc", "Ctrl-c"].includes(typing.name)) {
      this.editing = undefined;
      return this.editor.clear();
    }
    if (typing.type === "key" && typing.name === "Enter") return void this.submit();
    if (this.offer && !this.editor.text) {
      const isText = typing.type === "paste" || /^[^@/!]/.test(typing.text);
      if (isText) this.editor.replace(0, 0, this.offer);
      if (typing.type === "key" && ["Backspace", "Ctrl-u", "Ctrl-w", "Ctrl-c", "Esc"].includes(typing.name))
        this.offer = "";
    }
    this.completer.input(typing);
  }

  /** What Enter will do. */
  intent(width: number): Line {
    const { roster } = this.ui;
    const typed = this.editor.typed || this.offer;
    if (this.editing) return [plain(`Enter saves #${this.editing}`, colours.yellow), dim(" · Esc cancels")];
    if (this.commandLine() !== undefined) return [dim("Enter runs the command")];
    if (Buffer.byteLength(this.editor.text) > messageBytesMax)
      return [plain(`over ${messageBytesMax / 1024} KB`, colours.red)];
    let to: string[];
    try {
      to = this.recipients(typed);
    } catch {
      return [plain(/@\S*$/.test(typed) ? "Tab completes the name" : "unknown name", colours.yellow)];
    }
    const { channel, thread, reach } = this.place;
    if (channel?.isArchived) return [plain("archived", colours.yellow)];
    const named = to.map((name) => name.replace(/^!/, ""));
    const outsider = named.find((name) => this.isOutsider(name));
    if (outsider) return [plain(`${outsider} cannot read this`, colours.yellow)];
    const reached =
      named.length === 0 ? reach?.plain : named.includes(wholeChannel) ? reach?.channel : (reach?.always ?? []);
    const isWoken = ({ name, tags }: Member): boolean =>
      (reached ?? [name]).includes(name) ||
      (!this.isOutsider(name) && [name, everyone, ...tags].some((each) => named.includes(each)));
    const woken = roster.agents.filter((agent) => !agent.isPaused && isWoken(agent));
    const isForAll = (named.length === 0 || named.includes(everyone)) && !thread && roster.agents.every(isWoken);
    if (woken.length === 0 && roster.agents.some(isWoken)) return [plain("held until /resume", colours.yellow)];
    if (woken.length === 0) return [dim("Enter wakes nobody")];
    const names = woken.flatMap(({ name }, index): Span[] => [dim(index > 0 ? ", " : ""), roster.named(name)]);
    const verb = to.some((name) => name.startsWith("!")) ? "steers" : "wakes";
    const line = [dim(`Enter ${verb} ${isForAll && woken.length > 1 ? "everyone: " : ""}`), ...names];
    if (woken.length === 1 || lineWidth(line) <= width) return line;
    return [dim(`Enter ${verb} ${isForAll ? "everyone" : `${woken.length} agents`}`)];
  }

  /** The rows round the cursor, and the cursor among them. */
  view(width: number, rowsMax: number): { lines: Line[]; cursor: Point } {
    const { editor } = this;
    if (!editor.text) {
      const shown = this.offer ? plain(this.offer) : dim(this.placeholder);
      return { lines: [[{ ...shown, isDim: true }]], cursor: { x: Math.min(this.offer.length, width), y: 0 } };
    }
    const { rows, cursor } = editor.layOut(width);
    const first = Math.max(0, Math.min(cursor.y - (rowsMax >> 1), rows.length - rowsMax));
    const { roster } = this.ui;
    const lines = rows.slice(first, first + rowsMax).map(({ start, text }) => {
      const typed = editor.typed.slice(start, start + text.length);
      return highlighted(text, mentionsIn(typed, roster.mentionable), roster);
    });
    return { lines, cursor: { x: cursor.x, y: cursor.y - first } };
  }

  private get place(): {
    channel?: ChannelSummary | undefined;
    thread?: number | undefined;
    reach?: Reach | undefined;
  } {
    const { current, shown, reach } = this.ui.channels;
    const isElsewhere = shown.channel !== general.channel || shown.thread !== undefined;
    return this.options.isInConsole || !isElsewhere ? { channel: current, thread: shown.thread, reach } : {};
  }

  private get placeholder(): string {
    const { channel, thread } = this.place;
    if (thread) return `reply in thread #${thread}`;
    return channel && channel.id !== general.channel
      ? `message ${this.ui.channels.labelOf(channel)}`
      : "message, @name or /help";
  }

  private isOutsider(name: string): boolean {
    const { channel } = this.place;
    const isPrivate = channel !== undefined && channel.kind !== "public";
    return isPrivate && this.ui.roster.names.includes(name) && !channel.members.includes(name);
  }

  /** A path such as /usr/bin is no command, and neither is pasted text. */
  private commandLine(): string | undefined {
    return !this.editing && /^\/[a-z-]*(\s|$)/i.test(this.editor.typed) ? this.editor.text.slice(1) : undefined;
  }

  private recipients(typed: string): string[] {
    const opening = openingMentionsIn(typed).length;
    // Further on in a private message, an outsider's name is only spoken of.
    const mentions = checkedMentionsIn(typed, this.ui.roster.mentionable).filter(
      ({ name }, index) => index < opening || !this.isOutsider(name),
    );
    return [...new Set(mentions.map(({ name, steers }) => (steers ? `!${name}` : name)))];
  }

  private candidates(typed: string): Candidate[] {
    if (this.commandLine() !== undefined && typed) {
      return this.ui.complete(typed.slice(1)).map((candidate) => ({ ...candidate, start: candidate.start + 1 }));
    }
    const partial = /(?<=^|[\s,(!])@[\p{L}\p{N}_-]*$/u.exec(typed.slice(-100))?.[0].toLowerCase();
    if (partial === undefined) return [];
    const stateOf = (name: string): string =>
      this.ui.team.seats.find((seat) => seat.name === name && seat.provider)?.state ?? "";
    const hasChannels = this.ui.channels.all.length > 1;
    return [...this.ui.roster.mentionable, everyone]
      .filter(
        (name) => name !== this.ui.roster.self && !this.isOutsider(name) && (hasChannels || name !== wholeChannel),
      )
      .filter((name) => `@${name}`.startsWith(partial))
      .map((name) => ({ text: `@${name}`, start: typed.length - partial.length, note: stateOf(name) }));
  }

  private async submit(): Promise<void> {
    const { editor, options, ui } = this;
    const { text } = editor;
    const typed = editor.typed || this.offer;
    const line = this.commandLine();
    const body = [text, options.attachment].filter(Boolean).join("\n");
    if (!body.trim()) return;
    editor.clear();
    this.completer.reset();
    try {
      if (line !== undefined) return options.done({ line, output: await ui.run(line) });
      if (this.editing) {
        await ui.run(lineOf(["edit", `${this.editing}`, "--", text]));
        this.editing = undefined;
        return;
      }
      const to = this.recipients(typed);
      const named = to
        .map((name) => name.replace("!", ""))
        .filter((name) => ![everyone, wholeChannel, ui.roster.self].includes(name));
      this.offer = named.map((name) => `@${name} `).join("");
      // With no flag for the place, `say` writes to the one that the console shows.
      const place = options.isInConsole ? [] : ["--channel", "general"];
      await ui.run(lineOf(["say", "--literal", ...place, ...to.flatMap((name) => ["--to", name]), "--", body]));
      options.done();
    } catch (error) {
      if (text) editor.restore();
      this.problem = failureOf(error).message;
    } finally {
      options.changed();
    }
  }
}
