import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { CommentBody, Nothing, Ordinal, Remark, SessionRef, Timestamp, textUpTo } from "./common.ts";
import type { Events, Requests } from "./declare.ts";

const PlanId = z.string().min(1).max(64);
const PlanMarkdown = textUpTo(LIMITS.planBytes, "a plan").refine(
  (text) => text.trim() !== "",
  "a plan cannot be empty",
);

export const WaitMs = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const PlanState = z.enum(["pending", "approved", "edited", "rejected", "closed", "withdrawn"]);
export type PlanState = z.infer<typeof PlanState>;

export const PlanOutcome = z.enum(["approved", "edited", "rejected", "closed"]);
export type PlanOutcome = z.infer<typeof PlanOutcome>;

export const PlanComment = z.object({
  id: z.string(),
  body: z.string(),
  revision: Ordinal,
  line: Ordinal.optional().describe("A line of the Markdown. Left out: the whole plan"),
  endLine: Ordinal.optional(),
  quote: z.array(z.string()).optional().describe("Its lines, as they read when it was written"),
  words: z.string().optional().describe("What the person selected within those lines"),
});
export type PlanComment = z.infer<typeof PlanComment>;

const PlanRemark = z.object({
  body: CommentBody,
  line: Ordinal.optional(),
  endLine: Ordinal.optional(),
  quote: z.array(z.string()).optional().describe("The lines as shown, when they are from an edit not yet sent"),
  words: textUpTo(LIMITS.planBytes, "a selection").optional().describe("What the person selected within the lines"),
});
/** A comment that is not yet on a plan. With no lines, it is about the whole plan. */
export type PlanRemark = z.infer<typeof PlanRemark>;

export const PlanSummary = z.object({
  id: PlanId,
  title: z.string(),
  state: PlanState,
  revision: Ordinal,
  agent: z.string().optional().describe("Left out for a plan from the command line"),
  popsUp: z.boolean().describe("Pending, and somebody still waits for it"),
  holdsGate: z.boolean().describe("Its session's edits are denied until an approval or a release"),
  submittedAt: Timestamp,
  decidedAt: Timestamp.optional(),
  decidedIn: z.string().optional().describe("Where the person decided, in words"),
  delivered: z.boolean().describe("The decision has reached its agent"),
});
export type PlanSummary = z.infer<typeof PlanSummary>;

export const Plan = PlanSummary.extend({
  markdown: z.string().describe("With the person's edits, once decided"),
  edited: z.boolean(),
  comments: z.array(PlanComment).describe("Those on this revision"),
  reason: z.string().optional(),
  exitAgent: z.string().describe("What the agent switches to on approval"),
  afterApproval: z
    .string()
    .optional()
    .describe("What the person must do where the agent cannot be switched from outside"),
  instruction: z.string().optional().describe("Once decided: the text for the agent"),
  ofAnotherSession: z.boolean().optional().describe("From `plan/wait`: its decision is not for the session that waits"),
});
export type Plan = z.infer<typeof Plan>;

export const PlanRevision = z.object({
  revision: Ordinal,
  title: z.string(),
  markdown: z.string().describe("As the agent submitted it"),
  editedMarkdown: z.string().optional().describe("The person's edit"),
  comparedWith: z
    .enum(["markdown", "editedMarkdown"])
    .optional()
    .describe("The text of the revision before that this one's changes are shown against"),
  state: z.enum([...PlanState.options, "replaced"]),
  reason: z.string().optional(),
  comments: z.array(PlanComment),
  submittedAt: Timestamp,
});
export type PlanRevision = z.infer<typeof PlanRevision>;

export const PlanAction = z.enum(["approve", "send-back", "edit", "comment", "reject", "close", "release"]);
export type PlanAction = z.infer<typeof PlanAction>;

const PlanField = z.enum(["markdown", "comment", "reason"]);

export const UnsentText = PlanComment.omit({ body: true }).extend({ field: PlanField, text: z.string() });
export type UnsentText = z.infer<typeof UnsentText>;

export const PlanReview = z.object({
  plan: Plan,
  revisions: z.array(PlanRevision),
  actions: z.array(PlanAction).describe("What the person can do now"),
  outlook: z.string().optional().describe("What was decided, what follows an approval, or that nobody listens"),
  edit: z.string().optional().describe("The person's wording, not yet sent"),
  comment: PlanRemark.optional().describe("Half typed. It goes with any decision"),
  reason: z.string().optional().describe("Half typed. It goes with a rejection"),
  unsent: z
    .array(UnsentText)
    .describe(
      "Typed text that goes with no decision: put aside, or overtaken by a revision or a decision. Newest first",
    ),
});
export type PlanReview = z.infer<typeof PlanReview>;

export const PlanCoverage = z.object({
  planId: PlanId.describe("The plan approved last"),
  title: z.string(),
  otherPlans: z
    .array(z.object({ planId: PlanId, title: z.string() }))
    .optional()
    .describe("Earlier plans of other sessions that count too, oldest first. The lists cover them all"),
  headMoved: z.boolean().describe("There were commits since the last approval"),
  namedAndChanged: z.array(z.string()),
  namedNotChanged: z.array(z.string()).describe("As the plan names them"),
  changedNotNamed: z.array(z.string()),
  unsure: z
    .array(z.string())
    .describe("Changed, and a plan mentions them without saying clearly that they will change"),
});
export type PlanCoverage = z.infer<typeof PlanCoverage>;

