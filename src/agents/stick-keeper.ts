// Keeps the sticks moving. It has one timer, which runs only while someone waits for a holder that is not at work.
import type { PaneState } from "../../providers/verdict.js";
import type { Holding } from "../room/stick/succession.js";
import type { RoomEvent } from "../room/types.js";
import { within } from "../shared/flow/within.js";
import { isLocal } from "../shared/places.js";
import type { Agent } from "./agent.js";
import type { Site } from "./site.js";

/** A dead holder's successor is woken within two seconds, with or without git's answer. */
const dirtyFilesMsMax = 1500;
/** Not `blocked`: an edit that waits in its dialog would land in the next holder's turn. */
const restingStates: readonly PaneState[] = ["idle", "draft", "limit"];

export class StickKeeper {
  private holdings: readonly Holding[] = [];
  /** By turn: since when its holder has rested while someone waited. */
  private restingSince = new Map<number, number>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly site: Pick<Site, "room" | "settings" | "turns">,
    private readonly agents: () => readonly Agent[],
  ) {
    site.room.listen((events) => this.onEvents(events));
  }

  /** Call when an agent's state has changed. */
  setTimer(): void {
    const resting = this.holdings.filter((holding) => holding.waiting.length > 0 && this.isResting(holding));
    this.restingSince = new Map(resting.map(({ turn }) => [turn, this.restingSince.get(turn) ?? Date.now()]));
    const dueAt = Math.min(...this.holdings.map((holding) => this.dueAt(holding)));
    clearTimeout(this.timer);
    if (dueAt < Infinity) this.timer = setTimeout(() => void this.moveOverdue(), dueAt - Date.now() + 1).unref();
  }

  private holderOf({ holder }: Holding): Agent | undefined {
    return this.agents().find(({ member }) => member.id === holder);
  }

  private isResting(holding: Holding): boolean {
    return restingStates.includes(this.holderOf(holding)?.verdict.state ?? "unknown");
  }

  private dueAt({ turn, lapsesAt }: Holding): number {
    const idleMs = this.site.settings.stick_idle_seconds * 1000 || Infinity;
    return lapsesAt ?? (this.restingSince.get(turn) ?? Infinity) + idleMs;
  }

  private async moveOverdue(): Promise<void> {
    const { room, turns } = this.site;
    for (const holding of this.holdings.filter((each) => this.dueAt(each) <= Date.now())) {
      const holder = this.holderOf(holding);
      holder?.tracker.look();
      // Awaited, so that a room that cannot save is not asked again at once. Its mending brings the next review.
      if (holding.lapsesAt !== null) await room.lapse(holding.turn);
      else if (holder && this.isResting(holding)) {
        const changed = await turns.changedBy(holding.holder, holding.path);
        // It may have gone back to work while git ran.
        if (this.isResting(holding))
          await room.passForIdle({ turn: holding.turn, lastAnswer: holder.publicAnswer, changed });
      }
    }
    void this.review();
  }

  private onEvents(events: readonly RoomEvent[]): void {
    // Mail matters only while someone waits: reading a grant saves it from lapsing.
    const mayLapse = this.holdings.some(({ waiting }) => waiting.length > 0);
    if (events.some(({ type }) => (type !== "message" && type !== "receipt") || mayLapse)) void this.review(events);
  }

  private async review(events: readonly RoomEvent[] = []): Promise<void> {
    const { room } = this.site;
    const holdings = (await room.holdings()).filter(({ path }) => isLocal(path));
    // It rested with the stick only because someone waited.
    for (const holding of holdings.filter(({ turn, waiting }) => waiting.length === 0 && this.restingSince.has(turn))) {
      void room.rest(holding.holder);
    }
    this.holdings = holdings;
    for (const agent of this.agents()) {
      agent.setHoldsUp(this.holdings.find(({ holder }) => holder === agent.member.id)?.waiting ?? []);
    }
    this.setTimer();
    const heirs = events.flatMap((event) => (event.type === "granted" && event.succeedsDead ? event.turn : []));
    await Promise.all(this.holdings.filter(({ turn }) => heirs.includes(turn)).map((each) => this.briefHeir(each)));
  }

  private async briefHeir({ turn, path }: Holding): Promise<void> {
    const { room, turns } = this.site;
    const files = await within(dirtyFilesMsMax, turns.dirtyFiles(path)).catch(() => undefined);
    await room.tellDirtyFiles({ turn, files: files ?? null });
  }
}
