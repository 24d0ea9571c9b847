/** Runs async tasks one at a time, in the order they were given. A failed task does not stop the next. */
export class SerialQueue {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }
}

/**
 * Wraps a task that is requested often, such as a reload. Calls that arrive while it runs share one further run, so
 * each caller gets a run that began after its call. `gather` delays a run, to let more calls join it.
 */
export function coalesced(task: () => Promise<void>, gather?: () => Promise<void>): () => Promise<void> {
  const queue = new SerialQueue();
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= queue.run(async () => {
      if (gather) await gather();
      waiting = undefined;
      await task();
    });
    return waiting;
  };
}
