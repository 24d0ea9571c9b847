import { Failure } from "../../shared/errors.ts";

const FIRST_SECONDS = 20;
const MOST_SECONDS = 160;

const running = new Set<AbortController>();
process.on("exit", () => {
  for (const call of running) call.abort();
});

/** Ends git commands that hang. A command that ran out of time gets twice as long from then on: it may only be slow. */
export class TimeLimit {
  private readonly secondsFor = new Map<string, number>();

  constructor(private readonly firstSeconds = FIRST_SECONDS) {}

  /** `start` must end its process when the signal fires, which it also does when this process exits. */
  async run<T>(command: string, start: (signal: AbortSignal) => PromiseLike<T>): Promise<T> {
    const seconds = this.secondsFor.get(command) ?? this.firstSeconds;
    const call = new AbortController();
    // A filter that git started can outlive it and keep its output open, so the end of the process is not awaited.
    const late = Promise.withResolvers<never>();
    const timer = setTimeout(() => {
      this.secondsFor.set(command, Math.min(2 * seconds, MOST_SECONDS));
      const fix = "try again, and if that lasts, see whether `git status` hangs";
      late.reject(new Failure("unavailable", `git ${command} did not finish in ${seconds} s; ${fix}`));
      call.abort();
    }, seconds * 1000);
    running.add(call);
    try {
      return await Promise.race([late.promise, start(call.signal)]);
    } finally {
      clearTimeout(timer);
      running.delete(call);
    }
  }
}
