import { draftIds } from "../../shared/drafts.ts";
import { placeLabel } from "../../shared/labels.ts";
import type { Draft, Thread } from "../../shared/protocol/index.ts";
import type { Review } from "../review.ts";

export interface Unposted {
  draft: Draft;
  /** The thread that it replies to or rewords. */
  thread?: Thread;
  /** Its place, in words. */
  label: string;
}

/** The drafts of comments, as opposed to those of a plan or a summary. */
export function unpostedDrafts({ drafts, threads }: Pick<Review, "drafts" | "threads">): Unposted[] {
  const idsOf = (thread: Thread): string[] => [
    draftIds.reply(thread.id),
    ...[thread, ...thread.replies].map(({ id }) => draftIds.edit(id)),
  ];
  return drafts.flatMap((draft) => {
    const thread = threads.find((one) => idsOf(one).includes(draft.id));
    const place = draft.place ?? thread;
    return place ? { draft, thread, label: placeLabel(place) } : [];
  });
}
