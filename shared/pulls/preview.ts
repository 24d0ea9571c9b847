// What surfaces show of a pull request that was loaded, and of a push.

import { Failure } from "../errors.ts";
import type { PostVerdict, PullState } from "../forge/forge.ts";
import type { DiffRanges, Outgoing, PullRequest, Result, ShownFile } from "../protocol/index.ts";
import { plural } from "../text/lines.ts";

export type Loaded = Result<"pull/load"> & Omit<PullState, "threads">;

/** What a push would post. */
export interface PostPreview {
  pull: PullRequest;
  items: Outgoing[];
  verdicts: PostVerdict[];
  ranges: DiffRanges;
}

export interface PostChoice {
  verdict: PostVerdict;
  summary: string;
  /** Those of the preview's items that go. */
  items: Outgoing[];
  /** The files that were on screen. */
  shown?: ShownFile[];
}

export const POST_VERDICT_LABELS: Record<PostVerdict, string> = {
  comment: "Comment",
  approve: "Approve",
  "request-changes": "Request changes",
};

export function refuseVerdict({ verdicts }: PostPreview, verdict: PostVerdict): void {
  if (!verdicts.includes(verdict))
    throw new Failure("invalid", "this pull request is your own, so GitHub takes only a comment; push with `comment`");
}

export function loadedText({ pull, open, added }: Loaded): string {
  return `Pull request #${pull.number}: ${plural(open, "open thread")}, ${added ? plural(added, "new comment") : "nothing new"}.`;
}

/** A pull request's description, and after it what its reviewers said of the whole. */
export function descriptionOf({ body, reviews = [] }: PullRequest): string {
  const said = reviews.map(
    ({ author, verdict, body }) => `${author} ${verdict}${body.trim() ? `:\n${body.trim()}` : "."}`,
  );
  return [body.trim(), ...said].filter(Boolean).join("\n\n");
}
