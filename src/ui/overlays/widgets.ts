// The shapes of overlay: a line to fill in, a list to pick from, a question, and text to read.
import { clamp } from "../../../panes/geometry.js";
import type { Candidate } from "../../commands/completion.js";
import type { Question } from "../../shared/question.js";
import { oneLine, plainText } from "../../shared/text.js";
import { Completer } from "../completer.js";
import type { Editor } from "../editor.js";
import { type Line, outputLines, plain, spread } from "../spans.js";
import type { Typing } from "../tile.js";
import type { Overlay } from "./overlays.js";

const promptRowsMax = 5;

export function nameOf(typing: Typing): string {
  return typing.type === "key" ? typing.name : "";
}

export function stepFor(key: string, page: number): number {
  const steps: [keys: string, rows: number][] = [
    ["Up k Ctrl-p Shift-Tab", -1],
    ["Down j Ctrl-n Tab", 1],
    ["PageUp Ctrl-u b", -page],
    ["PageDown Ctrl-d Space", page],
    ["Home g", -Infinity],
    ["End G", Infinity],
  ];
  return steps.find(([keys]) => keys.split(" ").includes(key))?.[1] ?? 0;
}

interface PromptOptions extends Pick<Overlay, "title" | "hint" | "isLow"> {
  readonly editor: Editor;
  complete?(line: string): readonly Candidate[];
  submit(text: string): void;
}

export function promptOverlay({ editor, complete = () => [], submit, ...labels }: PromptOptions): Overlay {
  const completer = new Completer(editor, complete);
  return {
    ...labels,
    view({ cols }) {
      const { rows, cursor } = editor.layOut(cols - 1);
      const first = Math.max(0, cursor.y - promptRowsMax + 1);
      const lines = rows.slice(first, first + promptRowsMax).map(({ text }) => [plain(text)]);
      return { lines: [...lines, ...completer.lines(cols)], cursor: { x: cursor.x, y: cursor.y - first } };
    },
    input(typing) {
      if (nameOf(typing) !== "Enter") return completer.input(typing);
      const { text } = editor;
      editor.clear();
      submit(text);
    },
  };
}

interface ListOptions extends Pick<Overlay, "title" | "hint" | "isLasting"> {
  readonly selected?: number;
  heading?(width: number): readonly Line[];
  items(): readonly Line[];
  moved?(index: number): void;
  /** Gets each key first, with the selected item. Returns whether it was used. */
  key(name: string, index: number): boolean;
}

export function listOverlay({ heading = () => [], items, key, moved, selected = 0, ...labels }: ListOptions): Overlay {
  let index = Math.max(0, selected);
  const scroll = (rows: number): void => {
    index = clamp(index + rows, 0, items().length - 1);
    moved?.(index);
  };
  return {
    ...labels,
    scroll: (rows) => scroll(Math.sign(rows)),
    view({ cols, rows }) {
      const top = heading(cols).slice(0, Math.max(0, rows - Math.min(items().length, 3)));
      const first = Math.max(0, index - (rows - top.length) + 1);
      const marked = items().map((line, row) =>
        row === index
          ? spread([plain("› "), ...line], [], cols).map(({ text }) => ({ text, isInverse: true }))
          : [plain("  "), ...line],
      );
      return { lines: [...top, ...marked.slice(first)] };
    },
    input(typing) {
      if (!key(nameOf(typing), index)) scroll(stepFor(nameOf(typing), 10));
    },
  };
}

/** Only `y` agrees, so a second Enter after the command does no harm. */
export function questionOverlay({ title, text, mustBeSeenWhole }: Question, answer: (isYes: boolean) => void): Overlay {
  const body = textOverlay(oneLine(title), plainText(text), () => answer(false));
  const takesYes = (): boolean => !mustBeSeenWhole || body.wasEndShown();
  return {
    ...body,
    get hint() {
      return `${takesYes() ? "y: yes · " : ""}${body.hint.replace("q closes", "n: no")}`;
    },
    input(typing) {
      const key = nameOf(typing).toLowerCase();
      if (key === "n" || (key === "y" && takesYes())) answer(key === "y");
      else body.input(typing);
    },
  };
}

export function textOverlay(title: string, text: string, close: () => void): Overlay & { wasEndShown(): boolean } {
  let top = 0;
  let page = 1;
  let below = 0;
  let wasEndShown = false;
  return {
    wasEndShown: () => wasEndShown,
    title,
    get hint() {
      return below > 0 ? `↓ ${below} more · Space scrolls · q closes` : "q closes";
    },
    scroll(rows) {
      top += rows;
    },
    view({ cols, rows }) {
      const lines = outputLines(text, cols);
      page = rows;
      top = clamp(top, 0, Math.max(0, lines.length - rows));
      below = lines.length - top - rows;
      wasEndShown ||= below <= 0;
      return { lines: lines.slice(top, top + rows) };
    },
    input(typing) {
      if (["q", "Enter"].includes(nameOf(typing))) close();
      top = clamp(top + stepFor(nameOf(typing), page), 0, text.length);
    },
  };
}
