// Keeps one checkout's turns and its snapshots in step.

import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { filesBetween } from "../checkout/compare.js";
import { Shelf } from "../checkout/shelf.js";
import { type Snapshot, takeSnapshot } from "../checkout/snapshot.js";
import type { Room } from "../room/rules.js";
import type { UnfinishedTurn } from "../room/stick/turns.js";
import type { FileChange } from "../room/types.js";
import { Queue } from "../shared/flow/queue.js";
import { snapshotFileBytesMax, timedFilesMax } from "../shared/limits.js";
import { failureOf } from "../shared/refusal.js";
import { namedPaths } from "../shared/texts/file-lists.js";
import type { ToolCalls } from "./tool-calls.js";

const snapshotsPerPruning = 50;

export class Ledger {
  readonly shelf: Shelf;
  /** Whether the snapshot tried last could be taken. */
  isHealthy = true;
  private readonly queue = new Queue();
  private last: Snapshot | undefined;
  private snapshots = 0;
  private readonly warned = new Set<string>();
  /** What the watcher saw change in the open turn while its holder ran no tool. */
  private readonly outside = new Set<string>();

  /** By tree, the files that were on the disk in a version that it does not hold. */
  private readonly leftOut = new Map<string, Set<string>>();

  constructor(
    checkout: string,
    roomFolder: string,
    private readonly room: Room,
    private readonly toolCalls: ToolCalls,
  ) {
    this.shelf = new Shelf(checkout, roomFolder);
  }

