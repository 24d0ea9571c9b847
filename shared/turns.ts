/** Runs tasks one after another. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  take<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }
}

/**
 * For one task that is asked for often. Callers share a run, but never one that began before they asked, so a burst
 * costs two runs at most. Those that come during `gather` are in time for the run that follows it.
 */
export function coalesced(task: () => Promise<void>, gather?: () => Promise<void>): () => Promise<void> {
  const turns = new Turns();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= turns.take(async () => {
      if (gather) await gather();
      waiting = undefined;
      await task();
    });
    return waiting;
  };
}
