import { LINE_SIGNS } from "../../../shared/labels.ts";
import { sourceLines } from "../../../shared/markdown/parser.ts";
import { FIELD_LABELS, PLAN_STATE_LABELS } from "../../../shared/plan/labels.ts";
import { diffRevisions } from "../../../shared/plan/revisions.ts";
import type { PlanReview, PlanRevision, UnsentText } from "../../../shared/protocol/index.ts";
import { visible } from "../../../shared/text/visible.ts";
import { commentCard } from "./article.ts";
import { button, type Child, element } from "./dom.ts";

export function changesBetween(before: string, after: string): HTMLElement {
  const [old, now] = [before, after].map((text) => sourceLines(text).join("\n"));
  const diff = element("div", "diff");
  for (const { kind, text, newLine } of diffRevisions(old ?? "", now ?? "")) {
    const row = diff.appendChild(element("div", kind, `${LINE_SIGNS[kind]} ${text}`));
    if (newLine) row.dataset.line = `${newLine}`;
  }
  return diff;
}

function folded(title: string, text: string | undefined): Child {
  return text && element("details", "", element("summary", "", title), element("pre", "", visible(text)));
}

function revisionSection(past: PlanRevision): HTMLElement {
  const comments = past.comments.map((comment) => {
    const card = commentCard(comment);
    if (comment.quote) card.firstChild?.after(element("pre", "", visible(comment.quote.join("\n"))));
    return card;
  });
  return element(
    "section",
    "",
    element("h3", "", `Revision ${past.revision}: ${PLAN_STATE_LABELS[past.state]}`),
    past.reason && element("div", "words", `Reason: ${visible(past.reason)}`),
    ...comments,
    folded("As submitted", past.markdown),
    folded("As you edited it", past.editedMarkdown),
  );
}

function unsentSection({ field, revision, text }: UnsentText): HTMLElement {
  const copy = button("Copy", "", () => navigator.clipboard.writeText(text), "plain");
  const heading = element("div", "quiet", `Your ${FIELD_LABELS[field]}, from revision ${revision}`, copy);
  return element("section", "", heading, element("pre", "", visible(text)));
}

/** What the person typed and can no longer send, and the earlier revisions, newest first, with what they said of each. */
export function historyOf({ plan, revisions, unsent }: PlanReview): Child[] {
  const earlier = revisions.slice(0, -1).reverse().map(revisionSection);
  const kept = plan.state === "pending" ? [] : unsent.map(unsentSection);
  return [
    kept.length > 0 && element("div", "unsent", element("h2", "", "Never sent"), ...kept),
    ...(earlier.length > 0 ? [element("h2", "", "Earlier revisions"), ...earlier] : []),
  ];
}
