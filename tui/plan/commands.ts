import type { PlanAction } from "../../shared/protocol/index.ts";
import type { Command } from "../widgets/command.ts";
import type { PlanModal } from "./modal.ts";

export interface ModalCommand extends Command<PlanModal> {
  /** Typed text must not run it: after typing, its key asks for confirmation. */
  isGuarded?: boolean;
}

/** Available while the server offers this action, and the latest revision is on screen. */
const offered = (action: PlanAction): Pick<ModalCommand, "when" | "needs"> => ({
  when: (modal) => modal.offers(action),
  needs: "Only the latest revision of a waiting plan can be changed or decided.",
});

const WITH_SEARCH: Pick<ModalCommand, "when"> = { when: ({ pager }) => pager.query !== "" };

const WITH_WIDE_DIAGRAM: Pick<ModalCommand, "when" | "needs"> = {
  when: ({ content, pager }) => content.diagrams?.canScroll(pager.visibleLines) ?? false,
  needs: "No diagram on screen is wider than the plan.",
};

/** The modal's own bottom row. None of them works until the plan has been on screen for a moment. */
export const GATE_COMMANDS: readonly ModalCommand[] = [
  {
    name: "plan-approve",
    keys: ["enter"],
    title: "Approve, with your edits and comments",
    label: "approve",
    ...offered("approve"),
    isGuarded: true,
    run: (modal) => modal.decide("approved"),
  },
  {
    name: "plan-send-back",
    keys: ["s"],
    title: "Send your edits and comments back, unapproved",
    label: "send back",
    ...offered("send-back"),
    isGuarded: true,
    needs: "There is nothing to send back: edit a waiting plan, or comment on it, first.",
    run: (modal) => modal.decide("edited"),
  },
  {
    name: "plan-confirm",
    keys: ["ctrl+y"],
    title: "Confirm a decision that comes after typing",
    run: ({ host }) => host.plans.guard.confirm(),
  },
  {
    name: "plan-edit",
    keys: ["e"],
    title: "Edit the plan in place",
    label: "edit",
    ...offered("edit"),
    run: (modal) => modal.startEdit(),
  },
  {
    name: "plan-comment",
    keys: ["c"],
    title: "Comment on the lines under the cursor, or the plan",
    label: "comment",
    ...offered("comment"),
    run: (modal) => modal.startComment(modal.pager.selection),
  },
  {
    name: "plan-reject",
    keys: ["r"],
    title: "Reject, with a reason",
    label: "reject",
    ...offered("reject"),
    run: (modal) => modal.startReason(),
  },
  {
    name: "plan-close",
    keys: ["escape"],
    title: "Close with no decision, which the agent is told",
    label: "close",
    run: (modal) => modal.escape(),
  },
  {
    name: "plan-later",
    keys: ["tab", "q"],
    title: "Step aside; the plan goes on waiting",
    label: "later",
    when: (modal) => modal.model.isPending,
    run: (modal) => modal.stepAside(),
  },
];