export const HeldSession = z.object({
  agent: z.string(),
  planId: PlanId.optional().describe("Left out where `requirePlan` holds a session that has no plan"),
});
export type HeldSession = z.infer<typeof HeldSession>;

export const planRequests = {
  "plan/submit": {
    summary: "Submits a plan, or a revision of the session's unapproved one. The same plan again resumes its review.",
    params: z.object({
      title: z.string().max(500).optional().describe("Left out: the first heading"),
      markdown: PlanMarkdown,
      session: SessionRef.optional().describe("Left out for a plan from the command line"),
      revises: PlanId.optional().describe(
        "The plan from the command line that this revises. Left out: the latest refused one with this title",
      ),
      switchable: z
        .boolean()
        .optional()
        .describe("Whether the caller switches the agent on approval. Left out: true for claude and opencode"),
    }),
    result: z.object({
      plan: Plan,
      resumed: z.boolean(),
      surfaces: z.int().describe("How many are attached; with none, the caller tries to open one"),
    }),
  },
  "plan/wait": {
    summary: "Returns the plan once it is decided, or still pending when the time is up.",
    params: z.object({
      id: PlanId,
      timeoutMs: WaitMs,
      session: SessionRef.optional().describe("Takes the plan up, if the session that submitted it has ended"),
    }),
    result: Plan,
  },
  "plan/delivered": {
    summary: "Says that a decision was handed to its agent. The same plan then starts a new review.",
    params: z.object({
      id: PlanId,
      revision: Ordinal,
      session: SessionRef.optional().describe("Who was handed it. It counts only if the plan is theirs"),
    }),
    result: Nothing,
  },
  "plan/withdraw": {
    summary:
      "Hands a pending plan over to the agent's own prompt, which lifts the gate unless an earlier revision was refused. A decided one is returned as it is.",
    params: z.object({ id: PlanId }),
    result: Plan,
  },
  "plan/list": {
    summary: "This branch's plans, all pending ones and those of live sessions, oldest first.",
    params: Nothing,
    result: z.array(PlanSummary),
  },
  "plan/queue": {
    summary: "The plans that come up by themselves, in the order in which they do.",
    params: Nothing,
    result: z.array(PlanSummary),
  },
  "plan/review": {
    summary: "All that a surface draws for a plan: its revisions, the person's drafts, and what they can do now.",
    params: z.object({
      id: PlanId,
      markdown: z.string().optional().describe("The text on screen, from a surface that keeps the edit itself"),
    }),
    result: PlanReview,
    userOnly: true,
  },
  "plan/putAside": {
    summary: "Empties a field of a plan, and keeps its draft as unsent text.",
    params: z.object({ id: PlanId, revision: Ordinal, field: PlanField }),
    result: PlanReview,
    userOnly: true,
  },
  "plan/restore": {
    summary: "Brings unsent text back into its field on a pending plan. What the field held is put aside.",
    params: z.object({ id: PlanId, draftId: z.string() }),
    result: PlanReview,
    userOnly: true,
  },
  "plan/get": { summary: "One plan, at its latest revision.", params: z.object({ id: PlanId }), result: Plan },
  "plan/history": {
    summary: "Every revision of a plan, oldest first.",
    params: z.object({ id: PlanId }),
    result: z.array(PlanRevision),
  },
  "plan/comment": {
    summary: "Adds a comment to a pending plan. Whatever the outcome, it goes with it.",
    params: z.object({ id: PlanId, revision: Ordinal, ...PlanRemark.shape }),
    result: Plan,
    userOnly: true,
  },
  "plan/uncomment": {
    summary: "Takes a comment off a pending plan.",
    params: z.object({ id: PlanId, commentId: z.string() }),
    result: Plan,
    userOnly: true,
  },
  "plan/decide": {
    summary:
      "The person's decision on one revision. The first wins; a later one, or one on an old revision, is refused.",
    params: z.object({
      id: PlanId,
      revision: Ordinal,
      outcome: PlanOutcome,
      markdown: PlanMarkdown.optional().describe("The person's edit"),
      reason: Remark.optional(),
      comments: z
        .array(z.union([CommentBody, PlanRemark]))
        .default([])
        .describe("More comments. A string is on the whole plan"),
      withDrafts: z.boolean().optional().describe("Takes along the half-typed comment, and a rejection's reason"),
    }),
    result: Plan,
    userOnly: true,
  },
  "plan/release": {
    summary: "Lets agents edit without an approval: one plan's session, or every held session.",
    params: z.object({ id: PlanId.optional() }),
    result: z.object({ released: z.int() }),
    userOnly: true,
  },
  "gate/list": {
    summary: "The sessions whose edits are denied now, which `plan/release` would let go.",
    params: Nothing,
    result: z.array(HeldSession),
  },
  "plan/coverage": {
    summary: "Each session's approved plan, held against what changed since its approval.",
    params: z.object({ live: z.boolean().default(false) }),
    result: PlanCoverage.nullable(),
  },
} satisfies Requests;

export const planEvents = {
  "plan/changed": {
    summary: "A plan was submitted, revised, commented on, decided or released, or its session ended.",
    params: z.object({ plan: PlanSummary }),
  },
  "gate/changed": { summary: "`gate/list` may have a new answer.", params: Nothing },
} satisfies Events;
