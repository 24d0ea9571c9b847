import type { PlanField } from "../../../shared/drafts.ts";
import { FIELD_LABELS } from "../../../shared/plan/labels.ts";
import type { PlanReview } from "../../../shared/protocol/index.ts";
import { visible, visibleLine } from "../../../shared/text/visible.ts";
import type { Intent } from "../intents.ts";
import { button, type Child, element } from "./dom.ts";

const EXCERPT_CHARACTERS = 80;

export const note = (...children: Child[]): HTMLElement => element("div", "quiet", ...children);

export const excerpt = (text: string): string =>
  `“${visibleLine(text.slice(0, EXCERPT_CHARACTERS))}${text.length > EXCERPT_CHARACTERS ? "…" : ""}”`;

/** What the person should know before they decide, or about the decision. */
export function noticesOf(review: PlanReview, send: (intent: Intent) => unknown): Child[] {
  const { plan, edit, comment, unsent, outlook } = review;
  const status =
    outlook && element("div", plan.state === "pending" && !plan.popsUp ? "caution" : "quiet", visibleLine(outlook));
  if (plan.state !== "pending") {
    const show = button("Show", "", () => document.querySelector(".unsent")?.scrollIntoView(), "plain");
    const kept =
      unsent.length > 0 && element("div", "caution", "What you typed and did not send is kept below the plan.", show);
    return [status, plan.reason && note(`Reason: ${visible(plan.reason)}`), kept];
  }
  const discard = (field: PlanField): HTMLElement =>
    button("Discard", "", () => send({ kind: "put-aside", revision: plan.revision, field }), "plain");
  const restorable = unsent
    .filter(({ field }, index) => index === unsent.findIndex((newest) => newest.field === field))
    .map(({ id: draftId, field, revision }) =>
      note(
        `Your unsent ${FIELD_LABELS[field]}${revision < plan.revision ? ` from revision ${revision}` : ""} is kept.`,
        button("Bring back", "", () => send({ kind: "restore", draftId }), "plain"),
      ),
    );
  return [
    edit && note("You edited this plan. Approve it as edited, or send it back.", discard("markdown")),
    comment && note(`This goes with your decision too: ${excerpt(comment.body)}`, discard("comment")),
    ...restorable,
    status,
  ];
}
