import { setTimeout as delay } from "node:timers/promises";
import { coalesced } from "../shared/serial-queue.ts";
import { logFailure } from "./messages.ts";

/** Runs a task once a burst of calls has had time to arrive. A failure is only logged: the next call tries again. */
export function paced(task: () => unknown, pauseMs = 20): () => Promise<void> {
  const run = async (): Promise<void> => void (await task());
  return coalesced(
    () => run().catch(logFailure),
    () => delay(pauseMs),
  );
}
