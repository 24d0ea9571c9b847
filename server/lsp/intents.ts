import * as z from "zod";
import { Ordinal, RepoPath, Version } from "../../shared/protocol/common.ts";
import { Addressee } from "../../shared/protocol/session.ts";
import { Place, Timing } from "../../shared/protocol/thread.ts";

const Id = z.string().min(1).max(200);
const OnPlan = z.object({ planId: z.string().regex(/^[\w-]+$/), revision: Ordinal });
export type OnPlan = z.infer<typeof OnPlan>;

/** What posting a draft does. */
export const Purpose = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("comment"), draftId: Id }),
  z.object({ kind: z.literal("reply"), threadId: Id }),
  z.object({ kind: z.literal("edit"), messageId: Id }),
  OnPlan.extend({
    kind: z.literal("plan-comment"),
    line: Ordinal.optional(),
    endLine: Ordinal.optional(),
    quote: z.array(z.string()).optional(),
  }),
  OnPlan.extend({ kind: z.literal("reject") }),
]);
export type Purpose = z.infer<typeof Purpose>;

/** What a code action asks for. It goes to the editor and comes back, so it is validated. */
export const Intent = z.discriminatedUnion("do", [
  Place.extend({ do: z.literal("comment") }),
  z.object({ do: z.literal("show-diff"), path: RepoPath }),
  z.object({ do: z.literal("write"), purpose: Purpose, title: z.string(), context: z.array(z.string()) }),
  z.object({ do: z.literal("resolve"), id: Id, resolved: z.boolean() }),
  z.object({ do: z.literal("delete"), id: Id }),
  z.object({ do: z.literal("undo") }),
  z.object({ do: z.enum(["post", "discard"]), when: Timing.optional() }),
  z.object({ do: z.literal("mark-viewed"), path: RepoPath, viewed: z.boolean(), stamp: z.string() }),
  z.object({ do: z.literal("send"), verdict: z.enum(["approve", "request-changes"]), to: Addressee.optional() }),
  z.object({ do: z.literal("deliver"), id: Id, when: Timing }),
  z.object({ do: z.literal("open-plan"), planId: Id }),
  z.object({ do: z.literal("release"), planId: Id.optional() }),
  z.object({ do: z.literal("uncomment"), planId: Id, commentId: Id }),
  z.object({ do: z.literal("decide"), outcome: z.enum(["approved", "edited", "closed"]), version: Version }),
]);
export type Intent = z.input<typeof Intent>;
