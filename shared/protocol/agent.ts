import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { Nothing, Remark, ScopeOrWorktree, SessionRef, Timestamp, textUpTo } from "./common.ts";
import type { Events, Requests } from "./declare.ts";
import { WaitMs } from "./plan.ts";
import { ShownFile } from "./review.ts";
import { Addressee, AgentSession, Delivery } from "./session.ts";
import { Draft } from "./thread.ts";

const Receipt = z.string().max(100_000).describe("Pass it to `context/delivered` once the text has been handed on");
const MaxBytes = z.int().min(2500).max(LIMITS.contextBytes).default(LIMITS.contextBytes);

export const SentReview = z.object({
  id: z.string(),
  verdict: z.enum(["approve", "request-changes"]),
  summary: z.string(),
  sentAt: Timestamp,
});
export type SentReview = z.infer<typeof SentReview>;

const OnScreen = {
  shown: z
    .array(ShownFile)
    .optional()
    .describe("The files whose diffs were on screen. Left out: every file counts as seen"),
  scope: ScopeOrWorktree.describe("The scope whose files `unseen` counts"),
};
const Unseen = z.int().optional().describe("With `shown`: how many files were neither on screen nor marked viewed");

export const agentRequests = {
  "context/get": {
    summary: "The `<lookover_review_context>` block. Checks git first.",
    params: z.object({ session: SessionRef.optional(), maxBytes: MaxBytes }),
    result: z.object({ text: z.string(), receipt: Receipt }),
  },
  "context/delivered": {
    summary: "Records that what a receipt covers has reached its agent.",
    params: z.object({ receipt: Receipt }),
    result: Nothing,
  },
  "context/undelivered": {
    summary:
      "Takes that back, when the request that held the text failed and the agent has not stored it. It wakes nobody.",
    params: z.object({ receipt: Receipt }),
    result: Nothing,
  },
  "context/threads": {
    summary: "Whole threads as text for an agent, a page at a time.",
    params: z.object({
      session: SessionRef.optional(),
      id: z.string().max(64).optional(),
      path: z.string().optional(),
      staleOnly: z.boolean().default(false),
      page: z.int().min(1).default(1),
    }),
    result: z.object({ text: z.string(), receipt: Receipt }),
  },
  "session/event": {
    summary: "Reports a step of an agent session, and returns what the model should be told at it, if anything.",
    params: z.object({
      session: SessionRef,
      event: z
        .enum(["start", "prompt", "request", "tool-done", "compacted", "stop", "end"])
        .describe(
          "`compacted` and `request` (a channel that the agent does not store) get the whole context; `prompt` gets " +
            "that once, then what changed; `tool-done` and `stop` only the person's new words; `start` and `end` nothing",
        ),
      maxBytes: MaxBytes,
    }),
    result: z.object({
      text: z.string().optional(),
      receipt: Receipt.optional(),
      approvedExitAgent: z.string().optional().describe("Given when the text is the first word of an approval"),
    }),
  },
  "session/approvedInAgent": {
    summary:
      "Records that the person approved a withdrawn plan in the agent's own prompt. A decided plan is left alone.",
    params: z.object({
      session: SessionRef,
      markdown: textUpTo(LIMITS.planBytes, "a plan").optional().describe("The text that was approved there"),
      whilePending: z.boolean().optional().describe("That prompt was open beside our review, so a pending plan counts"),
      afterClearing: z
        .boolean()
        .optional()
        .describe(
          "The approval began this session: the plan is the one in `markdown`, from this process's last session",
        ),
    }),
    result: z.object({ recorded: z.boolean() }),
  },
  "gate/check": {
    summary: "May this session use this tool now? A denial says why and how it ends, with any new comments.",
    params: z.object({ session: SessionRef, tool: z.enum(["edit", "shell"]), command: z.string().optional() }),
    result: z.object({ allowed: z.boolean(), reason: z.string().optional(), receipt: Receipt.optional() }),
  },
  "verdict/preview": {
    summary: "What a send dialog shows: who would get the review, what goes with it, and what would be left behind.",
    params: z.object(OnScreen),
    result: z.object({
      sessions: z.array(AgentSession),
      to: z.string().optional().describe("The session that gets it unless the person chooses. Left out: none is here"),
      threads: z.int().describe("The open or undelivered threads, which go with it"),
      held: z.int().describe("Those of them that are held until then"),
      drafts: z.array(Draft).describe("Half-typed comments and replies, which do not"),
      unseen: Unseen,
    }),
    userOnly: true,
  },
  "verdict/send": {
    summary:
      "Sends the review to one session, or all, and wakes them. It also counts as a look at the files in `shown`.",
    params: z.object({
      verdict: SentReview.shape.verdict,
      summary: Remark.default(""),
      to: Addressee.optional(),
      ...OnScreen,
    }),
    result: SentReview.extend({
      to: z.array(z.string()).describe("The sessions' ids"),
      delivery: Delivery.optional(),
      unseen: Unseen,
    }),
    userOnly: true,
  },
  "verdict/wait": {
    summary: "Returns a sent review that the caller has not had yet, or none when the time is up.",
    params: z.object({
      session: SessionRef.optional(),
      timeoutMs: WaitMs,
    }),
    result: z.object({ review: SentReview, text: z.string(), receipt: Receipt }).nullable(),
  },
} satisfies Requests;

export const agentEvents = {
  "verdict/sent": { summary: "The person sent the review.", params: z.object({ review: SentReview }) },
} satisfies Events;
