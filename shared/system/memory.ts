/** Leaves time for the requests that follow the work. */
const RELEASE_AFTER_MS = 300;

let timer: Timer | undefined;

/** Call it after work that left much garbage. An idle program allocates nothing, so no collection would come by itself. */
export function releaseMemorySoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    globalThis.Bun?.gc(true);
    // Deprecated, but nothing else hands the freed pages back to the system.
    globalThis.Bun?.shrink();
  }, RELEASE_AFTER_MS).unref();
}
