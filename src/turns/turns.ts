// The room's turns as snapshots. It loads git's side, and runs git, only once a checkout needs it.
import type { Room } from "../room/rules.js";
import type { ChangedFiles, Member, RoomEvent, Turn } from "../room/types.js";
import { keptTurnsMax, namedFilesMax } from "../shared/limits.js";
import { checkIsLocal, isLocal, stickAt } from "../shared/places.js";
import type { Diff } from "./diff.js";
import type { Ledger } from "./ledger.js";
import { type ToolCallEdge, ToolCalls } from "./tool-calls.js";
import type { Undoing, UndoRequest } from "./undo.js";
import type { Watch } from "./watch.js";

export class Turns {
  private readonly ledgers = new Map<string, Promise<Ledger>>();
  private readonly watches = new Map<string, Promise<Watch>>();
  private readonly toolCalls = new ToolCalls();
  /** Every edit asks, so a turn that is known to be opened is answered from here. */
  private readonly openedTurns = new Set<number>();

  constructor(
    private readonly room: Room,
    private readonly roomFolder: string,
    /** The room's own checkout. */
    private readonly home: string,
  ) {
    room.listen((events) => this.onEvents(events));
    this.settled().catch(console.error);
  }

  /** Resolves once the turn's opening snapshot is stored, or has failed and the operator is told. */
  async opened(turn: number): Promise<void> {
    if (this.openedTurns.has(turn)) return;
    const found = (await this.room.unfinishedTurns()).find((each) => each.turn === turn);
    if (found && !found.isOpened) await this.withLedger(found.checkout, (ledger) => ledger.settle(false));
    if (found && !found.isEnded) this.openedTurns.add(turn);
  }

  /** Resolves once every grant and release so far has its snapshot. */
  async settled(): Promise<void> {
    const due = (await this.room.unfinishedTurns()).filter(({ isOpened, isEnded }) => isEnded || !isOpened);
    const checkouts = new Set(due.map(({ checkout }) => checkout));
    await Promise.all([...checkouts].map((checkout) => this.withLedger(checkout, (ledger) => ledger.settle(false))));
  }

  /** One queue per checkout orders snapshots, undo and merge. `work` must not wait for anything else in that queue. */
  inQueue<Result>(checkout: string, work: (snapshot: () => Promise<string>) => Promise<Result>): Promise<Result> {
    return this.withLedger(checkout, (ledger) => work(async () => (await ledger.snapshot()).tree));
  }

  /** The id of a tree that holds the checkout's files as they are now. Inside `inQueue`, use its argument instead. */
  snapshot(checkout: string): Promise<string> {
    return this.inQueue(checkout, (snapshot) => snapshot());
  }

  /** What is not committed. In a plain folder, what the last turn changed. */
  async dirtyFiles(checkout: string): Promise<string[]> {
    const { isRepository } = await import("../checkout/git.js");
    const { uncommittedIn } = await import("../checkout/work.js");
    const paths = isRepository(checkout) && (await uncommittedIn(checkout).catch(() => undefined));
    if (paths) return paths;
    const last = (await this.list(20)).findLast((turn) => turn.checkout === checkout && turn.files.length > 0);
    return last?.files.map(({ path }) => path) ?? [];
  }

  toolCall(member: number, edge: ToolCallEdge): void {
    this.toolCalls.note(member, edge);
  }

  /** The operator's is the one that the folder `place` is in. */
  async checkoutOf(member: Member, place?: string): Promise<string> {
    if (member.kind === "operator") return stickAt(await this.room.sticks(), place)?.checkout ?? this.home;
    return member.checkout === null ? this.home : this.room.checkoutPath(member.checkout);
  }

  /** Makes a turn of what changed since the last one, if nobody holds the stick and there was a last one. */
  async catchUp(checkout: string): Promise<void> {
    if (isLocal(checkout) && (await this.room.baseline(checkout)).tree)
      await this.withLedger(checkout, (ledger) => ledger.settle(true));
  }

