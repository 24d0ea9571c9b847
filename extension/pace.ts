import { setTimeout as delay } from "node:timers/promises";
import { logFailure } from "./messages.ts";

/**
 * Runs a task after a pause, one run at a time. Calls made meanwhile share the next run, so a burst costs two runs at
 * most. The promise settles once a run that began after the call has ended.
 */
export function paced(task: () => unknown, pauseMs = 20): () => Promise<void> {
  let last: Promise<void> = Promise.resolve();
  let waiting = false;
  return () => {
    if (waiting) return last;
    waiting = true;
    last = last
      .then(async () => {
        await delay(pauseMs);
        waiting = false;
        await task();
      })
      .catch(logFailure);
    return last;
  };
}