  inQueue<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.queue.run(work);
  }

  /** This and all that follows is for work that is in the queue. */
  async snapshot(): Promise<Snapshot> {
    const last = this.last?.tree;
    this.last = undefined;
    this.last = await takeSnapshot(this.shelf, last);
    const { tree, skipped } = this.last;
    if (skipped.length > 0) this.leftOut.set(tree, new Set([...(this.leftOut.get(tree) ?? []), ...skipped]));
    const news = skipped.filter((path) => this.isNews(path));
    if (news.length > 0) {
      const why = `over ${snapshotFileBytesMax >> 20} MB, unreadable, or a repository with no commit`;
      await this.room.warn(`left out of diff and undo (${why}): ${namedPaths(news)}`);
    }
    return this.last;
  }

  /**
   * Takes the snapshots that are due. What is due is read from the room, so the next server finishes a killed one's
   * work. With `isLooking`, a checkout that nobody holds is searched for changes too.
   */
  async settle(isLooking: boolean): Promise<void> {
    const { checkout } = this.shelf;
    const unfinished = await this.unfinished();
    const due = unfinished.filter(({ isOpened, isEnded }) => isEnded || !isOpened);
    if (due.length === 0 && (unfinished.length > 0 || !isLooking)) return;
    const tree = await this.treeOrWarning();
    if (due.length === 0) await this.recordStray(tree);
    for (const turn of due) {
      if (!turn.isOpened) {
        await this.recordStray(tree);
        await this.room.recordOpening({ turn: turn.turn, tree });
        this.outside.clear();
      }
      if (!turn.isEnded) continue;
      const files = await this.filesOf(turn.isOpened ? turn : { ...turn, before: tree }, tree);
      await this.room.recordClosing({ turn: turn.turn, checkout, tree, files });
    }
    // In the queue's next place, so that no edit waits for it.
    if (tree && this.snapshots++ % snapshotsPerPruning === 0) this.inQueue(() => this.prune()).catch(() => {});
  }

  /** What the open turn has changed so far. Undefined if nobody holds the stick, or git cannot tell. */
  async progress(): Promise<{ turn: number; files: FileChange[] } | undefined> {
    await this.settle(false);
    const [turn] = await this.unfinished();
    const tree = turn?.before && (await this.treeOrWarning());
    return turn && tree ? { turn: turn.turn, files: await this.filesOf(turn, tree) } : undefined;
  }

  /** The watcher saw these change, at these times. */
  async review(changes: ReadonlyMap<string, number>): Promise<void> {
    await this.settle(true);
    const [open] = await this.unfinished();
    if (!open?.before) return;
    const since = Date.parse((await this.room.turnNumbered(open.turn)).startedAt);
    const isSuspect = (path: string): boolean => {
      const time = changes.get(path) ?? 0;
      return time > since && !this.outside.has(path) && this.toolCalls.isOutside(open.holder, time);
    };
    if (![...changes.keys()].some(isSuspect)) return;
    // Git has the last word: an editor's temporary file is gone by now, and a touched file is the same.
    const paths = (await this.progress())?.files.map(({ path }) => path).filter(isSuspect) ?? [];
    for (const path of paths) this.outside.add(path);
    const during = await this.namesActiveAt(paths.map((path) => changes.get(path)));
    await this.room.flag({ turn: open.turn, holder: open.holder, paths, during });
  }

  async warnOnce(text: string): Promise<void> {
    if (this.isNews(text)) await this.room.warn(text);
  }

  private isNews(subject: string): boolean {
    return this.warned.size < this.warned.add(subject).size;
  }

  private async unfinished(): Promise<UnfinishedTurn[]> {
    return (await this.room.unfinishedTurns()).filter(({ checkout }) => checkout === this.shelf.checkout);
  }

  /** The stick works without snapshots, so a failure costs only the turn's diff. */
  private async treeOrWarning(): Promise<string | null> {
    const snapshot = await this.snapshot().catch((error) =>
      this.warnOnce(`turns in ${this.shelf.checkout} have no diff or undo. ${failureOf(error).message}`),
    );
    this.isHealthy = snapshot !== undefined;
    return snapshot?.tree ?? null;
  }

  /** Undefined if the earlier tree is gone, as when the repository was made anew. */
  private async filesSince(before: string, tree: string): Promise<FileChange[] | undefined> {
    const files = await filesBetween(this.shelf, before, tree).catch(() => undefined);
    const leftOut = this.leftOut.get(before);
    return files?.map((file) => (leftOut?.has(file.from ?? file.path) ? { ...file, wasLeftOut: true } : file));
  }

  private async recordStray(tree: string | null): Promise<void> {
    const { checkout } = this.shelf;
    const { tree: accounted, stray } = await this.room.baseline(checkout);
    if (!tree || tree === accounted) return;
    const latest = accounted && (await this.filesSince(accounted, tree));
    const files = latest && stray ? await this.filesSince(stray.before, tree) : latest;
    if (!latest || !files) return this.room.setBaseline({ checkout, tree });
    const during = await this.namesActiveAt(await this.timesOf(latest));
    await this.room.recordStray({ checkout, tree, files, during });
  }

  private async filesOf({ holder, before }: UnfinishedTurn, tree: string | null): Promise<FileChange[]> {
    const files = (before && tree && (await this.filesSince(before, tree))) || [];
    const times = await this.timesOf(files);
    return files.map((file, at) => {
      const time = times[at];
      const isOutside = this.outside.has(file.path) || (time !== undefined && this.toolCalls.isOutside(holder, time));
      return isOutside ? { ...file, isOutside } : file;
    });
  }

  /** A deleted file has no time, and one in a renamed folder keeps its old time. */
  private async timesOf(files: readonly FileChange[]): Promise<(number | undefined)[]> {
    const timeOf = async ({ path, change }: FileChange): Promise<number | undefined> =>
      change === "renamed" ? undefined : (await lstat(join(this.shelf.checkout, path)).catch(() => undefined))?.ctimeMs;
    return Promise.all(files.slice(0, timedFilesMax).map(timeOf));
  }

  private async namesActiveAt(times: readonly (number | undefined)[]): Promise<string[]> {
    const active = new Set(times.flatMap((time) => (time === undefined ? [] : this.toolCalls.activeAt(time))));
    const names: string[] = [];
    for (const { id, name, checkout } of active.size > 0 ? await this.room.members() : []) {
      if (active.has(id) && (await this.room.checkoutPath(checkout!)) === this.shelf.checkout) names.push(name);
    }
    return names;
  }

  private async prune(): Promise<void> {
    const kept = new Set([...(await this.room.forgetOldSnapshots()), this.last?.tree ?? ""]);
    for (const tree of this.leftOut.keys()) if (!kept.has(tree)) this.leftOut.delete(tree);
    await this.shelf.keepOnly(kept);
  }
}
