import type { PlanHost } from "./host.ts";

/** Longer than a held key takes to start repeating. */
const PAUSE_MS = 600;
/** Longer than the gap between a held key's repeats. */
const QUIET_MS = 120;

/** The moment after a plan appears, in which a key was meant for whatever was there before. */
export class Pause {
  isOver = false;
  private timer: Timer | undefined;
  private endsAt = 0;

  constructor(
    /** The person asked for the plan, so they may already move through it. */
    readonly asked: boolean,
    private readonly host: Pick<PlanHost, "enqueue">,
  ) {}

  /** The time runs from the first frame that shows the plan. */
  drawn(): void {
    if (!this.timer) this.endIn(PAUSE_MS);
  }

  /** A key that is held down does not outlast it. */
  ignored(): void {
    if (this.timer && performance.now() + QUIET_MS > this.endsAt) this.endIn(QUIET_MS);
  }

  private endIn(milliseconds: number): void {
    clearTimeout(this.timer);
    const endsAt = performance.now() + milliseconds;
    this.endsAt = endsAt;
    const end = (): void =>
      this.host.enqueue(() => {
        this.isOver ||= this.endsAt === endsAt;
      });
    // If the program was busy meanwhile, keys from within the pause are still to be read, and they go first.
    this.timer = setTimeout(() => setTimeout(end, 10).unref(), milliseconds).unref();
  }
}
