import type { Result, Scope, ValidParams } from "../../shared/protocol/index.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import { placedFor } from "../review/threads/audience.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Peer } from "../rpc/peers.ts";
import type { Views } from "./views.ts";

/** A longer text is left for the view to ask for, so that the list of files is not held up by it. */
const LONGEST_TEXT = 1024 * 1024;

type Opening = Result<"view/open">;

async function firstFile(
  diffs: Diffs,
  threads: Threads,
  peer: Peer,
  scope: Scope,
  path: string,
): Promise<Opening["first"]> {
  const diff = await diffs.file({ scope, path, live: true });
  const texts = [diff.oldVersion, diff.newVersion]
    .flatMap((version) => (version && diffs.texts.find(version)) || [])
    .filter(({ text }) => text.length <= LONGEST_TEXT);
  return { diff, texts, threads: placedFor(peer, await threads.placements({ ...diff, scope, includeArchived: true })) };
}

/** All that a view's first frame needs. It begins where the person last was, if that is in its scope. */
export async function openView(
  diffs: Diffs,
  threads: Threads,
  views: Views,
  { scope, pathspec }: ValidParams<"view/open">,
  peer: Peer,
): Promise<Opening> {
  const [snapshot, last] = await Promise.all([
    diffs.snapshot(scope, { live: true, pathspec }),
    views.selection({ live: true }),
  ]);
  const resumed = last && Bun.deepEquals(last.scope, scope) && snapshot.files.find(({ path }) => path === last.path);
  const entry = resumed || snapshot.files[0];
  const opening = { snapshot, selection: resumed ? last : undefined };
  if (!entry || entry.generated) return opening;
  // A file that fails to load is asked for again by the view, which then shows why.
  return { ...opening, first: await firstFile(diffs, threads, peer, scope, entry.path).catch(() => undefined) };
}