/** The key bar's, while the modal is open. */
export const READING_COMMANDS: readonly ModalCommand[] = [
  { name: "plan-down", keys: ["j", "down"], title: "Next line", run: ({ pager }) => pager.move(1) },
  { name: "plan-up", keys: ["k", "up"], title: "Previous line", run: ({ pager }) => pager.move(-1) },
  {
    name: "plan-page-down",
    keys: ["pagedown", "ctrl+d", "space"],
    title: "A page down",
    run: ({ pager }) => pager.page(1),
  },
  { name: "plan-page-up", keys: ["pageup", "ctrl+u"], title: "A page up", run: ({ pager }) => pager.page(-1) },
  {
    name: "plan-left",
    keys: ["h", "left"],
    title: "Scroll a wide diagram left",
    label: "diagram left",
    short: "left",
    ...WITH_WIDE_DIAGRAM,
    run: ({ content, pager }) => content.diagrams?.scroll(-1, pager.visibleLines),
  },
  {
    name: "plan-right",
    keys: ["l", "right"],
    title: "Scroll a wide diagram right",
    label: "diagram right",
    short: "right",
    ...WITH_WIDE_DIAGRAM,
    run: ({ content, pager }) => content.diagrams?.scroll(1, pager.visibleLines),
  },
  { name: "plan-top", keys: ["g", "home"], title: "The start", run: ({ pager }) => pager.toStart() },
  { name: "plan-end", keys: ["G", "end"], title: "The end", run: ({ pager }) => pager.move(Infinity) },
  {
    name: "plan-next-stop",
    keys: ["]", "}"],
    title: "Next heading, change or comment",
    run: ({ pager }) => pager.toStop(1),
  },
  {
    name: "plan-previous-stop",
    keys: ["[", "{"],
    title: "Previous heading, change or comment",
    run: ({ pager }) => pager.toStop(-1),
  },
  {
    name: "plan-search",
    keys: ["/"],
    title: "Search the plan",
    label: "search",
    run: async (modal) => (await modal.finder()).askForSearch(modal.host, modal.pager),
  },
  {
    name: "plan-next-match",
    keys: ["n"],
    title: "Next match",
    label: "next match",
    short: "match",
    ...WITH_SEARCH,
    run: async (modal) => (await modal.finder()).toMatch(modal.host, modal.pager, 1),
  },
  {
    name: "plan-previous-match",
    keys: ["N"],
    title: "Previous match",
    ...WITH_SEARCH,
    run: async (modal) => (await modal.finder()).toMatch(modal.host, modal.pager, -1),
  },
  {
    name: "plan-outline",
    keys: ["o"],
    title: "List the headings, to jump to one",
    label: "outline",
    run: async (modal) => (await modal.finder()).showOutline(modal.host, modal.pager, modal.content.text),
  },
  {
    name: "plan-delete-comment",
    keys: ["x"],
    title: "Delete the comment under the cursor",
    label: "delete comment",
    short: "delete",
    when: (modal) => modal.offers("comment") && modal.pager.current?.comment !== undefined,
    needs: "Move the cursor onto one of your comments first.",
    run: (modal) => modal.deleteComment(),
  },
  {
    name: "plan-restore-comment",
    keys: ["u"],
    title: "Bring back a deleted or unsent comment",
    when: (modal) => modal.offers("comment") && (modal.model.deleted ?? modal.model.unsent("comment")) !== undefined,
    needs: "No comment was deleted.",
    run: (modal) => modal.model.restoreComment(),
  },
  {
    name: "plan-changes",
    keys: ["d"],
    title: "Show your edits, or the changes since the last revision",
    label: "changes",
    when: (modal) => modal.content.comparisons.length > 0,
    needs: "There is no edit or earlier revision to compare with.",
    run: ({ content, pager }) => {
      content.nextComparison();
      pager.wantsFirstChange = content.view !== "rendered";
    },
  },
  {
    name: "plan-next",
    keys: ["n"],
    title: "Next waiting plan",
    label: "next plan",
    short: "next",
    when: (modal) => !modal.pager.query && modal.host.plans.waiting.some(({ id }) => id !== modal.model.plan.id),
    needs: "No other plan is waiting.",
    run: (modal) => modal.host.plans.showNext(),
  },
  {
    name: "plan-older",
    keys: ["<"],
    title: "The revision before",
    label: "older",
    when: (modal) => modal.content.revision > 1,
    needs: "This is the first revision.",
    run: (modal) => modal.showRevision(modal.content.revision - 1),
  },
  {
    name: "plan-newer",
    keys: [">"],
    title: "The revision after",
    label: "newer",
    when: (modal) => !modal.content.isLatest,
    needs: "This is the latest revision.",
    run: (modal) => modal.showRevision(modal.content.revision + 1),
  },
  {
    name: "plan-select",
    keys: ["v"],
    title: "Start or drop a range of lines",
    label: "select lines",
    short: "select",
    ...offered("comment"),
    run: ({ pager }) => pager.toggleRange(),
  },
  {
    name: "plan-comment-all",
    keys: ["C"],
    title: "Comment on the whole plan",
    ...offered("comment"),
    run: (modal) => modal.startComment(undefined),
  },
  {
    name: "plan-editor",
    keys: ["E"],
    title: "Edit the plan in $EDITOR",
    label: "$EDITOR",
    ...offered("edit"),
    run: (modal) => modal.editOutside(),
  },
  {
    name: "plan-swap-edit",
    keys: ["U"],
    title: "Put your edit aside, or bring it back",
    when: (modal) => modal.offers("edit") && (modal.model.review.edit ?? modal.model.unsent("markdown")) !== undefined,
    needs: "You have not edited this plan.",
    run: ({ model }) => (model.review.edit === undefined ? model.restore("markdown") : model.putAside("markdown")),
  },
  {
    name: "plan-source",
    keys: ["m"],
    title: "Show the Markdown as written, or rendered",
    label: "Markdown",
    short: "source",
    run: (modal) => modal.content.toggleSource(),
  },
  {
    name: "plan-release",
    keys: ["R"],
    title: "Let this agent edit without an approval",
    label: "release edits",
    short: "release",
    when: (modal) => modal.offers("release"),
    isGuarded: true,
    needs: "Only a plan that you refused, and that still holds its agent's edits, can be released here.",
    run: (modal) => modal.host.plans.release(modal.model.plan.id),
  },
  {
    name: "plan-help",
    keys: ["?"],
    title: "Show these keys",
    label: "help",
    run: async ({ host }) =>
      (await import("../widgets/help.ts")).showHelp(host, "plan", () => host.plans.guard.raise()),
  },
];

export const MODAL_COMMANDS: readonly ModalCommand[] = [...GATE_COMMANDS, ...READING_COMMANDS];

/** While the plan, a comment or a reason is being typed. Every other key goes to the text. */
export const FIELD_COMMANDS: readonly ModalCommand[] = [
  {
    name: "plan-field-submit",
    keys: ["enter"],
    title: "Add the comment, or reject with this reason",
    when: ({ entry }) => entry?.submit !== undefined,
    run: (modal) => modal.submitEntry(),
  },
  {
    name: "plan-field-leave",
    // A terminal sends two quick presses of Esc as Alt-Esc.
    keys: ["escape", "alt+escape"],
    title: "Leave the field, and keep its text",
    run: (modal) => modal.leaveEntry(),
  },
  {
    name: "plan-field-target",
    keys: ["tab"],
    title: "Put the comment on the whole plan, or on the lines",
    when: ({ entry }) => entry?.retarget !== undefined,
    run: ({ entry }) => entry?.retarget?.run(),
  },
  {
    name: "plan-field-editor",
    keys: ["ctrl+o"],
    title: "Go on in $EDITOR",
    label: "$EDITOR",
    run: (modal) => modal.entryOutside(),
  },
];
