// The console's window onto the timeline of a channel or thread. It holds a stretch of it, and fetches more as one scrolls.

import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "../../room/rules.js";
import type { RoomEvent, TimelineEntry } from "../../room/types.js";
import { Queue } from "../../shared/flow/queue.js";
import { consoleEntriesMax, consolePageEntries } from "../../shared/limits.js";
import type { Roster } from "../roster.js";
import { colours, type Line } from "../spans.js";
import { general, type Place } from "./channel-list.js";
import { entryView } from "./entries.js";
import type { View } from "./shapes.js";

interface Item {
  /** Absent for a note that only this console shows. */
  entry?: TimelineEntry;
  view: View;
  drawn?: { readonly width: number; readonly lines: Line[] } | undefined;
}

/** What stays in view above a message that was jumped to. */
const leadRows = 4;
/** With nobody attached, each fetched entry is followed by this much rest. So most of a flood is never read. */
const restMsPerEntry = 4;

function withMark(lines: Line[]): Line[] {
  const heading = lines.findIndex((line) => line.length > 0);
  const mark = { colour: colours.yellow, isInverse: true };
  return lines.map((line, row) => (row === heading ? line.map(({ text }) => ({ text, ...mark })) : line));
}

export class Transcript {
  private items: Item[] = [];
  /** While scrolled back: the item at the top of the view, and how many of its rows are above it. */
  private anchor: { item: Item; row: number } | undefined;
  private lastEvent = 0;
  private hasOlder = true;
  /** After a jump into the past, until one has scrolled on to the present. */
  private hasNewer = false;
  private place = general;
  /** The id of the message that was jumped to. */
  private marked: number | undefined;
  /** Fetches run one after another, so that entries and notes keep their order. */
  private readonly steps = new Queue();
  private restsUntil = 0;
  private size = { cols: 80, rows: 24 };

  constructor(
    private readonly room: Room,
    private readonly roster: Roster,
    private readonly changed: () => void,
    private readonly isWatched: () => boolean,
  ) {
    this.inTurn(() => this.fetchNewer());
    room.listen((events) => this.inTurn(() => this.follow(events)));
  }

  get isScrolled(): boolean {
    return this.anchor !== undefined || this.hasNewer;
  }

  get hasMoreBelow(): boolean {
    return this.hasNewer;
  }

  /** Goes to the end of a place, or to the entry of an event in it. */
  show(place: Place, event?: number): Promise<void> {
    return this.inTurn(async () => {
      const before = await this.room.timeline({ ...place, before: event && event + 1, limit: consolePageEntries });
      this.place = place;
      this.marked = event && before.at(-1)?.message?.id;
      this.items = before.map((entry) => this.itemOf(entry));
      this.lastEvent = before.at(-1)?.event.id ?? 0;
      [this.anchor, this.hasOlder, this.hasNewer] = [
        undefined,
        before.length === consolePageEntries,
        event !== undefined,
      ];
      if (!event) return;
      const item = this.items.at(-1)!;
      await this.fetchOnward();
      this.scrollTo(this.rowOf(item) - Math.min(leadRows, this.size.rows >> 2));
    });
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
    this.scrollTo(this.top(this.allLines().length) + rows);
  }

  private scrollTo(wanted: number): void {
    const total = this.allLines().length;
    const top = Math.max(0, wanted);
    this.anchor = undefined;
    if (top < this.size.rows && this.hasOlder) this.inTurn(() => this.fetchOlder());
    if (top >= total - 2 * this.size.rows && this.hasNewer) this.inTurn(() => this.fetchOnward());
    if (top >= total - this.size.rows && !this.hasNewer) return;
    let row = Math.max(0, Math.min(top, total - this.size.rows));
    for (const item of this.items) {
      const { length } = this.linesOf(item);
      if (row < length) {
        this.anchor = { item, row };
        return;
      }
      row -= length;
    }
  }

  async toBottom(): Promise<void> {
    this.anchor = undefined;
    if (this.hasNewer) await this.show(this.place);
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
    return this.anchor ? Math.min(bottom, this.rowOf(this.anchor.item) + this.anchor.row) : bottom;
  }

  private rowOf(item: Item): number {
    return this.items.slice(0, this.items.indexOf(item)).reduce((sum, each) => sum + this.linesOf(each).length, 0);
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
    const view = entryView(entry, this.roster, this.place.thread);
    return { entry, view: entry.message && entry.message.id === this.marked ? (width) => withMark(view(width)) : view };
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    return this.steps.run(step).then(this.changed, console.error);
  }

  private async follow(all: readonly RoomEvent[]): Promise<void> {
    const events = all.filter(({ channel }) => channel === this.place.channel);
    if (events.some(({ type, id }) => type !== "receipt" && id > this.lastEvent)) await this.fetchNewer();
    const touched = events.flatMap(({ type, message }) => (type === "message" ? [] : (message ?? [])));
    for (const id of new Set(touched)) await this.redraw(id);
  }

  private async redraw(id: number): Promise<void> {
    const item = this.items.findLast(({ entry }) => entry?.message?.id === id);
    if (!item) return;
    const message = await this.room.messageWithId(id);
    Object.assign(item, this.itemOf({ ...item.entry!, message }), { drawn: undefined });
  }

  private async fetchNewer(): Promise<void> {
    if (this.hasNewer) return;
    const restMs = this.restsUntil - performance.now();
    if (restMs > 0 && !this.isWatched()) await sleep(restMs);
    const entries = await this.room.timeline({ ...this.place, after: this.lastEvent, limit: consolePageEntries });
    this.restsUntil = performance.now() + restMsPerEntry * entries.length;
    // More happened than one page holds. Start afresh, so that no gap is left in between.
    if (entries.length === consolePageEntries) [this.items, this.anchor, this.hasOlder] = [[], undefined, true];
    this.items.push(...entries.map((entry) => this.itemOf(entry)));
    this.lastEvent = entries.at(-1)?.event.id ?? this.lastEvent;
    for (const root of new Set(entries.flatMap(({ message }) => message?.thread ?? []))) await this.redraw(root);
    if (this.anchor || this.items.length <= consoleEntriesMax) return;
    this.items = this.items.slice(-consoleEntriesMax);
    this.hasOlder = true;
  }

  private async fetchOnward(): Promise<void> {
    if (!this.hasNewer) return;
    const query = { ...this.place, after: this.lastEvent, limit: consolePageEntries, isFromStart: true };
    const entries = await this.room.timeline(query);
    this.hasNewer = entries.length === consolePageEntries;
    this.items.push(...entries.map((entry) => this.itemOf(entry)));
    this.lastEvent = entries.at(-1)?.event.id ?? this.lastEvent;
  }

  private async fetchOlder(): Promise<void> {
    const before = this.items.find(({ entry }) => entry)?.entry?.event.id ?? this.lastEvent + 1;
    const entries = await this.room.timeline({ ...this.place, before, limit: consolePageEntries });
    this.hasOlder = entries.length === consolePageEntries;
    this.items.unshift(...entries.map((entry) => this.itemOf(entry)));
  }
}
