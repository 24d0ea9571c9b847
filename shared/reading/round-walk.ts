import type { Round, RoundChange, RoundThread } from "../protocol/index.ts";
import { plural } from "../text/lines.ts";

/** `text` says where the walk is. With neither a thread nor a change, it is over. */
export interface RoundStop {
  thread?: RoundThread;
  change?: RoundChange;
  text: string;
}

/** One view's way through a round: each thread that the person has not confirmed, then each change that nobody asked for. */
export class RoundWalk {
  private readonly visited = new Set<string>();

  next({ review, threads, unasked }: Round): RoundStop {
    const isNew = (stop: unknown): boolean => {
      const key = JSON.stringify([review.sentAt, stop]);
      return !this.visited.has(key) && Boolean(this.visited.add(key));
    };
    const thread = threads.find(({ id, confirmed }) => !confirmed && isNew(id));
    if (thread) return { thread, text: `Thread ${threads.indexOf(thread) + 1} of ${threads.length}: ${thread.text}.` };
    const change = unasked.find(isNew);
    if (change) return { change, text: `Nobody asked for this: ${unasked.indexOf(change) + 1} of ${unasked.length}.` };
    this.visited.clear();
    const left = threads.filter(({ confirmed }) => !confirmed).length;
    return { text: `That was the whole round${left ? `; ${plural(left, "thread")} not confirmed` : ""}.` };
  }
}
