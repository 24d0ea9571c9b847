// Gathers the state of the review for a context block.

import { messageOf } from "../../shared/errors.ts";
import type { Block, Snapshot, Thread } from "../../shared/protocol/index.ts";
import { isOpen } from "../../shared/thread-state.ts";
import { logFault } from "../log.ts";
import type { Plans } from "../plan/plans.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import { forAgents } from "../review/threads/audience.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Views } from "../view/views.ts";
import type { ContextInput, Detail } from "./context.ts";

/** Blocks cost a file's patch, so only a few files that are not huge get them. */
const FILES_WITH_BLOCKS = 8;
const MOST_CHANGED_LINES = 2000;

export interface Reviewed {
  diffs: Diffs;
  threads: Threads;
  views: Views;
  plans: Plans;
}

export type Survey = Pick<ContextInput, "diff" | "selection" | "blocks" | "threads" | "coverage">;

/** A part that cannot be read must not keep the person's words from the agent. */
const optional = <T>(part: Promise<T>): Promise<T | undefined> =>
  part.catch((error) => {
    logFault(error);
    return undefined;
  });

async function blocksOf(
  diffs: Diffs,
  { scope, files }: Snapshot,
  first: Set<string>,
  detail: Detail,
): Promise<Map<string, Block[]>> {
  const others =
    detail === "full" || files.length <= FILES_WITH_BLOCKS / 2 ? files.filter(({ path }) => !first.has(path)) : [];
  const chosen = [...files.filter(({ path }) => first.has(path)), ...(detail === "update" ? [] : others)]
    .filter((file) => !file.binary && !file.generated && file.additions + file.deletions <= MOST_CHANGED_LINES)
    .filter(({ status, path }) => first.has(path) || status === "modified" || status === "renamed")
    .slice(0, FILES_WITH_BLOCKS);
  const loaded = await Promise.all(chosen.map(({ path }) => optional(diffs.file({ scope, path, live: true }))));
  return new Map(loaded.flatMap((diff) => (diff ? [[diff.path, diff.blocks]] : [])));
}

export async function survey(
  { diffs, threads, views, plans }: Reviewed,
  detail: Detail,
  isDiscussed: (thread: Thread) => boolean,
): Promise<Survey> {
  const isChecked = (await optional(threads.refresh().then(() => true))) ?? false;
  const selection = await optional(views.selection({ live: true }));
  const scope = selection?.scope ?? { kind: "worktree" };
  const diff = await diffs.snapshot(scope, { live: isChecked, whole: true }).catch(messageOf);
  const listed = (): Promise<Thread[]> => threads.list().then(forAgents);
  if (detail === "news" || typeof diff === "string")
    return { diff, selection, blocks: new Map(), threads: await listed() };
  const open = (await listed()).filter((thread) => isOpen(thread) && isDiscussed(thread));
  const discussed = new Set([...(selection ? [selection] : []), ...open].map(({ path }) => path));
  const [blocks, coverage] = await Promise.all([
    blocksOf(diffs, diff, discussed, detail),
    optional(plans.approvals.coverage({ live: true })),
  ]);
  // The threads are read last: no request can reword one between this and the making of the receipt.
  return { diff, selection, blocks, coverage, threads: await listed() };
}
