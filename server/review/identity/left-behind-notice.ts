import { rmSync } from "node:fs";
import * as z from "zod";
import { readIfThere } from "../../../shared/repository-marks.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { Core } from "../../core.ts";
import { attempt } from "../../log.ts";
import type { Peer } from "../../rpc/peers.ts";
import { predecessorFile, wasReplaced } from "../../store/state-folder.ts";
import { openThreads, reviewsStoredIn } from "./summaries.ts";

const FACT = "left-behind.notice";
/** `open` is given for a review in another state folder, which nothing changes any more. */
const Untold = z.array(
  z.object({ id: z.string(), name: z.string(), open: z.int().optional(), toldShell: z.boolean().optional() }),
);

/** Tells the person of open comments that a switch has taken out of sight: once in a shell, and once on a screen. */
export class LeftBehindNotice {
  private readonly person = new Set<Peer>();
  /** The reviews that a screen may still say comments stayed with. */
  private readonly onScreen = new Set<string>();

  /** Make it after the threads, which must have moved before these are counted. */
  constructor(private readonly core: Core) {
    const { peers, worktree } = core;
    peers.left.listen((peer) => this.person.delete(peer));
    peers.beganListening.listen(async (peer) => {
      if (peer.author.kind !== "user") return;
      this.person.add(peer);
      await worktree.position();
      this.announce();
    });
    worktree.reviewChanged.listen(({ from }) => {
      const review = worktree.reviews.byId(from);
      if (review && openThreads(core.store.db, from) > 0) this.note({ id: from, name: review.name });
      // One check can bring several changes, and a later one may fetch the threads.
      queueMicrotask(() => attempt(() => this.announce()));
    });
    attempt(() => this.notePredecessor());
  }

  private untold(): z.infer<typeof Untold> {
    return this.core.store.fact(FACT, Untold) ?? [];
  }

  private note(review: z.infer<typeof Untold>[number]): void {
    this.core.store.setFact(FACT, [...this.untold().filter(({ id }) => id !== review.id), review]);
  }

  private notePredecessor(): void {
    const file = predecessorFile(this.core.places.stateDir);
    const stateDir = readIfThere(file);
    if (!stateDir) return;
    const whose = wasReplaced(stateDir)
      ? ", which the restored review replaced"
      : " of the repository that was here before";
    for (const { id, name, open } of reviewsStoredIn(stateDir))
      if (open > 0) this.note({ id, name: name + whose, open });
    rmSync(file);
  }

  private announce(): void {
    const { store, worktree } = this.core;
    const before = this.untold();
    const left = before.filter(({ id, open }) => id !== worktree.review && (open ?? openThreads(store.db, id)) > 0);
    for (const peer of this.person) {
      const news = left.filter(({ toldShell }) => peer.surface || !toldShell);
      const places = news.map(
        ({ id, name, open }) => `${plural(open ?? openThreads(store.db, id), "open comment")} stayed with ${name}`,
      );
      if (news.length > 0) peer.send("notice/show", { text: `${places.join(", ")}; see \`lookover reviews\`` });
    }
    const screens = [...this.person].filter((peer) => peer.surface);
    const toldScreen = screens.length > 0;
    if (this.onScreen.delete(worktree.review) && left.length === 0) {
      const text = `Back on ${worktree.reviews.current.name}, with its comments`;
      for (const peer of screens) peer.send("notice/show", { text });
    }
    if (toldScreen) for (const { id } of left) this.onScreen.add(id);
    const after = toldScreen
      ? []
      : left.map((review) => (this.person.size > 0 ? { ...review, toldShell: true } : review));
    if (!Bun.deepEquals(before, after)) store.setFact(FACT, after);
  }
}
