import type { PlanHost } from "./host.ts";

/** Longer than a held key takes to start repeating. */
const PAUSE_MS = 600;
/** Longer than the gap between a held key's repeats. */
const QUIET_MS = 120;
/** Longer than the gap between the taps of someone who has not noticed the plan. The confirming key may be one of them. */
const LULL_MS = 1200;

/** The moment after a plan appears, in which a key was meant for whatever was there before. */
export class Pause {
  isOver = false;
  /** The person asked for the plan, so they may already move through it. */
  readonly asked: boolean;
  private timer: Timer | undefined;
  private endsAt = 0;
  private readonly quietMs: number;

  constructor(
    asked: boolean,
    private readonly host: Pick<PlanHost, "enqueue" | "plans">,
  ) {
    const { hasJustTapped, hasJustOpenedFromList } = host.plans.guard;
    this.asked = asked || hasJustOpenedFromList;
    this.quietMs = (!asked && hasJustTapped) || hasJustOpenedFromList ? LULL_MS : QUIET_MS;
  }

  /** The time runs from the first frame that shows the plan. */
  drawn(): void {
    if (!this.timer) this.endIn(Math.max(PAUSE_MS, this.quietMs));
  }

  /** A key that is held down, or tapped, does not outlast it. */
  ignored(): void {
    if (this.timer && performance.now() + this.quietMs > this.endsAt) this.endIn(this.quietMs);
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
