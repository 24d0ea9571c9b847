// The three things that are typed in the modal: the plan itself, a comment, and the reason for a rejection.

import { planCommentPlace } from "../../shared/plan/labels.ts";
import type { PlanComment } from "../../shared/protocol/index.ts";
import type { Lines } from "../../shared/text/lines.ts";
import type { Color } from "../draw/theme.ts";
import type { TextField } from "../terminal/field.ts";
import type { PlanHost } from "./host.ts";
import type { PlanReview, Remark } from "./review.ts";

export interface Entry {
  field: TextField;
  /** The frame of a field under the plan. Left out, the field takes the plan's place. */
  box?: { title: string; color: Color };
  isComment?: boolean;
  /** The lines that it is about. */
  lines?: Lines;
  submit?: { label: string; run(): Promise<void> };
  retarget?: { label: string; run(): void };
  leave: { label: string; run(): void };
}

export function editEntry(host: PlanHost, review: PlanReview, line: number): Entry {
  const field = host.field({ text: review.text, draft: review.draftId("markdown") });
  field.line = line - 1;
  // The field shows control characters as marks, which is no edit by itself.
  const [before, opened] = [review.text, field.text];
  return { field, leave: { label: "done", run: () => review.setEdit(field.text === opened ? before : field.text) } };
}

/** Goes on with the unfinished comment if there is one, and else rewords `saved` or starts a new one. */
export function commentEntry(host: PlanHost, review: PlanReview, lines: Lines | undefined, saved?: PlanComment): Entry {
  const replaced = review.unfinished ? undefined : saved;
  const start: Remark = review.unfinished ?? replaced ?? { body: "", ...review.placeOf(lines) };
  const onLines = start.line === undefined ? review.placeOf(lines) : start;
  let isOnLines = start.line !== undefined;
  const placeholder = "What should the agent know?";
  const field = host.field({ text: start.body, placeholder, draft: review.draftId("comment") });
  const remark = (): Remark => ({ ...(isOnLines ? onLines : {}), body: field.text });
  const isNew = (): boolean => field.text !== replaced?.body || isOnLines !== (replaced.line !== undefined);
  review.setUnfinished(remark());
  return {
    field,
    isComment: true,
    get box() {
      return { title: `Comment on ${planCommentPlace(remark())}`, color: "accent" as const };
    },
    get lines() {
      const { line, endLine } = remark();
      return line === undefined ? undefined : { line, endLine: endLine ?? line };
    },
    get retarget() {
      const run = (): void => {
        isOnLines = !isOnLines;
        review.setUnfinished(remark());
      };
      const label = `on ${planCommentPlace(isOnLines ? {} : onLines)}`;
      return onLines.line === undefined ? undefined : { label, run };
    },
    submit: {
      label: "add comment",
      async run() {
        if (isNew() && field.text.trim()) await review.addComment(remark());
        if (isNew() && replaced) await review.uncomment(replaced);
        review.setUnfinished(undefined);
      },
    },
    leave: { label: "back", run: () => review.setUnfinished(isNew() ? remark() : undefined) },
  };
}

export function reasonEntry(host: PlanHost, review: PlanReview, reject: () => Promise<void>): Entry {
  const placeholder = "Why not? The agent is told to revise or explain.";
  const field = host.field({ text: review.reason, placeholder, draft: review.draftId("reason") });
  const keep = (): void => {
    review.reason = field.text;
  };
  const run = (): Promise<void> => {
    keep();
    return reject();
  };
  return {
    field,
    box: { title: "Reason for rejecting", color: "danger" },
    submit: { label: "reject", run },
    leave: { label: "back", run: keep },
  };
}
