// The three things that are typed in the modal: the plan itself, a comment, and the reason for a rejection.

import { planCommentPlace } from "../../shared/plan/labels.ts";
import type { PlanComment } from "../../shared/protocol/index.ts";
import type { Lines } from "../../shared/text/lines.ts";
import type { Color } from "../draw/theme.ts";
import type { TextField } from "../terminal/field.ts";
import type { PlanHost } from "./host.ts";
import type { PlanModel, Remark } from "./model.ts";

export interface Entry {
  field: TextField;
  /** The frame of a field under the plan. Left out, the field takes the plan's place. */
  box?: { title: string; color: Color };
  isComment?: boolean;
  /** The lines that it is about. */
  lines?: Lines;
  submit?: { label: string; run(): Promise<void> };
  retarget?: { label: string; run(): void };
  /** It fails if the server will not keep the text. */
  leave: { label: string; run(): Promise<void> };
}

export function editEntry(host: PlanHost, model: PlanModel, line: number, text = model.text): Entry {
  const field = host.field({ text, draft: model.draftId("markdown") });
  field.line = line - 1;
  // The field shows control characters as marks, which is no edit by itself.
  const opened = field.text;
  return {
    field,
    leave: { label: "done", run: () => model.save("markdown", field.text === opened ? text : field.text) },
  };
}

/** Goes on with the unfinished comment if there is one, and else rewords `saved` or starts a new one. */
export function commentEntry(host: PlanHost, model: PlanModel, lines: Lines | undefined, saved?: PlanComment): Entry {
  const replaced = model.review.comment ? undefined : saved;
  const start: Remark = model.review.comment ?? replaced ?? { body: "", ...model.placeOf(lines) };
  const onLines = start.line === undefined ? model.placeOf(lines) : start;
  let isOnLines = start.line !== undefined;
  const placeholder = "What should the agent know?";
  const field = host.field({ text: start.body, placeholder, draft: model.draftId("comment") });
  const remark = (): Remark => ({ ...(isOnLines ? onLines : {}), body: field.text });
  const isNew = (): boolean => field.text !== replaced?.body || isOnLines !== (replaced.line !== undefined);
  model.placeComment(remark());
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
        model.placeComment(remark());
      };
      const label = `on ${planCommentPlace(isOnLines ? {} : onLines)}`;
      return onLines.line === undefined ? undefined : { label, run };
    },
    submit: {
      label: "add comment",
      async run() {
        if (isNew() && field.text.trim()) await model.addComment(remark());
        if (isNew() && replaced) await model.uncomment(replaced.id);
        await model.save("comment", "");
      },
    },
    leave: { label: "back", run: () => model.save("comment", isNew() ? field.text : "") },
  };
}

export function reasonEntry(host: PlanHost, model: PlanModel, reject: (reason: string) => Promise<void>): Entry {
  const placeholder = "Why not? The agent is told to revise or explain.";
  const field = host.field({ text: model.review.reason, placeholder, draft: model.draftId("reason") });
  return {
    field,
    box: { title: "Reason for rejecting", color: "danger" },
    submit: { label: "reject", run: () => reject(field.text) },
    leave: { label: "back", run: () => model.save("reason", field.text) },
  };
}
