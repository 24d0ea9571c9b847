import { commands, type QuickPickItem, QuickPickItemKind, window } from "vscode";
import { draftIds } from "../../shared/drafts.ts";
import { VERDICT_LABELS } from "../../shared/labels.ts";
import type { Result, SentReview } from "../../shared/protocol/index.ts";
import { sessionLabel, sessionStateLabel } from "../../shared/sessions/labels.ts";
import { pullOf } from "../../shared/sides.ts";
import { plural } from "../../shared/text/lines.ts";
import { gistOf } from "../../shared/threads/body.ts";
import { type Unposted, unpostedDrafts } from "../comments/unposted.ts";
import { type Commands, inert } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { postReview } from "./pulls.ts";
import { askSummary } from "./summary.ts";

type Verdict = SentReview["verdict"];
type Preview = Result<"verdict/preview">;

/** A session that the review can go to, or all of them. `id` is what `verdict/send` takes as `to`. */
interface Recipient {
  id: string;
  name: string;
  state?: string;
}

interface Choice extends QuickPickItem {
  verdict?: Verdict;
  recipient?: Recipient;
  unposted?: Unposted;
}

const VERDICT_ICONS: Record<Verdict, string> = { "request-changes": "request-changes", approve: "check" };

/** Sending counts as a look at these files, and at no others. */
const onScreen = ({ scope, shown }: Review) => ({ scope, shown: shown.all });

const heading = (label: string): Choice => ({ label, kind: QuickPickItemKind.Separator });

/** Sorted, so that a row stays put when its session works. */
function recipientsOf({ sessions }: Review): Recipient[] {
  const each = [...sessions]
    .sort((one, other) => one.id.localeCompare(other.id))
    .map((session) => ({ id: session.id, name: inert(sessionLabel(session)), state: sessionStateLabel(session) }));
  return each.length > 1 ? [...each, { id: "all", name: `All ${each.length} sessions` }] : each;
}

/** If the chosen session has ended, no other takes its place until the person picks one. */
const mustChoose = (recipients: Recipient[], to: string | undefined): boolean =>
  recipients.length > 0 && !recipients.some(({ id }) => id === to);

function titleOf(recipients: Recipient[], to: string | undefined): string {
  if (mustChoose(recipients, to)) return "Choose who gets the review";
  const name = recipients.find(({ id }) => id === to)?.name;
  return name ? `Send the review to ${name}` : "Send the review: no agent is here, so the next one gets it";
}

function choicesOf(review: Review, { drafts }: Preview, to: string | undefined): Choice[] {
  const recipients = recipientsOf(review);
  const verdicts = (Object.keys(VERDICT_ICONS) as Verdict[]).map((verdict) => ({
    label: `$(${VERDICT_ICONS[verdict]}) ${VERDICT_LABELS[verdict].action}`,
    verdict,
  }));
  const sessions = recipients.map((recipient) => ({
    label: `$(${recipient.id === to ? "circle-large-filled" : "circle-large-outline"}) ${recipient.name}`,
    description: recipient.state,
    recipient,
  }));
  const leftBehind = unpostedDrafts({ drafts, threads: review.threads }).map((unposted) => ({
    label: `$(comment-draft) ${inert(gistOf(unposted.draft.text))}`,
    description: inert(unposted.label),
    unposted,
  }));
  return [
    ...(mustChoose(recipients, to) ? [] : verdicts),
    heading("send to"),
    ...sessions,
    heading(`${plural(leftBehind.length, "draft")} will be left behind`),
    ...leftBehind,
  ];
}

/** Ends with a verdict or a draft to go back to. Picking a session only changes who gets the review. */
async function askVerdict(reviews: Reviews, review: Review): Promise<(Choice & { to?: string }) | undefined> {
  const [preview] = await Promise.all([review.request("verdict/preview", onScreen(review)), review.refreshSessions()]);
  let { to } = preview;
  const pick = window.createQuickPick<Choice>();
  const held = preview.held > 0 ? `, ${preview.held} held until now` : "";
  pick.placeholder = `With ${plural(preview.threads, "thread")}${held}${preview.unseen ? `; ${plural(preview.unseen, "file")} not seen` : ""}`;
  pick.ignoreFocusOut = true;
  function draw(): void {
    pick.title = titleOf(recipientsOf(review), to);
    pick.items = choicesOf(review, preview, to);
  }
  const follower = reviews.onDidChange((change) => {
    if (change.review !== review || change.what !== "sessions") return;
    // New rows would put the highlight back on the first, just as the person presses Enter on another.
    const [active] = pick.activeItems;
    draw();
    const same = pick.items.find(({ label }) => label === active?.label);
    if (same) pick.activeItems = [same];
  });
  return new Promise<(Choice & { to?: string }) | undefined>((resolve) => {
    pick.onDidHide(() => resolve(undefined));
    pick.onDidAccept(() => {
      const [choice] = pick.selectedItems;
      if (choice?.recipient) {
        to = choice.recipient.id;
        pick.value = "";
        draw();
      } else if (choice) resolve({ ...choice, to });
    });
    draw();
    pick.show();
  }).finally(() => {
    follower.dispose();
    pick.dispose();
  });
}

export function sendCommands(reviews: Reviews): Commands {
  /** The status bar follows the delivery, so nothing here claims that an agent has the review. */
  async function send(row?: { review?: Review }): Promise<void> {
    const review = row?.review ?? (await reviews.choose());
    if (!review) return;
    if (pullOf(review.scope)) return postReview(review);
    const id = draftIds.summary();
    const { verdict, unposted, to } = (await askVerdict(reviews, review)) ?? {};
    if (unposted) await commands.executeCommand("lookover.openDraft", review, unposted);
    if (!verdict) return;
    const title = `${VERDICT_LABELS[verdict].action} · ${titleOf(recipientsOf(review), to)}`;
    const summary = await askSummary(review, id, { title, prompt: "A summary for the agent, if you have one" });
    if (summary === undefined) return;
    const recipients = recipientsOf(review);
    if (mustChoose(recipients, to)) return send({ review });
    const { delivery } = await review.request("verdict/send", {
      ...onScreen(review),
      verdict,
      summary,
      to: recipients.length > 0 ? to : undefined,
    });
    review.shown.clear();
    review.sent(delivery);
    await review.request("draft/discard", { id });
  }
  return { send };
}
