// A text field with several lines, readline's keys and a history. It remembers which characters were pasted.
import type { Key } from "../../keymaps/key.js";
import { plainText } from "../shared/text.js";
import { EditorRows, type Rows, stepsOf } from "./editor-rows.js";
import type { Typing } from "./tile.js";

interface Draft {
  readonly text: string;
  /** The text with each pasted character blanked out. Mentions and commands are read from this. */
  readonly typed: string;
  readonly cursor: number;
}

const empty: Draft = { text: "", typed: "", cursor: 0 };
const pastedMark = "\ufffc";
const historyMax = 200;
const undoMax = 100;
const wordCharacter = /[\p{L}\p{N}_]/u;
const notSpace = /\S/;

/** A grapheme is looked for within this many code units of the cursor. */
const graphemeLengthMax = 64;

export class Editor {
  private readonly rows = new EditorRows();
  private draft = empty;
  private killed = empty;
  private undone: Draft[] = [];
  private history: Draft[] = [];
  /** While the history is being browsed: where, and the draft that it set aside. */
  private browsing: { index: number; setAside: Draft } | undefined;

  get text(): string {
    return this.draft.text;
  }

  get typed(): string {
    return this.draft.typed;
  }

  get cursor(): number {
    return this.draft.cursor;
  }

  /** Replaces the text between two offsets as if it had been typed. */
  replace(from: number, to: number, text: string, typed = text): void {
    const { draft } = this;
    const isMidWord = from === to && wordCharacter.test(text) && text.length === 1 && from > 0;
    if (!isMidWord) this.undone = [...this.undone.slice(-undoMax), draft];
    this.draft = {
      text: draft.text.slice(0, from) + text + draft.text.slice(to),
      typed: draft.typed.slice(0, from) + typed + draft.typed.slice(to),
      cursor: from + text.length,
    };
  }

  /** Empties the field. What it held can be had back with Up. */
  clear(): void {
    if (this.text && this.text !== this.history.at(-1)?.text)
      this.history = [...this.history.slice(-historyMax), this.draft];
    this.draft = empty;
    this.undone = [];
    this.browsing = undefined;
  }

  /** Puts back what was cleared last, in front of anything typed since. */
  restore(): void {
    const { text, typed } = this.history.at(-1) ?? empty;
    const { cursor } = this;
    this.replace(0, 0, text, typed);
    this.moveTo(text.length + cursor);
  }

  input(typing: Typing): void {
    const { cursor } = this;
    if (typing.type === "paste") {
      const text = plainText(typing.text);
      this.replace(cursor, cursor, text, text.replace(/\S/g, pastedMark));
    } else if (typing.text) this.replace(cursor, cursor, plainText(typing.text));
    else this.key(typing);
  }

  /** The text in rows of at most `width` cells, broken after spaces, and where the cursor is among them. */
  layOut(width: number): Rows {
    return this.rows.layOut(this.text, this.cursor, width);
  }

  private key({ name }: Key): void {
    const { cursor, text } = this;
    const lineStart = cursor === 0 ? 0 : text.lastIndexOf("\n", cursor - 1) + 1;
    const lineEnd = `${text}\n`.indexOf("\n", cursor);
    const actions: [keys: string, act: () => void][] = [
      ["Shift-Enter Alt-Enter Ctrl-j", () => this.replace(cursor, cursor, "\n")],
      ["Left Ctrl-b", () => this.moveTo(this.graphemeBefore())],
      ["Right Ctrl-f", () => this.moveTo(this.graphemeAfter())],
      ["Alt-b Alt-Left Ctrl-Left", () => this.moveTo(this.wordEdge(-1, wordCharacter))],
      ["Alt-f Alt-Right Ctrl-Right", () => this.moveTo(this.wordEdge(1, wordCharacter))],
      ["Home Ctrl-a", () => this.moveTo(lineStart)],
      ["End Ctrl-e", () => this.moveTo(lineEnd)],
      ["Up Ctrl-p", () => this.moveByRow(-1)],
      ["Down Ctrl-n", () => this.moveByRow(1)],
      ["Backspace Shift-Backspace Ctrl-h", () => this.replace(this.graphemeBefore(), cursor, "")],
      ["Delete Ctrl-d", () => this.replace(cursor, this.graphemeAfter(), "")],
      ["Ctrl-w", () => this.kill(this.wordEdge(-1, notSpace), cursor)],
      ["Alt-Backspace Ctrl-Backspace", () => this.kill(this.wordEdge(-1, wordCharacter), cursor)],
      ["Alt-d Ctrl-Delete", () => this.kill(cursor, this.wordEdge(1, wordCharacter))],
      ["Ctrl-u", () => this.kill(lineStart, cursor)],
      ["Ctrl-k", () => this.kill(cursor, lineEnd === cursor ? cursor + 1 : lineEnd)],
      ["Ctrl-y", () => this.replace(cursor, cursor, this.killed.text, this.killed.typed)],
      ["Ctrl-_ Ctrl-/ Ctrl-z", () => this.undo()],
      ["Ctrl-c", () => this.clear()],
    ];
    actions.find(([keys]) => keys.split(" ").includes(name))?.[1]();
  }

  private undo(): void {
    this.draft = this.undone.pop() ?? this.draft;
  }

  private moveTo(cursor: number): void {
    this.draft = { ...this.draft, cursor };
  }

  /** By the rows as they were last shown. Beyond the first and the last lies the history. */
  private moveByRow(step: 1 | -1): void {
    const { rows, cursor } = this.layOut(this.rows.width);
    const [row, next] = [rows[cursor.y + step], rows[cursor.y + step + 1]];
    if (!row) return this.browse(step);
    let [at, x] = [row.start, 0];
    for (const { text, width } of stepsOf(row.text)) {
      x += width;
      // The end of a row that only wrapped is the start of the next.
      if (x > cursor.x || at + text.length === next?.start) break;
      at += text.length;
    }
    this.moveTo(at);
  }

  private graphemeBefore(): number {
    const { text, cursor } = this;
    return cursor - (stepsOf(text.slice(Math.max(0, cursor - graphemeLengthMax), cursor)).at(-1)?.text.length ?? 0);
  }

  private graphemeAfter(): number {
    const { text, cursor } = this;
    return cursor + (stepsOf(text.slice(cursor, cursor + graphemeLengthMax))[0]?.text.length ?? 0);
  }

  /** Past what is no word, and then past the word. */
  private wordEdge(step: 1 | -1, inWord: RegExp): number {
    let at = this.cursor;
    const ahead = (): string | undefined => this.text[step > 0 ? at : at - 1];
    while (ahead() !== undefined && !inWord.test(ahead()!)) at += step;
    while (ahead() !== undefined && inWord.test(ahead()!)) at += step;
    return at;
  }

  private kill(from: number, to: number): void {
    if (from >= Math.min(to, this.text.length)) return;
    this.killed = { text: this.text.slice(from, to), typed: this.typed.slice(from, to), cursor: 0 };
    this.replace(from, to, "");
  }

  private browse(step: 1 | -1): void {
    const { index, setAside } = this.browsing ?? { index: this.history.length, setAside: this.draft };
    const next = index + step;
    if (next < 0 || next > this.history.length) return;
    this.browsing = next < this.history.length ? { index: next, setAside } : undefined;
    const draft = this.history[next] ?? setAside;
    this.draft = { ...draft, cursor: draft.text.length };
  }
}
