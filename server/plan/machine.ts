// A plan's life, as a pure function from its revisions and an event to its new revisions.
import { Failure } from "../../shared/errors.ts";
import { decisionLabel } from "../../shared/plan/labels.ts";
import { locate } from "../../shared/plan/remarks.ts";
import { diffRevisions, linesAfter } from "../../shared/plan/revisions.ts";
import type { DiffLine, PlanComment, PlanOutcome, PlanRevision } from "../../shared/protocol/index.ts";
import { type Lines, plural, splitLines } from "../../shared/text/lines.ts";
import { sameMarkdown } from "./markdown.ts";

export interface Submission {
  title: string;
  markdown: string;
  exitAgent: string;
  /** Whoever submitted it switches the agent on approval. */
  switchable: boolean;
  submittedAt: number;
}

export interface Revision extends Submission {
  revision: number;
  state: PlanRevision["state"];
  comments: PlanComment[];
  /** The person lifted the gate without approving. */
  released: boolean;
  editedMarkdown?: string;
  reason?: string;
  decidedAt?: number;
  decidedIn?: string;
  /** The revision whose decision told the agent what the person said about this one. */
  deliveredWith?: number;
}

export type NewComment = Omit<PlanComment, "revision">;

export interface Decision {
  revision: number;
  outcome: PlanOutcome;
  markdown?: string;
  reason?: string;
  comments: NewComment[];
  exitAgent: string;
  decidedAt: number;
  decidedIn: string;
}

export type PlanEvent =
  | ({ kind: "submit" } & Submission)
  | ({ kind: "decide" } & Decision)
  | { kind: "comment"; revision: number; comment: NewComment }
  | { kind: "uncomment"; commentId: string }
  | { kind: "withdraw" }
  | { kind: "approve-in-agent"; markdown?: string; whilePending: boolean; decidedAt: number; decidedIn: string }
  | { kind: "release" }
  | { kind: "deliver"; revision: number }
  | { kind: "take-back"; revision: number };

export const isDecided = (state: Revision["state"]): state is PlanOutcome =>
  state === "approved" || state === "edited" || state === "rejected" || state === "closed";

interface Hold extends Pick<Revision, "state" | "released"> {
  /** The person refused an earlier revision, and has not released the gate since. */
  refusedBefore?: boolean;
}

/** Whether a plan denies its session's edits. Handing a revision to the agent's own prompt undoes no refusal. */
export const holdsEdits = ({ state, released, refusedBefore = false }: Hold): boolean =>
  !released && state !== "approved" && (state !== "withdrawn" || refusedBefore);

/** Whether submitting this goes on with the revision's review instead of starting another. */
export function resumes(revision: Revision, again: { title?: string; markdown: string }): boolean {
  const unheard = revision.state === "pending" || (isDecided(revision.state) && revision.deliveredWith === undefined);
  return (
    unheard && (again.title ?? revision.title) === revision.title && sameMarkdown(again.markdown, revision.markdown)
  );
}

function requirePending(latest: Revision, revision: number): void {
  if (revision !== latest.revision) {
    throw new Failure(
      "conflict",
      `the plan is at revision ${latest.revision}, not ${revision}; read that revision and try again`,
    );
  }
  if (latest.state !== "pending" && latest.state !== "replaced") {
    const what = decisionLabel({ state: latest.state, decidedIn: latest.decidedIn });
    throw new Failure("conflict", `the plan was already ${what}; ask the agent for a new one to change that`);
  }
}

function placed(comment: NewComment, { markdown, revision }: Revision): PlanComment {
  const { id, body, line, endLine = line } = comment;
  if (endLine === undefined) return { id, body, revision };
  if (line === undefined || endLine < line) throw new Failure("invalid", "`endLine` needs a `line` at or before it");
  const range = { line, endLine: endLine > line ? endLine : undefined, words: comment.words };
  if (comment.quote) return { id, body, revision, ...range, quote: comment.quote };
  const lines = splitLines(markdown);
  if (endLine > lines.length) {
    throw new Failure(
      "invalid",
      `line ${endLine} is past the end of the plan, which has ${plural(lines.length, "line")}`,
    );
  }
  return { id, body, revision, ...range, quote: lines.slice(line - 1, endLine) };
}

