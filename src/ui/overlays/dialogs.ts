// The overlays that keys open. Each ends by running an ordinary command line.

import { widthOf } from "../../../panes/graphemes.js";
import type { SearchInput } from "../../commands/search.js";
import type { Note } from "../../room/memory/notes.js";
import { lineOf } from "../../shared/command-line.js";
import type { Question } from "../../shared/question.js";
import { failureOf } from "../../shared/refusal.js";
import type { RoomStatus } from "../../shared/socket/status.js";
import { counted, oneLine } from "../../shared/text.js";
import { Composer } from "../console/composer.js";
import { showDiff } from "../diff/diff-overlay.js";
import { Editor } from "../editor.js";
import { bold, colours, dim, type Line, plain, wrap } from "../spans.js";
import type { Ui } from "../ui.js";
import type { Viewer } from "../viewer.js";
import { showNotes } from "./notes-view.js";
import type { Overlay } from "./overlays.js";
import { SearchView, typedForm } from "./search-view.js";
import { listOverlay, nameOf, promptOverlay, questionOverlay, textOverlay } from "./widgets.js";

export class Dialogs {
  /** Kept, for their histories and for a message that Esc put aside. */
  private readonly editors = {
    command: new Editor(),
    search: new Editor(),
    handoff: new Editor(),
    message: new Editor(),
  };

  private searchView: SearchView | undefined;

  constructor(private readonly ui: Ui) {}

  async runAndShow(line: string, viewer: Viewer | undefined): Promise<void> {
    const { ui } = this;
    try {
      this.showOutput(line, await ui.run(line, viewer));
    } catch (error) {
      const { message } = failureOf(error);
      // The way out comes last in an error, where the status line would cut it off.
      if (widthOf(message) + 2 > ui.workspace.size.cols) this.text(oneLine(line), message);
      else ui.tell(message, true);
    }
  }

  text(title: string, text: string): void {
    this.ui.overlays.open(textOverlay(title, text, () => this.ui.overlays.close()));
  }

