/** What the person types about a plan: their edit of it, a comment, or the reason for a rejection. */
export type PlanField = "markdown" | "comment" | "reason";

/** `comment:lines` holds the place of the half-typed comment. */
export type PlanDraft = PlanField | "comment:lines";

/** The ids of drafts that have no anchor, so that text begun in one surface is found in another. */
export const draftIds = {
  reply: (threadId: string): string => `reply:${threadId}`,
  edit: (messageId: string): string => `edit:${messageId}`,
  plan: (planId: string, revision: number, field: PlanDraft): string => `plan:${planId}:${revision}:${field}`,
  pullSummary: (url: string): string => `pull-summary:${url.slice(-150)}`,
  summary: (): string => "summary",
};
