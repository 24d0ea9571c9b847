/** Runs tasks one after another. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();
  private waiting: Promise<void> | undefined;

  take<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }

  /** For one task that is asked for often: callers share a run, but never one that began before they asked. */
  share(task: () => Promise<void>): Promise<void> {
    this.waiting ??= this.take(() => {
      this.waiting = undefined;
      return task();
    });
    return this.waiting;
  }
}
