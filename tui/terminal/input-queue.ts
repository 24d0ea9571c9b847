/** After this long, the screen shows that something is still loading. */
const SLOW_MS = 80;

export interface InputQueueHandlers {
  report(error: unknown): void;
  slow(): void;
  /** Everything so far has been handled. */
  idle(): void;
}

/** Handles input strictly in order: a key waits for the command before it, so nothing typed ahead goes astray. */
export class InputQueue {
  private readonly waiting: (() => unknown)[] = [];
  private busy = false;
  private stopped = false;

  constructor(private readonly handlers: InputQueueHandlers) {}

  push(work: () => unknown): void {
    this.waiting.push(work);
    if (this.busy) return;
    this.busy = true;
    queueMicrotask(() => void this.drain());
  }

  stop(): void {
    this.stopped = true;
  }

  private async drain(): Promise<void> {
    const slow = setTimeout(this.handlers.slow, SLOW_MS);
    for (const work of this.waiting) {
      if (this.stopped) break;
      try {
        await work();
      } catch (error) {
        this.handlers.report(error);
      }
    }
    clearTimeout(slow);
    this.waiting.length = 0;
    this.busy = false;
    this.handlers.idle();
  }
}