  /** For a handoff: what the turn that a member holds has changed so far. */
  async changedBy(member: number, checkout: string): Promise<ChangedFiles | undefined> {
    const held = (await this.room.unfinishedTurns()).find(
      (turn) => turn.holder === member && turn.checkout === checkout && !turn.isEnded,
    );
    const progress = held && (await this.withLedger(held.checkout, (ledger) => ledger.progress()));
    if (!progress || progress.turn !== held.turn) return undefined;
    return { turn: held.turn, files: progress.files.slice(0, namedFilesMax), count: progress.files.length };
  }

  /** The latest turns as they stand now, the oldest first. */
  async list(limit: number): Promise<Turn[]> {
    await this.settled();
    await Promise.all((await this.room.sticks()).map(({ checkout }) => this.catchUp(checkout)));
    const upToDate = async (turn: Turn): Promise<Turn> => {
      if (turn.endedAt || !isLocal(turn.checkout)) return turn;
      const progress = await this.withLedger(turn.checkout, (ledger) => ledger.progress());
      return progress?.turn === turn.turn ? { ...turn, files: progress.files } : this.room.turnNumbered(turn.turn);
    };
    return Promise.all((await this.room.turns(limit)).map(upToDate));
  }

  /** `range` is `TURN` or `FROM..TO`. Without it, the checkout's latest turn that changed something. */
  async diff(range: string | undefined, checkout: string): Promise<Diff> {
    return (await import("./diff.js")).diffOf(this, this.room, range, checkout, this.home);
  }

  async undo(request: UndoRequest): Promise<Undoing & { turn: number }> {
    return (await import("./undo.js")).undo(this, this.room, request);
  }

  /** The files of the turns that were open at this time or came later. */
  async changedSince(time: number): Promise<string[]> {
    const recent = (await this.list(keptTurnsMax)).filter(({ endedAt }) => !endedAt || Date.parse(endedAt) >= time);
    return [...new Set(recent.flatMap(({ files }) => files.map(({ path }) => path)))];
  }

  async withLedger<Result>(checkout: string, work: (ledger: Ledger) => Promise<Result>): Promise<Result> {
    checkIsLocal(checkout);
    const ledger = await this.ledgerOf(checkout);
    return ledger.inQueue(() => work(ledger));
  }

  /** Records the turns that ended with the room. */
  async close(): Promise<void> {
    for (const watch of this.watches.values()) (await watch).close();
    await this.settled();
  }

  private ledgerOf(checkout: string): Promise<Ledger> {
    const ledger =
      this.ledgers.get(checkout) ??
      import("./ledger.js").then(({ Ledger }) => new Ledger(checkout, this.roomFolder, this.room, this.toolCalls));
    this.ledgers.set(checkout, ledger);
    return ledger;
  }

  private onEvents(events: readonly RoomEvent[]): void {
    for (const event of events) {
      if (event.type === "turn-ended") this.openedTurns.delete(event.turn);
      if (event.type === "exited" || event.type === "left") this.toolCall(event.member!, "all-ended");
    }
    if (events.some(({ type }) => type === "granted" || type === "turn-ended")) this.settled().catch(console.error);
    if (events.some(({ type }) => type === "joined" || type === "left" || type === "turn-ended")) {
      this.watchAgents().catch(console.error);
    }
  }

  /** A checkout is watched while it has an agent. */
  private async watchAgents(): Promise<void> {
    const wanted = await this.room.checkoutsWithAgents();
    for (const [checkout, watch] of this.watches) {
      if (!wanted.includes(checkout)) this.watches.delete(checkout);
      void watch.then((each) => (wanted.includes(checkout) ? each.lookAgain() : each.close()));
    }
    for (const checkout of wanted.filter((each) => !this.watches.has(each))) {
      const loaded = Promise.all([import("./watch.js"), this.ledgerOf(checkout)]);
      this.watches.set(
        checkout,
        loaded.then(([{ Watch }, ledger]) => new Watch(ledger)),
      );
    }
  }
}
