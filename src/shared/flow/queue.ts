/** Runs each piece of work once those before it have ended, however they ended. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  /** Resolves when all the work given so far has ended. */
  get settled(): Promise<unknown> {
    return this.last;
  }

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.last.then(work);
    this.last = done.catch(() => {});
    return done;
  }
}
