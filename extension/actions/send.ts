import { window } from "vscode";
import { draftIds } from "../../shared/drafts.ts";
import { VERDICT_LABELS } from "../../shared/labels.ts";
import type { SentReview } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { isOpen } from "../../shared/threads/open.ts";
import { type Commands, logFailure, mention } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";

const VERDICTS: { verdict: SentReview["verdict"]; label: string }[] = [
  { verdict: "request-changes", label: `$(request-changes) ${VERDICT_LABELS["request-changes"].action}` },
  { verdict: "approve", label: `$(check) ${VERDICT_LABELS.approve.action}` },
];

/** The summary is a draft on the server as it is typed, so leaving the box loses nothing. */
async function askSummary(review: Review): Promise<string | undefined> {
  const id = draftIds.summary();
  const drafts = await review.request("draft/list", {});
  return window.showInputBox({
    title: "Send the review",
    prompt: "A summary for the agent, if you have one",
    value: drafts.find((draft) => draft.id === id)?.text,
    ignoreFocusOut: true,
    validateInput: (text) => void review.request("draft/save", { id, text }).catch(logFailure),
  });
}

export function sendCommands(reviews: Reviews): Commands {
  async function send(row?: { review?: Review }): Promise<void> {
    const review = row?.review ?? (await reviews.choose());
    if (!review) return;
    const placeHolder = `Send the review, with ${plural(review.threads.filter(isOpen).length, "open thread")}`;
    const picked = await window.showQuickPick(VERDICTS, { placeHolder, ignoreFocusOut: true });
    const summary = picked && (await askSummary(review));
    if (!picked || summary === undefined) return;
    await review.request("verdict/send", { verdict: picked.verdict, summary });
    await review.request("draft/discard", { id: draftIds.summary() });
    mention(`review sent, ${VERDICT_LABELS[picked.verdict].done}`);
  }
  return { send };
}
