// Who may see which pane, and the live streams of those who do.

import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Seat } from "../agents/seat.js";
import type { Caller } from "../agents/site.js";
import type { Team } from "../agents/team.js";
import { coalesced } from "../shared/flow/coalesced.js";
import { bareName } from "../shared/names.js";
import { quoted } from "../shared/text.js";
import { HttpRefusal } from "./http-refusal.js";
import { frameOf } from "./screen-frame.js";
import { type Sse, sseText } from "./sse.js";
import type { PaneEntry } from "./wire.js";

/** Reading a screen holds up the keys for a moment, so a busy pane is read only this often. */
const frameGapMs = 100;

export class PaneViews {
  private readonly changes = new EventEmitter<{ changed: [] }>().setMaxListeners(0);
  /** The frame that all of a pane's viewers get, until the pane changes. */
  private readonly frames = new WeakMap<Seat, { text: string; at: number; isStale: boolean }>();

  constructor(private readonly team: Team) {
    team.on("changed", () => this.changes.emit("changed"));
  }

  list(caller: Caller): PaneEntry[] {
    return this.visibleTo(caller).map(({ name, provider, state, isShared }) => ({ name, provider, state, isShared }));
  }

  /** One that the caller may not see is refused in the same words as one that does not exist. */
  seatFor(caller: Caller, name: string): Seat {
    const seat = this.visibleTo(caller).find((each) => each.name === bareName(name));
    if (seat) return seat;
    throw new HttpRefusal(404, `You can see no pane ${quoted(name)}. The operator shares one with: pane share NAME`);
  }

  /** Sends the list now, and whenever it or an agent's state changes. */
  followList(caller: Caller, stream: Sse): void {
    let told = "";
    this.whileOpen(stream, () => {
      const panes = this.list(caller);
      const watched = this.team.seats.filter((seat) => seat.agent || this.maySee(caller, seat));
      const news = JSON.stringify([panes, watched.map(({ state, need }) => [state, need?.kind])]);
      if (news !== told) stream.write(sseText({ panes }, { event: "panes" }));
      told = news;
    });
  }

  /** A viewer that reads slowly gets fewer frames, and always the last. */
  followScreen(caller: Caller, seat: Seat, stream: Sse): void {
    let sent = "";
    const send = coalesced(async () => {
      if (stream.isOver) return;
      const { text, isStale } = this.frameFor(seat);
      if (isStale) void send();
      if (text !== sent) stream.write(text);
      sent = text;
      await Promise.all([sleep(frameGapMs), stream.drained()]);
    });
    const redraw = (): void => {
      const frame = this.frames.get(seat);
      if (frame) frame.isStale = true;
      void send();
    };
    this.whileOpen(stream, () => {
      if (this.visibleTo(caller).includes(seat)) return;
      stream.write(sseText({}, { event: "closed" }));
      stream.end();
    });
    seat.pane.setMaxListeners(0).on("output", redraw).on("resized", redraw);
    stream.onEnd(() => seat.pane.off("output", redraw).off("resized", redraw));
    this.frames.delete(seat);
    redraw();
  }

  private frameFor(seat: Seat): { text: string; isStale: boolean } {
    const kept = this.frames.get(seat);
    if (kept && (!kept.isStale || performance.now() - kept.at < frameGapMs / 2)) return kept;
    const frame = { text: sseText(frameOf(seat.pane.emulator)), at: performance.now(), isStale: false };
    this.frames.set(seat, frame);
    return frame;
  }

  private whileOpen(stream: Sse, act: () => void): void {
    this.changes.on("changed", act);
    stream.onEnd(() => this.changes.off("changed", act));
    act();
  }

  private maySee({ member, remote, seat: own }: Caller, seat: Seat): boolean {
    return member.kind === "operator" || (remote ? seat.isShared : seat === own);
  }

  private visibleTo(caller: Caller): Seat[] {
    return this.team.seats.filter((seat) => this.maySee(caller, seat));
  }
}