  command(start: string): void {
    const { ui } = this;
    const editor = this.editors.command;
    editor.clear();
    editor.replace(0, 0, start);
    const hint = "Enter runs · Tab completes · Esc closes";
    const submit = (line: string): void => this.finishWith(line.replace(/^\s*\//, ""));
    ui.overlays.open(promptOverlay({ title: "Command", hint, editor, complete: (line) => ui.complete(line), submit }));
  }

  /** Asks for the word that ends a command line, such as a new name. */
  lastWordOf(line: string, start: string): void {
    const editor = new Editor();
    editor.replace(0, 0, start);
    const submit = (word: string): void => this.finishWith(word.trim() && `${line} ${lineOf(["--", word.trim()])}`);
    this.ui.overlays.open(promptOverlay({ title: oneLine(line), hint: "Enter runs · Esc closes", editor, submit }));
  }

  search(direction: "up" | "down", find: (query: string) => void): void {
    const editor = this.editors.search;
    editor.clear();
    const submit = (query: string): void => {
      this.ui.overlays.close();
      find(query);
    };
    this.ui.overlays.open(
      promptOverlay({ title: `Search ${direction}`, hint: "Enter finds · Esc closes", isLow: true, editor, submit }),
    );
  }

  searchMessages(input: SearchInput): void {
    this.searchView ??= new SearchView(this.ui);
    this.searchView.open(typedForm(input));
  }

  notes(first: readonly Note[], read: () => Promise<readonly Note[]>): void {
    showNotes(this.ui, first, read);
  }

  confirm(question: string, line: string): void {
    const { workspace, roster, overlays } = this.ui;
    const { focused } = workspace;
    const affected = line.startsWith("window") ? workspace.window.tiles.filter(({ seat }) => seat) : [focused];
    overlays.open({
      title: oneLine(question),
      hint: "y: yes · other keys: no",
      view: ({ cols }) => ({
        lines: [
          line.startsWith("stick") ? roster.stickLine(cols, focused) : affected.map(({ name }) => bold(`${name} `)),
        ],
      }),
      // If the focus has moved meanwhile, a yes would hit a pane that the question was not about.
      input: (typing) =>
        this.finishWith(nameOf(typing).toLowerCase() === "y" && focused === workspace.focused ? line : ""),
    });
  }

  ask(question: Question): Promise<boolean> {
    const { keyboard, overlays } = this.ui;
    // What was typed before the question showed is no answer to it.
    keyboard.release();
    return new Promise((resolve) => {
      const overlay = questionOverlay(question, (isYes) => {
        resolve(isYes);
        overlays.close();
      });
      overlays.open(Object.assign(overlay, { closed: () => resolve(false) }));
    });
  }

  /** To the focused agent, unless another is named. With a quote, the message is a comment on it. */
  message(quote?: { from: string; text: string; to?: string | undefined }): void {
    const { ui } = this;
    const fence = "`".repeat(Math.max(2, ...(quote?.text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    const composer = new Composer(ui, {
      editor: this.editors.message,
      attachment: quote && `From ${quote.from}:\n${fence}\n${quote.text.trimEnd()}\n${fence}`,
      done: (command) => {
        ui.overlays.close(overlay);
        this.showOutput(command?.line ?? "", command?.output ?? "Sent.");
      },
      changed: () => ui.overlays.changed(),
    });
    const { seat } = ui.workspace.focused;
    const to = quote?.to ?? (seat?.provider ? seat.name : undefined);
    composer.offer = to ? `@${to} ` : "";
    const overlay: Overlay = {
      title: quote ? `Send ${counted(quote.text.trimEnd().split("\n").length, "line")} with a comment` : "Message",
      isLow: quote !== undefined,
      hint: "Enter sends · Shift-Enter adds a line · Esc keeps it",
      input: (typing) => composer.input(typing),
      view({ cols, rows }) {
        const { lines, cursor } = composer.view(cols - 1, Math.max(1, rows >> 1));
        const below = composer.problem ? wrap([plain(composer.problem, colours.red)], cols) : [composer.intent(cols)];
        return { lines: [...lines, ...composer.completer.lines(cols), ...below], cursor };
      },
    };
    ui.overlays.open(overlay);
  }

  diff(): Promise<void> {
    return showDiff(this.ui);
  }

  handOver(): void {
    const { roster, team, workspace, overlays } = this.ui;
    const stick = roster.stickOf(workspace.focused);
    const seats = team.seats.filter(
      ({ agent, member, state, name }) => (agent || member) && state !== "exited" && name !== stick?.holder,
    );
    const lines = seats.map(({ name, state, provider }) => [roster.named(name), dim(provider ? `  ${state}` : "")]);
    const nobody = stick?.queue[0] ? "the longest waiter" : "nobody: free the stick";
    const selected = seats.findIndex(({ name }) => name === workspace.focused.name);
    this.choose("Hand the stick to", [...lines, [dim(nobody)]], selected, (index) => {
      const to = seats[index] ? ["--to", seats[index].name] : [];
      const submit = (text: string): void =>
        this.finishWith(lineOf(["stick", "pass", ...to, ...(text.trim() ? [`--next-action=${text}`] : [])]));
      const title = `What should ${seats[index]?.name ?? "the next holder"} do first?`;
      overlays.open(
        promptOverlay({ title, hint: "Enter hands over · Esc closes", editor: this.editors.handoff, submit }),
      );
    });
  }

  panes(): void {
    const { window } = this.ui.workspace;
    const tiles = window.tiles.toSorted((a, b) => window.numberOf(a) - window.numberOf(b));
    const numbers = tiles.map((tile) => window.numberOf(tile));
    const lines = tiles.map(({ name }, index) => [bold(`${numbers[index]} ${name}`)]);
    const chosen = (index: number): void => this.finishWith(lineOf(["focus", tiles[index]!.name]));
    this.choose("Panes", lines, tiles.indexOf(window.focused), chosen, numbers);
  }

  windows(): void {
    const { windows, window: shown } = this.ui.workspace;
    const lines = windows.map(({ number, name, tiles }) => [
      bold(`${number}:${name}`),
      dim(`  ${tiles.map((tile) => tile.name).join(" ")}`),
    ]);
    const numbers = windows.map(({ number }) => number);
    const chosen = (index: number): void => this.finishWith(`window select ${numbers[index]}`);
    this.choose("Windows", lines, windows.indexOf(shown), chosen, numbers);
  }

  rooms(rooms: readonly RoomStatus[]): void {
    const own = rooms.findIndex(({ room }) => room === this.ui.roomName);
    const lines = rooms.map(({ room, panes, sticks }) => [
      bold(room),
      plain(`  ${panes.map(({ name, provider, state }) => (provider ? `${name} (${state})` : name)).join(" ")}`),
      dim(`  ${sticks[0]?.checkout ?? ""}`),
    ]);
    this.choose("Rooms", lines, own, (index) =>
      this.finishWith(index === own ? "" : lineOf(["switch", rooms[index]!.room])),
    );
  }

  private showOutput(line: string, output: string): void {
    if (output.includes("\n")) this.text(oneLine(line), output);
    else if (output) this.ui.tell(output);
  }

  /** A line that has one of the `numbers` is also picked by that digit. */
  private choose(
    title: string,
    lines: readonly Line[],
    selected: number,
    chosen: (index: number) => void,
    numbers: readonly number[] = [],
  ): void {
    const key = (name: string, index: number): boolean => {
      const picked = name === "Enter" ? index : numbers.map(String).indexOf(name);
      if (picked >= 0) chosen(picked);
      if (name === "q") this.finishWith("");
      return picked >= 0 || name === "q";
    };
    this.ui.overlays.open(
      listOverlay({ title, hint: "Enter picks · ↑ ↓ move · Esc closes", selected, items: () => lines, key }),
    );
  }

  private finishWith(line: string): void {
    this.ui.overlays.close();
    if (line.trim()) this.ui.keyboard.runBound(line, this.ui.latestViewer);
  }
}
