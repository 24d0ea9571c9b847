// What the plan's page and the extension say to each other.
import * as z from "zod/mini";
import type { Plan, PlanRevision } from "../../shared/protocol/index.ts";

const revision = z.int();
const Field = z.enum(["markdown", "comment", "reason"]);
export type Field = z.infer<typeof Field>;

const Intent = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["ready", "step-aside", "release"]) }),
  z.object({ kind: z.literal("typing"), typing: z.boolean() }),
  z.object({
    kind: z.literal("draft"),
    revision,
    field: z.union([Field, z.literal("comment:lines")]),
    text: z.string(),
  }),
  z.object({ kind: z.literal("uncomment"), commentId: z.string() }),
  z.object({
    kind: z.literal("comment"),
    revision,
    body: z.string(),
    line: z.optional(z.int()),
    endLine: z.optional(z.int()),
    quote: z.optional(z.array(z.string())),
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

export interface Shown {
  plan: Plan;
  history: PlanRevision[];
  /** Half-typed text, by its id from `draftIds`. */
  drafts: Record<string, string>;
}

export type ToPage = ({ kind: "show" } & Shown) | { kind: "answer"; id: number; error?: string };
