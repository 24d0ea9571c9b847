import type { Signal } from "./signal.ts";

/** Returns once `done` holds, the time is up or the caller has gone. It is asked again on each `changed`. */
export function waitUntil<T>(
  done: () => boolean,
  changed: Signal<T>,
  timeoutMs: number,
  cancelled: AbortSignal,
): Promise<void> {
  if (cancelled.aborted || done()) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(finish, timeoutMs);
    const stopListening = changed.listen(() => done() && finish());
    cancelled.addEventListener("abort", finish);
    function finish(): void {
      clearTimeout(timer);
      stopListening();
      cancelled.removeEventListener("abort", finish);
      resolve();
    }
  });
}
