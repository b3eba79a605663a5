// The operator's channels with their counts, as of the room's last event, and which of them the console shows.
import type { Reach } from "../../room/conversation/saying.js";
import type { ChannelSummary } from "../../room/conversation/unread.js";
import type { RoomEvent } from "../../room/types.js";
import { channelLabel } from "../../shared/names.js";
import type { Ui } from "../ui.js";
import { switcherOverlay } from "./switcher.js";

/** A channel's id, and within it perhaps a thread's. */
export interface Place {
  readonly channel: number;
  readonly thread?: number | undefined;
}

export const general: Place = { channel: 1 };

/** In a flood of messages, the counts are taken this often. */
const countGapMs = 100;

export class ChannelList {
  all: readonly ChannelSummary[] = [];
  shown = general;
  /** Whom a message written there would wake. */
  reach: Reach | undefined;
  private pause: NodeJS.Timeout | undefined;
  private isStale = false;
  private markings = 0;

  constructor(private readonly ui: Ui) {
    const { room, operator } = ui.team.site;
    const isNews = ({ type, member }: RoomEvent): boolean =>
      [
        "message",
        "channel",
        "deleted",
        "joined",
        "left",
        "renamed",
        "removed",
        "profile",
        "followed",
        "unfollowed",
      ].includes(type) ||
      (type === "receipt" && member === operator.id);
    room.listen((events) => events.some(isNews) && this.look());
  }

  get current(): ChannelSummary | undefined {
    return this.all.find(({ id }) => id === this.shown.channel);
  }

  /** Those that the operator takes part in. */
  get own(): ChannelSummary[] {
    return this.all.filter(({ isJoined, isArchived }) => isJoined && !isArchived);
  }

  get names(): string[] {
    return this.all.map((each) => this.labelOf(each).replace(/^#/, ""));
  }

  get mentions(): number {
    return this.all.reduce((sum, { mentions }) => sum + mentions, 0);
  }

  labelOf({ name }: Pick<ChannelSummary, "name">): string {
    return channelLabel(name, this.ui.roster.self);
  }

  /** Something may have been seen, or may have changed. A room that nobody looks at is not counted. */
  look(): void {
    if (this.ui.viewers.length === 0) return;
    this.markRead();
    this.isStale = this.pause !== undefined;
    if (this.isStale) return;
    this.count().catch(console.error);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      if (this.isStale) this.look();
    }, countGapMs).unref();
  }

  refresh(): Promise<void> {
    this.markRead();
    return this.count();
  }

  async showSwitcher(): Promise<void> {
    await this.refresh();
    this.ui.overlays.open(switcherOverlay(this.ui));
  }

  /** What the console shows, at its end and in a terminal that has the focus, is no longer in the operator's inbox. */
  private markRead(): void {
    const { ui } = this;
    if (!ui.hasConsole || ui.workspace.isEmpty || !ui.latestViewer?.isFocused) return;
    if (!ui.workspace.window.placement.tiles.has(ui.console) || ui.console.transcript.isScrolled) return;
    const { room, operator } = ui.team.site;
    const marking = ++this.markings;
    // A long backlog takes many calls, and only the latest marking goes on with it.
    room.markRead({ member: operator.id, ...this.shown }).then((isDone) => {
      if (!isDone && marking === this.markings) this.look();
    }, console.error);
  }

  private async count(): Promise<void> {
    const { ui, shown } = this;
    const { room, operator } = ui.team.site;
    const [all, reach] = await Promise.all([room.channels(operator.id), room.reach({ member: operator.id, ...shown })]);
    if (shown !== this.shown || JSON.stringify([all, reach]) === JSON.stringify([this.all, this.reach])) return;
    [this.all, this.reach] = [all, reach];
    ui.painter.chromeChanged();
    ui.overlays.changed();
    if (!ui.hasConsole) return;
    const { current } = this;
    if (current && (current.isJoined || current.kind === "public")) ui.console.changed();
    else void ui.console.show(general);
  }
}
