// Fires reminders and ends overdue calls. It has one timer, which is set only while something is due.
import type { Room } from "../room/rules.js";
import { Queue } from "../shared/flow/queue.js";

/** A timer stands still while the machine sleeps, and nothing tells of its waking. So a long wait goes by the clock in steps. */
const stepMs = 20_000;
/** After a fault such as a full disk. What is due stays due. */
const retryMs = 30_000;

export class Timekeeper {
  private dueAt: number | null = null;
  private timer: NodeJS.Timeout | undefined;
  private readonly reviews = new Queue();

  constructor(private readonly room: Room) {
    room.listen((events) => {
      if (events.some(({ type }) => type === "reminder" || type === "call" || type === "removed")) this.review();
    });
    this.review();
  }

  private wait(): void {
    clearTimeout(this.timer);
    if (this.dueAt === null) return;
    const { dueAt } = this;
    const check = (): void => (Date.now() < dueAt ? this.wait() : this.review());
    this.timer = setTimeout(check, Math.max(0, Math.min(dueAt - Date.now(), stepMs))).unref();
  }

  private review(): void {
    this.dueAt = null;
    void this.reviews.run(async () => {
      this.dueAt = await this.actOnWhatIsDue().catch((error) => {
        console.error(error);
        return Date.now() + retryMs;
      });
      this.wait();
    });
  }

  /** Resolves to when the next thing is due. */
  private async actOnWhatIsDue(): Promise<number | null> {
    const { room } = this;
    const dueAt = await room.nextDueAt();
    if (dueAt === null || dueAt > Date.now()) return dueAt;
    await room.expireCalls();
    for (const { id, dueAt, repeat } of await room.dueReminders()) {
      const nextAt = repeat && (await import("./schedule.js")).nextAfter(repeat, Date.parse(dueAt), Date.now());
      await room.fireReminder({ id, nextAt });
    }
    return room.nextDueAt();
  }
}
