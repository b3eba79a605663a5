/** Says that something has changed, to those who wait for a condition. Nobody polls. */
export class Pulse {
  private beats = 0;
  private readonly waiters = new Set<() => void>();

  beat(): void {
    this.beats++;
    for (const wake of [...this.waiters]) wake();
  }

  /**
   * Resolves to the first answer of `look`, which is asked now and after each change. If time alone can change its
   * answer, it says when with `lookAgainIn`. Rejects once the signal aborts.
   */
  async until<Answer>(
    signal: AbortSignal,
    look: (lookAgainIn: (ms: number) => void) => Answer | undefined | Promise<Answer | undefined>,
  ): Promise<Answer> {
    for (;;) {
      signal.throwIfAborted();
      const seen = this.beats;
      let waitMs = Infinity;
      const answer = await look((ms) => {
        waitMs = Math.min(waitMs, ms);
      });
      if (answer !== undefined) return answer;
      if (seen === this.beats && !signal.aborted) await this.next(signal, waitMs);
    }
  }

  private next(signal: AbortSignal, ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiters.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = ms < Infinity ? setTimeout(wake, ms + 1) : undefined;
      this.waiters.add(wake);
      signal.addEventListener("abort", wake);
    });
  }
}
