// Has a checkout watched, and brings what changes there to its ledger.
import { statSync } from "node:fs";
import { Worker } from "node:worker_threads";
import type { WatchNews, WatchOrder } from "../checkout/watcher-thread.js";
import { builtFile } from "../shared/build.js";
import { dataFolder } from "../shared/places.js";
import type { Ledger } from "./ledger.js";

export class Watch {
  private thread: Worker | undefined;
  /** A folder that was deleted and made anew is another, though its path is the same. */
  private watched = "";
  private isClosed = false;
  /** Changes pile up here while a review waits in the queue, so a slow git never falls behind. */
  private unreviewed: Map<string, number> | undefined;

  constructor(private readonly ledger: Ledger) {
    this.review(new Map());
  }

  /** A checkout with no snapshots, such as a home folder, is not watched until it has one. */
  lookAgain(): void {
    void this.ledger.inQueue(async () => this.startIfPossible());
  }

  private startIfPossible(): void {
    const { checkout, env, isPlain } = this.ledger.shelf;
    const folder = statSync(checkout, { throwIfNoEntry: false });
    const watched = `${isPlain} ${folder?.ino} ${folder?.birthtimeMs}`;
    if (this.isClosed || !folder || !this.ledger.isHealthy || this.watched === watched) return;
    void this.thread?.terminate();
    this.watched = watched;
    const workerData: WatchOrder = { checkout, env, dataFolder: dataFolder() };
    this.thread = new Worker(builtFile("watcher.cjs"), { workerData, resourceLimits: { maxYoungGenerationSizeMb: 2 } })
      .on("message", (news: WatchNews) => this.onNews(news))
      .on("error", ({ message }) => this.onNews({ type: "degraded", reason: message }));
  }

  close(): void {
    this.isClosed = true;
    void this.thread?.terminate();
  }

  private onNews(news: WatchNews): void {
    if (this.isClosed) return;
    if (news.type === "degraded") {
      const what = `${this.ledger.shelf.checkout} is not fully watched: ${news.reason}`;
      void this.ledger.warnOnce(`${what}. A change there may be flagged only when the stick next moves`);
    } else if (news.type === "ready") this.review(new Map());
    // Where snapshots fail, only a new .gitignore is worth another try before the next turn.
    else if (this.ledger.isHealthy || news.changes.has(".gitignore")) this.review(news.changes);
  }

  private review(changes: ReadonlyMap<string, number>): void {
    const isQueued = this.unreviewed !== undefined;
    this.unreviewed = new Map([...(this.unreviewed ?? []), ...changes]);
    if (isQueued) return;
    const work = async (): Promise<void> => {
      const all = this.unreviewed!;
      this.unreviewed = undefined;
      if (!this.isClosed) await this.ledger.review(all);
      this.startIfPossible();
    };
    this.ledger.inQueue(work).catch(console.error);
  }
}
