import { Failure } from "../../../shared/errors.ts";
import type { ReviewSummary } from "../../../shared/protocol/index.ts";
import { marksOf } from "../../../shared/repository-marks.ts";
import type { Core } from "../../core.ts";
import type { Call } from "../../rpc/handlers.ts";
import { Signal } from "../../signal.ts";
import { markReplaced, setMarks } from "../../store/state-folder.ts";
import { reviewsElsewhere, reviewsIn, type StoredReview } from "./summaries.ts";

/** Lists a repository's reviews, and brings one back that was not recognised as the work in hand. */
export class Reviews {
  /** The state folder is no longer this worktree's, so the server must end. */
  readonly replaced = new Signal();

  constructor(
    private readonly core: Core,
    private readonly isGateShut: () => Promise<boolean>,
  ) {}

  async list(): Promise<ReviewSummary[]> {
    const worthListing = (await this.all()).filter(
      ({ place, threads, plans }) => place === "current" || threads + plans > 0,
    );
    return worthListing.map(({ stateDir: _, ...summary }) => summary);
  }

  restore(id: string, { writeId }: Call): Promise<ReviewSummary> {
    const { store, worktree, places } = this.core;
    const find = async (): Promise<StoredReview> => {
      const found = (await this.all()).find((review) => review.id === id);
      if (!found) throw unknownReview(id);
      if (found.place === "other-worktree")
        throw new Failure("conflict", `review ${id} is of the worktree ${found.root}; run lookover there`);
      const obstacle = found.place === "gone" && (await this.whyNotSetAside());
      if (obstacle)
        throw new Failure("conflict", `restoring ${id} sets this worktree's reviews aside, and ${obstacle}`);
      return found;
    };
    return store.prepareAndWriteOnce(writeId, find, ({ stateDir, ...review }) => {
      if (review.place === "here") {
        worktree.reviewChanged.emit({ from: id, to: worktree.review, carriedPaths: [], created: false, whole: true });
        worktree.changed.emit({});
      } else if (review.place === "gone") {
        setMarks(stateDir, marksOf(places.root));
        markReplaced(places.stateDir);
        this.replaced.emit();
      }
      return review;
    });
  }

  /** Plans and drafts go aside with the reviews: a gate would open, and an open comment would lose its place. */
  private async whyNotSetAside(): Promise<string | undefined> {
    if (await this.isGateShut()) return "a plan here waits or holds an agent; decide or release it first";
    return this.core.peers.surfaces().some(({ typing }) => typing)
      ? "you are typing in one; finish that first"
      : undefined;
  }

  private async all(): Promise<StoredReview[]> {
    const { store, worktree, places } = this.core;
    await worktree.refresh();
    const here = reviewsIn(store.db, places.root, "here").map(
      (review): StoredReview => ({
        ...review,
        place: review.id === worktree.review ? "current" : "here",
        stateDir: places.stateDir,
      }),
    );
    return [
      ...here.toSorted((a, b) => +(b.place === "current") - +(a.place === "current")),
      ...reviewsElsewhere(places),
    ];
  }
}

const unknownReview = (id: string): Failure =>
  new Failure("not-found", `there is no review ${id}; \`lookover reviews\` lists them`);
