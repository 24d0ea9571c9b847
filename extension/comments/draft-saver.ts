import { paced } from "../pace.ts";
import type { Review } from "../review.ts";

/** Sends half-typed text to the server, the latest of each draft, one request at a time. */
export class DraftSaver {
  private readonly unsaved = new Map<string, { review: Review; id: string; text: string }>();

  /** Returns once all is sent, so that no save comes after the post that uses a draft up. */
  readonly flush = paced(async () => {
    const drafts = [...this.unsaved.values()];
    this.unsaved.clear();
    for (const { review, id, text } of drafts) {
      await review.request("draft/save", { id, text });
      review.draftSaved(id, text);
    }
  });

  save(review: Review, id: string, text: string): void {
    this.unsaved.set(`${review.worktree.root} ${id}`, { review, id, text });
    void this.flush();
  }
}
