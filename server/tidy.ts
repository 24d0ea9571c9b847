import { dirname } from "node:path";
import { pruneClaims } from "../shared/inbox/news.ts";
import type { Core } from "./core.ts";
import { attempt } from "./log.ts";
import { pruneGateFiles } from "./plan/gatekeeper.ts";
import { pruneLongTexts } from "./prompt/long-text.ts";
import { pruneFetchedCommits } from "./pulls/records.ts";
import { pruneThreads } from "./review/threads/prune.ts";
import { pruneDeletedWorktrees } from "./store/prune.ts";

/** Drops what has outlived its use. Checkpoints are pruned by the diff, which has to tell its clients. */
export function tidy({ store, places }: Pick<Core, "store" | "places">, now = Date.now()): void {
  attempt(() => store.forgetOldWrites(now));
  attempt(() => store.transaction(() => pruneThreads(store.db, now)));
  attempt(() => pruneLongTexts(places.stateDir, now));
  attempt(() => pruneFetchedCommits(store.db, places.stateDir, now));
  attempt(() => pruneGateFiles(now));
  attempt(() => pruneClaims(now));
  attempt(() => pruneDeletedWorktrees(dirname(places.stateDir), now));
}
