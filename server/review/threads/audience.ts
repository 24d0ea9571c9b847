// Who may read which words.
import type { Message, Result, Thread } from "../../../shared/protocol/index.ts";
import type { Peer } from "../../rpc/peers.ts";

function keeping(threads: readonly Thread[], isKept: (message: Message) => boolean): Thread[] {
  return threads.filter(isKept).map((thread) => ({ ...thread, replies: thread.replies.filter(isKept) }));
}

/** Without what is held, and without what a pull request brought and the person has not handed over. */
export const forAgents = (threads: readonly Thread[]): Thread[] =>
  keeping(threads, ({ held, unshared }) => !held && !unshared);

/** A client that has not asked for colleagues' words may take any author who is no agent for the person. */
export function forPeer({ author, takesColleagues }: Peer, threads: readonly Thread[]): Thread[] {
  const allowed = author.kind === "agent" ? forAgents(threads) : [...threads];
  return takesColleagues ? allowed : keeping(allowed, (message) => message.author.kind !== "colleague");
}

export function placedFor(peer: Peer, placed: Result<"thread/placements">): Result<"thread/placements"> {
  return placed.flatMap(({ thread, placement }) =>
    forPeer(peer, [thread]).map((shown) => ({ thread: shown, placement })),
  );
}

/** For the answer to a write, in a thread that the client has named itself. */
export function answerTo({ author }: Peer, thread: Thread): Thread {
  return author.kind === "agent"
    ? { ...thread, replies: thread.replies.filter(({ held, unshared }) => !held && !unshared) }
    : thread;
}
