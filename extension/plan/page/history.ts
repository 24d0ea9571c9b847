import { draftIds, type PlanDraft } from "../../../shared/drafts.ts";
import { LINE_SIGNS } from "../../../shared/labels.ts";
import { sourceLines } from "../../../shared/markdown/parser.ts";
import { PLAN_STATE_LABELS } from "../../../shared/plan/labels.ts";
import { diffRevisions } from "../../../shared/plan/revisions.ts";
import type { PlanRevision } from "../../../shared/protocol/index.ts";
import { visible } from "../../../shared/text/visible.ts";
import type { Shown } from "../intents.ts";
import { commentCard } from "./article.ts";
import { type Child, element } from "./dom.ts";

export function changesBetween(before: string, after: string): HTMLElement {
  const [old, now] = [before, after].map((text) => sourceLines(text).join("\n"));
  const diff = element("div", "diff");
  for (const { kind, text } of diffRevisions(old ?? "", now ?? ""))
    diff.append(element("div", kind, `${LINE_SIGNS[kind]} ${text}`));
  return diff;
}

function folded(title: string, text: string | undefined): Child {
  return text && element("details", "", element("summary", "", title), element("pre", "", visible(text)));
}

function revisionSection({ plan, drafts }: Shown, past: PlanRevision): HTMLElement {
  const unsent = (field: PlanDraft): string | undefined => drafts[draftIds.plan(plan.id, past.revision, field)];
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
    folded("Your unsent edit", unsent("markdown")),
    folded("Your unsent comment", unsent("comment")),
    folded("Your unsent reason", unsent("reason")),
  );
}

/** The earlier revisions, newest first, with what the person said of each. */
export function historyOf(shown: Shown): Child[] {
  const earlier = shown.history.filter(({ revision }) => revision < shown.plan.revision).reverse();
  return earlier.length === 0
    ? []
    : [element("h2", "", "Earlier revisions"), ...earlier.map((past) => revisionSection(shown, past))];
}
