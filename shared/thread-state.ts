import type { Thread } from "./protocol/index.ts";

/** How many open threads each file has. */
export function openCounts(threads: readonly Thread[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { path } of threads.filter(isOpen)) counts.set(path, (counts.get(path) ?? 0) + 1);
  return counts;
}

export function isOpen(thread: Thread): boolean {
  return !thread.resolved && !thread.archived;
}

/** Whether some of the person's words in it wait for the review to be sent. */
export function isHeld(thread: Thread): boolean {
  return [thread, ...thread.replies].some((message) => message.held);
}

export const hasUnread = (thread: Thread): boolean =>
  !thread.archived && [thread, ...thread.replies].some(({ unread }) => unread);

/** Whether it holds words of a pull request that the person could let the agent have. */
export const canHandOver = (thread: Thread): boolean =>
  !thread.pinned && [thread, ...thread.replies].some(({ unshared }) => unshared);

/** Whether sending it now would give an agent something. */
export const hasUnsent = (thread: Thread): boolean =>
  canHandOver(thread) ||
  (!thread.delivered && [thread, ...thread.replies].some(({ author }) => author.kind !== "agent"));
