import { draftIds } from "../../shared/drafts.ts";
import { loadedText } from "../../shared/pulls/preview.ts";
import { PullRequests } from "../../shared/pulls/pull-requests.ts";
import { pullOf } from "../../shared/sides.ts";
import { plural } from "../../shared/text/lines.ts";
import { canHandOver, isOpen } from "../../shared/thread-state.ts";
import type { Needs } from "../diff/view/context.ts";
import { refreshAll, refreshThreads } from "../diff/view/refresh.ts";
import { span } from "../draw/text.ts";
import type { Choice } from "../widgets/picker.ts";
import { Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";
import { PostDialog } from "./post.ts";

type Host = DialogHost & Needs<"client" | "review" | "viewer" | "drafts" | "flash">;

const urlOnScreen = ({ review: { scope, wholeScope } }: Host): string | undefined =>
  pullOf(scope) ?? pullOf(wholeScope);

function asking(host: Host): PullRequests {
  host.flash("Asking GitHub…");
  return new PullRequests(host.client);
}

async function show(host: Host, url: string): Promise<void> {
  const loaded = await asking(host).load(url);
  if (url !== urlOnScreen(host)) await host.viewer.openFromStart(loaded.scope);
  await refreshAll(host);
  host.flash(
    `${loadedText(loaded)}${loaded.headMoved ? ` It has new commits: ${host.keymap.press("since-look")} shows what changed.` : ""}`,
  );
}

export async function openPull(host: Host, name?: string): Promise<void> {
  const { forge } = asking(host);
  const url = await forge.find(name);
  if (url) return show(host, url);
  const choices = (await forge.waitingForReview()).map(
    ({ url, number, title, author }): Choice => ({
      text: `#${number}  ${title}`,
      also: author,
      aside: [span(author, "faint")],
      pick: () => show(host, url),
    }),
  );
  host.flash("");
  const empty = "This branch has no pull request, and none waits for your review.";
  host.open(
    new Picker(host, {
      title: "Waiting for your review",
      placeholder: "Type to narrow the list",
      verb: "open",
      empty,
      choices,
    }),
  );
}

export async function bringThreads(host: Host): Promise<void> {
  const pulls = asking(host);
  const loaded = await pulls.load(await pulls.require(), { toWorkingTree: true });
  if (urlOnScreen(host)) await host.viewer.setScope({ kind: "worktree" });
  await refreshAll(host);
  host.flash(`${loadedText(loaded)} ${host.keymap.press("send-now")} on one hands it to the agent.`);
}

export async function handOverAll(host: Host): Promise<void> {
  const { count } = await host.client.request("pull/handOver", {});
  await refreshThreads(host);
  if (count === 0) host.flash("No open thread of a pull request is left to hand over here.");
}

export async function postReview(host: Host): Promise<void> {
  const pulls = asking(host);
  const preview = await pulls.preview(urlOnScreen(host) ?? (await pulls.toPush()));
  const summary = await host.drafts.find(draftIds.pullSummary(preview.pull.url));
  host.flash("");
  host.open(new PostDialog(host, pulls, preview, summary));
}

/** Nothing here uses the network until it is chosen. */
export async function showPullMenu(host: Host): Promise<void> {
  const known = await host.client.request("pull/list", {});
  const toHand = host.review.threads.filter((thread) => isOpen(thread) && canHandOver(thread)).length;
  const onScreen = urlOnScreen(host);
  const offer = (text: string, pick: () => unknown, when: unknown = true): Choice[] => (when ? [{ text, pick }] : []);
  const choices = [
    ...offer("Load this pull request again", () => show(host, onScreen ?? ""), onScreen),
    ...offer(`Hand ${plural(toHand, "open thread")} to the agent`, () => handOverAll(host), toHand && !onScreen),
    ...offer("Post a review, replies and resolutions…", () => postReview(host), known.length),
    ...offer("Open this branch's pull request, or list those that wait for me", () => openPull(host)),
    ...offer("Bring the threads of this branch's pull request here", () => bringThreads(host)),
    ...known.flatMap(({ pull }) =>
      offer(`Open #${pull.number}  ${pull.title}`, () => show(host, pull.url), pull.url !== onScreen),
    ),
  ];
  const typed = (name: string): Choice[] =>
    /^(#?\d+|https?:\/\/\S+)$/.test(name)
      ? [{ text: `Open ${name}`, isExact: true, pick: () => openPull(host, name) }]
      : [];
  host.open(
    new Picker(host, {
      title: "Pull requests",
      placeholder: "Choose, or type a number or an address",
      verb: "do it",
      choices,
      typed,
    }),
  );
}
