import { deliveryLabel, placeLabel, STALE_LABELS } from "../../shared/labels.ts";
import type { Message, Thread } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { hasUnread } from "../../shared/thread-state.ts";
import { bodyWithDiffs, gistOf } from "../../shared/threads/body.ts";
import { AUTHOR_COLORS } from "../diff/rows/card.ts";
import type { Needs } from "../diff/view/context.ts";
import { expandRow, joinRows, type Row, span } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import { renderMarkdown } from "../markdown/layout.ts";
import { sameScope } from "../model/review.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";

type Host = DialogHost & Needs<"client" | "config" | "review" | "viewer" | "flash">;

const MOST_QUOTED_LINES = 2;

const LISTS = {
  threads: { title: "Threads", other: "archive" },
  archive: { title: "Archive", other: "threads" },
} as const;

export async function listThreads(host: Host, which: keyof typeof LISTS): Promise<void> {
  const all = await host.client.request("thread/list", {
    includeArchived: which === "archive",
    scope: host.review.scope,
    live: true,
  });
  const threads = all.filter((thread) => thread.archived === (which === "archive"));
  const group = (title: string, members: Thread[]): Choice[] => {
    const heading = [span(`${title} (${members.length})`, { fg: "muted", bold: true })];
    return members.map((thread) => ({ ...choiceOf(host, thread), heading }));
  };
  const { title, other } = LISTS[which];
  const open = threads.filter((thread) => !thread.resolved);
  const resolved = threads.filter((thread) => thread.resolved);
  host.open(
    new Picker(host, {
      title,
      placeholder: "Type a path, an author or words from a comment",
      empty:
        which === "archive"
          ? "Nothing is archived. A thread comes here once its code is committed and you have resolved it or viewed the file."
          : `There are no threads yet. ${host.keymap.press("comment")} on a line of the diff starts one.`,
      verb: "go to it",
      other: { label: other, open: () => listThreads(host, other) },
      choices: [...group(which === "archive" ? "Not resolved" : "Open", open), ...group("Resolved", resolved)],
    }),
  );
}

async function goToThread({ review, viewer, flash }: Host, thread: Thread): Promise<void> {
  if (thread.pinned && review.scope.kind !== "pull-request" && !sameScope(thread.scope, review.scope))
    await viewer.setScope(thread.scope);
  if (await viewer.goToCard(thread.path, thread.id)) return;
  flash("This scope does not hold that comment's code.", "warning");
}

function choiceOf(host: Host, thread: Thread): Choice {
  const messages = [thread, ...thread.replies];
  const stale = thread.staleReason && !thread.archived ? STALE_LABELS[thread.staleReason] : "";
  const states = [
    hasUnread(thread) ? [span("unread", "agent")] : [],
    stale ? [span(stale, "warning")] : [],
    thread.replies.length ? [span(plural(thread.replies.length, "reply", "replies"), "faint")] : [],
  ];
  return {
    text: placeLabel(thread),
    isPath: true,
    also: [stale, ...messages.flatMap(({ author, body }) => [author.name, body])].join(" "),
    before: [thread.resolved ? span("✓ ", "success") : span("● ", authorColor(thread))],
    after: [span(gistOf(thread.body), "muted")],
    aside: joinRows(states, span(" · ", "faint")),
    preview: (width) => preview(thread, width, host.config.tabWidth),
    pick: () => goToThread(host, thread),
  };
}

const authorColor = ({ author }: Message): Color => AUTHOR_COLORS[author.kind];

function preview(thread: Thread, width: number, tabWidth: number): Row[] {
  const quote = thread.quote.slice(0, MOST_QUOTED_LINES).map((text) => `▎ ${text}`);
  if (thread.quote.length > quote.length)
    quote.push(`▎ and ${plural(thread.quote.length - quote.length, "more line")}`);
  const delivery = deliveryLabel(thread);
  return [
    ...quote.map((text) => expandRow([{ text, fg: "muted" }], tabWidth)),
    ...[thread, ...thread.replies].flatMap((message) => [
      [
        span(message.author.name, { fg: authorColor(message), bold: true }),
        span(message === thread && delivery ? ` · ${delivery}` : "", "faint"),
      ],
      ...renderMarkdown(bodyWithDiffs(message.body, thread.quote), width, tabWidth),
    ]),
  ];
}
