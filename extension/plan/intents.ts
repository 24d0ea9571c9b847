// What the plan's page and the extension say to each other.
import * as z from "zod/mini";
import type { PlanReview } from "../../shared/protocol/index.ts";

const revision = z.int();
const Field = z.enum(["markdown", "comment", "reason"]);

const Intent = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["reload", "step-aside", "release"]) }),
  z.object({ kind: z.literal("typing"), typing: z.boolean() }),
  z.object({
    kind: z.literal("draft"),
    revision,
    field: z.union([Field, z.literal("comment:lines")]),
    text: z.string(),
  }),
  z.object({ kind: z.literal("put-aside"), revision, field: Field }),
  z.object({ kind: z.literal("restore"), draftId: z.string() }),
  z.object({ kind: z.literal("uncomment"), commentId: z.string() }),
  z.object({
    kind: z.literal("comment"),
    revision,
    body: z.string(),
    line: z.optional(z.int()),
    endLine: z.optional(z.int()),
    quote: z.optional(z.array(z.string())),
    words: z.optional(z.string()),
  }),
  z.object({
    kind: z.literal("decide"),
    revision,
    outcome: z.enum(["approved", "edited", "rejected", "closed"]),
    markdown: z.optional(z.string()),
    reason: z.optional(z.string()),
  }),
]);
export type Intent = z.infer<typeof Intent>;

export const FromPage = z.object({ id: z.int(), intent: Intent });

export type ToPage = { kind: "show"; review: PlanReview } | { kind: "answer"; id: number; error?: string };