/** Renumbers comments for the text that the agent gets. One whose lines are gone from it keeps only its quote. */
function atLinesOf(final: string, comments: PlanComment[], submitted: string): PlanComment[] {
  const [text, before] = [splitLines(final), splitLines(submitted)];
  let diff: DiffLine[] | undefined;
  const rewritten = (comment: PlanComment): Lines | undefined => {
    const was = locate(comment, before, before);
    diff ??= was && diffRevisions(submitted, final);
    return was && diff && linesAfter(diff, was);
  };
  return comments.map((comment) => {
    if (comment.line === undefined) return comment;
    const now = locate(comment, text, before) ?? rewritten(comment);
    return { ...comment, line: now?.line, endLine: now && now.endLine > now.line ? now.endLine : undefined };
  });
}

function decided(latest: Revision, decision: Decision): Revision {
  requirePending(latest, decision.revision);
  const { outcome, markdown, exitAgent, decidedAt, decidedIn } = decision;
  const comments = [...latest.comments, ...decision.comments.map((comment) => placed(comment, latest))];
  const reason = decision.reason?.trim() || undefined;
  if (outcome === "edited" && markdown === undefined && !reason && comments.length === 0) {
    throw new Failure("invalid", "there is nothing to send back; give the edited Markdown or a comment");
  }
  const editedMarkdown = markdown === undefined || sameMarkdown(markdown, latest.markdown) ? undefined : markdown;
  return {
    ...latest,
    state: outcome,
    released: false,
    editedMarkdown,
    reason,
    comments: atLinesOf(editedMarkdown ?? latest.markdown, comments, latest.markdown),
    exitAgent,
    decidedAt,
    decidedIn,
  };
}

function changed(latest: Revision, event: Exclude<PlanEvent, { kind: "submit" | "deliver" | "take-back" }>): Revision {
  switch (event.kind) {
    case "decide":
      return decided(latest, event);
    case "comment":
      requirePending(latest, event.revision);
      return { ...latest, comments: [...latest.comments, placed(event.comment, latest)] };
    case "uncomment": {
      requirePending(latest, latest.revision);
      const comments = latest.comments.filter(({ id }) => id !== event.commentId);
      if (comments.length < latest.comments.length) return { ...latest, comments };
      throw new Failure("not-found", `this revision of the plan has no comment ${event.commentId}`);
    }
    case "withdraw":
      return latest.state === "pending" ? { ...latest, state: "withdrawn" } : latest;
    case "approve-in-agent": {
      const { markdown = latest.markdown, whilePending, decidedAt, decidedIn } = event;
      if (latest.state !== "withdrawn" && !(latest.state === "pending" && whilePending)) return latest;
      const editedMarkdown = sameMarkdown(markdown, latest.markdown) ? undefined : markdown;
      const comments = atLinesOf(markdown, latest.comments, latest.markdown);
      return { ...latest, state: "approved", editedMarkdown, comments, decidedAt, decidedIn };
    }
    case "release":
      return latest.state === "approved" || latest.released ? latest : { ...latest, released: true };
  }
}

function submitted(revisions: readonly Revision[], submission: Submission): Revision[] {
  if (revisions.at(-1)?.state === "approved") throw new Failure("conflict", "an approved plan cannot be revised");
  const { title, markdown, exitAgent, switchable, submittedAt } = submission;
  const revision = revisions.length + 1;
  return [
    ...revisions.map((old): Revision => (old.state === "pending" ? { ...old, state: "replaced" } : old)),
    { title, markdown, exitAgent, switchable, submittedAt, revision, state: "pending", comments: [], released: false },
  ];
}

/** A decision takes along whatever the agent has not yet heard about the revisions before it. */
function delivered(revisions: readonly Revision[], revision: number): readonly Revision[] {
  const carrier = revisions[revision - 1];
  if (!carrier || !isDecided(carrier.state)) return revisions;
  return revisions.map((each) =>
    each.revision <= revision && each.deliveredWith === undefined ? { ...each, deliveredWith: revision } : each,
  );
}

/** Throws where the event is refused. A revision that it leaves alone is returned as the same object. */
export function step(revisions: readonly Revision[], event: PlanEvent): readonly Revision[] {
  if (event.kind === "submit") return submitted(revisions, event);
  if (event.kind === "deliver") return delivered(revisions, event.revision);
  if (event.kind === "take-back")
    return revisions.map((each) =>
      each.deliveredWith === event.revision ? { ...each, deliveredWith: undefined } : each,
    );
  const latest = revisions.at(-1);
  return latest ? revisions.with(-1, changed(latest, event)) : revisions;
}

/** The earlier revisions about which the person said something that goes with this one's decision. */
export function carriedBy(revisions: readonly Revision[], revision: number): Revision[] {
  return revisions
    .slice(0, revision - 1)
    .filter((each) => (each.deliveredWith ?? revision) === revision)
    .filter((each) => isDecided(each.state) || each.comments.length > 0);
}
