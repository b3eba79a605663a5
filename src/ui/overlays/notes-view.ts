// The room's notes as a list, with the chosen one's text below it.
import type { Note } from "../../room/memory/notes.js";
import { lineOf } from "../../shared/command-line.js";
import { dayAndTime, oneLine } from "../../shared/text.js";
import { markdown } from "../markdown/markdown.js";
import { bold, dim, type Line, plain } from "../spans.js";
import type { Ui } from "../ui.js";
import { listOverlay } from "./widgets.js";

const listedMax = 8;

/** `read` gives the notes anew after each change. The order stays, so that pinning one does not move the choice. */
export function showNotes(ui: Ui, first: readonly Note[], read: () => Promise<readonly Note[]>): void {
  let notes = first;
  let chosen = 0;
  const run = (...words: string[]): void => ui.keyboard.runBound(lineOf(words), ui.latestViewer);
  const keyWidth = Math.min(24, Math.max(...first.map(({ key }) => key.length)));
  const row = ({ key, isPinned, text }: Note): Line => [
    bold(key.padEnd(keyWidth)),
    dim(isPinned ? "  pinned  " : " ".repeat(10)),
    plain(oneLine(text, 80)),
  ];
  const list = listOverlay({
    title: "Notes",
    hint: "Enter reads all · p pins or unpins · ↑ ↓ move · Esc closes",
    items: () => notes.map(row),
    moved(index) {
      chosen = index;
    },
    key(name, index) {
      const note = notes[index];
      if (note && name === "Enter") run("note", "show", note.key);
      if (note && name === "p") run("note", note.isPinned ? "unpin" : "pin", note.key);
      if (name === "q") ui.overlays.close();
      return false;
    },
  });
  const stopListening = ui.team.site.room.listen(async (events) => {
    if (!events.some(({ type }) => type.startsWith("note-"))) return;
    const places = new Map(notes.map(({ key }, index) => [key, index]));
    const place = ({ key }: Note): number => places.get(key) ?? places.size;
    notes = (await read()).toSorted((a, b) => place(a) - place(b));
    ui.overlays.changed();
  });
  ui.overlays.open({
    ...list,
    isLasting: true,
    closed: stopListening,
    view({ cols, rows }) {
      const lines = list.view({ cols, rows: listedMax }).lines.slice(0, listedMax);
      const note = notes[chosen];
      if (!note) return { lines };
      const text = markdown(note.text, (words) => [plain(words)])(cols);
      const heading = [ui.roster.named(note.from), dim(` ${dayAndTime(note.at)}`)];
      return { lines: [...lines, [dim("─".repeat(cols))], heading, ...text].slice(0, rows) };
    },
  });
}
