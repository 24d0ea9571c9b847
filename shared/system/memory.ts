/** Leaves time for the requests that follow the work. */
const RELEASE_AFTER_MS = 500;

let timer: Timer | undefined;

/** Call it after work that left much garbage. An idle program allocates nothing, so no collection would come by itself. */
export function releaseMemorySoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => globalThis.Bun?.gc(true), RELEASE_AFTER_MS).unref();
}
