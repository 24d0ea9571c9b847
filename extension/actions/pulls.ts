// Pull requests. Only these commands use the network.

import { commands, ProgressLocation, window } from "vscode";
import { draftIds } from "../../shared/drafts.ts";
import type { Outgoing } from "../../shared/protocol/index.ts";
import type { PostPreview } from "../../shared/pulls/preview.ts";
import { loadedText, POST_VERDICT_LABELS } from "../../shared/pulls/preview.ts";
import { PullRequests } from "../../shared/pulls/pull-requests.ts";
import { pullOf } from "../../shared/sides.ts";
import { plural } from "../../shared/text/lines.ts";
import { inChosenReview } from "../cursor/steps.ts";
import type { Commands } from "../messages.ts";
import { inert, mention, tell } from "../messages.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { askSummary } from "./summary.ts";

const asking = <T>(title: string, work: Promise<T>): Thenable<T> =>
  window.withProgress({ location: ProgressLocation.Window, title: `Lookover: ${title}` }, () => work);

const urlOnScreen = ({ scope, wholeScope }: Review): string | undefined => pullOf(scope) ?? pullOf(wholeScope);

async function chooseWaiting({ forge }: PullRequests): Promise<string | undefined> {
  const waiting = await asking("asking GitHub", forge.waitingForReview());
  if (waiting.length === 0) return void tell("This branch has no pull request, and none waits for your review.");
  const items = waiting.map(({ url, number, title, author }) => ({
    label: inert(`#${number}  ${title}`),
    description: inert(author),
    url,
  }));
  return (await window.showQuickPick(items, { title: "Waiting for your review" }))?.url;
}

async function openPullRequest(review: Review): Promise<void> {
  const typed = await window.showInputBox({
    title: "Open a pull request",
    prompt: "A number or an address. Leave it empty for this branch's, or for those that wait for you",
    value: urlOnScreen(review),
  });
  if (typed === undefined) return;
  const pulls = new PullRequests(review.client);
  const url =
    (await asking("asking GitHub", pulls.forge.find(typed.trim() || undefined))) ?? (await chooseWaiting(pulls));
  if (!url) return;
  const loaded = await asking("loading the pull request", pulls.load(url));
  await review.setScope(loaded.scope);
  await commands.executeCommand("lookover.open");
  mention(loadedText(loaded));
}

async function bringThreads(review: Review): Promise<void> {
  const pulls = new PullRequests(review.client);
  const loaded = await asking(
    "loading the threads",
    pulls.require().then((url) => pulls.load(url, { toWorkingTree: true })),
  );
  if (urlOnScreen(review)) await review.setScope({ kind: "worktree" });
  tell(loadedText(loaded), loaded.open ? { "Hand All to the Agent": () => handOverThreads(review) } : {});
}

async function handOverThreads(review: Review): Promise<void> {
  mention(`handed over ${plural((await review.request("pull/handOver", {})).count, "thread")}`);
}

async function chooseItems({ pull, items }: PostPreview): Promise<Outgoing[] | undefined> {
  if (items.length === 0) return [];
  const rows = items.map((item) => ({
    label: inert(item.label),
    detail: inert(item.text.replace(/\s+/g, " ")),
    picked: item.isDefault,
    item,
  }));
  const title = inert(`What goes to #${pull.number}: ${pull.title}`);
  return (await window.showQuickPick(rows, { title, canPickMany: true, ignoreFocusOut: true }))?.map(
    ({ item }) => item,
  );
}

export async function postReview(review: Review): Promise<void> {
  const pulls = new PullRequests(review.client);
  const preview = await asking("asking GitHub", pulls.preview(urlOnScreen(review) ?? (await pulls.toPush())));
  const items = await chooseItems(preview);
  if (!items) return;
  const verdicts = preview.verdicts.map((verdict) => ({ label: POST_VERDICT_LABELS[verdict], verdict }));
  const title = `Post to #${preview.pull.number}`;
  const chosen =
    verdicts.length > 1 ? await window.showQuickPick(verdicts, { title, ignoreFocusOut: true }) : verdicts[0];
  if (!chosen) return;
  const id = draftIds.pullSummary(preview.pull.url);
  const summary = await askSummary(review, id, {
    title: `${chosen.label} · ${title}`,
    prompt: "A summary, if you have one. Enter posts",
  });
  if (summary === undefined) return;
  const text = await asking(
    "posting",
    pulls.post(preview, { verdict: chosen.verdict, summary, items, shown: review.shown.all }),
  );
  await review.request("draft/discard", { id });
  tell(text);
}

export function pullCommands(reviews: Reviews): Commands {
  const all = { openPullRequest, bringThreads, handOverThreads, postReview };
  return Object.fromEntries(Object.entries(all).map(([name, run]) => [name, inChosenReview(reviews, run)]));
}
