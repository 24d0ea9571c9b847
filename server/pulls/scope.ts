// A pull request as two states.

import { Failure, nothingIfGone } from "../../shared/errors.ts";
import type { Scope } from "../../shared/protocol/index.ts";
import type { StoredFile } from "../files/content.ts";
import type { ResolvedScope, State, WorktreeSource } from "../sources/common/source.ts";
import type { PullLook, PullRecords } from "./records.ts";

/** The merge base, with each file as the person last saw it. What the base has gained since is merged into those. */
async function lastLook(source: WorktreeSource, looks: PullLook[], mergeBase: string): Promise<State> {
  const files = new Map<string, StoredFile | undefined>();
  for (const [, together] of Map.groupBy(looks, (look) => `${look.head} ${look.mergeBase}`)) {
    const [{ head, mergeBase: from }] = together as [PullLook];
    // If that head can no longer be read, its files count as unseen.
    const seen = await source.copies.bases?.rebased(head, from, mergeBase).catch(nothingIfGone);
    for (const { path } of together) if (seen?.files.has(path)) files.set(path, seen.files.get(path));
  }
  return {
    kind: "checkpoint",
    id: `pull look ${Bun.hash(JSON.stringify([mergeBase, ...files]))}`,
    base: mergeBase,
    files,
  };
}

/** The label leaves the title out: agents are told the person's scope, and that is a colleague's text. */
export async function resolvePull(
  source: WorktreeSource,
  records: PullRecords,
  { url, sinceLook }: Scope & { kind: "pull-request" },
): Promise<ResolvedScope> {
  const { pull, mergeBase } = records.require(url);
  if (!(await source.copies.hasCommit(pull.head)))
    throw new Failure(
      "not-found",
      `the commits of pull request #${pull.number} are no longer here; run \`lookover pr ${pull.number}\``,
    );
  return {
    from: sinceLook ? await lastLook(source, records.looks(url), mergeBase) : { kind: "commit", id: mergeBase },
    to: { kind: "commit", id: pull.head },
    label: `Pull request #${pull.number}${sinceLook ? ", since my last look" : ""}`,
    pinned: { kind: "pull-request", url },
  };
}
