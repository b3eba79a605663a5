// The console's window onto the room's timeline. It holds the recent past and fetches more as one scrolls up.
import type { Room } from "../../room/rules.js";
import type { RoomEvent, TimelineEntry } from "../../room/types.js";
import type { Roster } from "../roster.js";
import type { Line } from "../spans.js";
import { entryView, type View } from "./entries.js";

interface Item {
  /** Absent for a note that only this console shows. */
  entry?: TimelineEntry;
  view: View;
  drawn?: { readonly width: number; readonly lines: Line[] } | undefined;
}

const pageEntries = 200;
/** Older ones are let go while the view is at the bottom, and fetched again if need be. */
const itemsMax = 600;

export class Transcript {
  private items: Item[] = [];
  /** While scrolled back: the item at the top of the view, and how many of its rows are above it. */
  private anchor: { item: Item; row: number } | undefined;
  private lastEvent = 0;
  private hasOlder = true;
  private work: Promise<void> = Promise.resolve();
  private size = { cols: 80, rows: 24 };

  constructor(
    private readonly room: Room,
    private readonly roster: Roster,
    private readonly changed: () => void,
  ) {
    this.inTurn(() => this.fetchNewer());
    room.listen((events) => this.inTurn(() => this.follow(events)));
  }

  get isScrolled(): boolean {
    return this.anchor !== undefined;
  }

  /** `isRead` puts the note's first row at the top if it is taller than the view. */
  note(view: View, isRead = false): void {
    this.inTurn(async () => {
      const item = { view };
      this.items.push(item);
      if (isRead) this.anchor = this.linesOf(item).length > this.size.rows ? { item, row: 0 } : undefined;
    });
  }

  scroll(rows: number): void {
    const total = this.allLines().length;
    const top = Math.max(0, this.top(total) + rows);
    this.anchor = undefined;
    if (top < this.size.rows && this.hasOlder) this.inTurn(() => this.fetchOlder());
    if (top >= total - this.size.rows) return;
    let row = top;
    for (const item of this.items) {
      const { length } = this.linesOf(item);
      if (row < length) {
        this.anchor = { item, row };
        return;
      }
      row -= length;
    }
  }

  toBottom(): void {
    this.anchor = undefined;
  }

  /** The rows in view, those above them, and how many lie below. */
  view(cols: number, rows: number): { above: Line[]; shown: Line[]; below: number } {
    this.size = { cols, rows };
    const lines = this.allLines();
    const top = this.top(lines.length);
    return {
      above: lines.slice(0, top),
      shown: lines.slice(top, top + rows),
      below: Math.max(0, lines.length - top - rows),
    };
  }

  private top(total: number): number {
    const bottom = Math.max(0, total - this.size.rows);
    if (!this.anchor) return bottom;
    const before = this.items.slice(0, this.items.indexOf(this.anchor.item));
    return Math.min(
      bottom,
      before.reduce((sum, item) => sum + this.linesOf(item).length, this.anchor.row),
    );
  }

  private allLines(): Line[] {
    return this.items.flatMap((item) => this.linesOf(item));
  }

  private linesOf(item: Item): Line[] {
    const width = this.size.cols;
    if (item.drawn?.width !== width) item.drawn = { width, lines: item.view(width) };
    return item.drawn.lines;
  }

  private itemOf(entry: TimelineEntry): Item {
    return { entry, view: entryView(entry, this.roster) };
  }

  /** Fetches run one after another, so that entries and notes keep their order. */
  private inTurn(step: () => Promise<void>): void {
    this.work = this.work.then(step).then(this.changed, console.error);
  }

  private async follow(events: readonly RoomEvent[]): Promise<void> {
    if (events.some(({ type, id }) => type !== "receipt" && id > this.lastEvent)) await this.fetchNewer();
    for (const id of new Set(events.flatMap(({ type, message }) => (type === "receipt" ? (message ?? []) : [])))) {
      const item = this.items.findLast(({ entry }) => entry?.message?.id === id);
      if (item)
        Object.assign(item, this.itemOf({ ...item.entry!, message: await this.room.messageWithId(id) }), {
          drawn: undefined,
        });
    }
  }

  private async fetchNewer(): Promise<void> {
    const entries = await this.room.timeline({ after: this.lastEvent, limit: pageEntries });
    // More happened than one page holds. Start afresh, so that no gap is left in between.
    if (entries.length === pageEntries) [this.items, this.anchor, this.hasOlder] = [[], undefined, true];
    this.items.push(...entries.map((entry) => this.itemOf(entry)));
    this.lastEvent = entries.at(-1)?.event.id ?? this.lastEvent;
    if (this.anchor || this.items.length <= itemsMax) return;
    this.items = this.items.slice(-itemsMax);
    this.hasOlder = true;
  }

  private async fetchOlder(): Promise<void> {
    const before = this.items.find(({ entry }) => entry)?.entry?.event.id ?? this.lastEvent + 1;
    const entries = await this.room.timeline({ before, limit: pageEntries });
    this.hasOlder = entries.length === pageEntries;
    this.items.unshift(...entries.map((entry) => this.itemOf(entry)));
  }
}
