// What an agent is told about a decision. Pure.
import { PLAN_STATE_LABELS, planCommentPlace } from "../../shared/plan/labels.ts";
import type { PlanComment } from "../../shared/protocol/index.ts";
import { bytesOf, bytesOfLines, clip, codeLines, inert, inertLine, quoted } from "../prompt/prompt-text.ts";
import type { Revision } from "./machine.ts";

const OPEN = "<lookover_plan>";
const CLOSE = "</lookover_plan>";
/** A quote is what the person selected, so only a very long one is cut. */
const QUOTED_LINES = 40;
const QUOTED_LINE_BYTES = 4000;
const SHORT_QUOTE_BYTES = 300;

export interface Told {
  id: string;
  revision: Revision;
  /** Earlier revisions whose feedback has not reached the agent. */
  earlier: Revision[];
  /** The agent has submitted something newer, so this is only to be taken into account. */
  superseded: boolean;
}

function verdict({ id, revision, superseded }: Told): string {
  const plan = `plan ${id} ("${inertLine(revision.title, 120)}")`;
  if (superseded) {
    return `Before your latest submission, revision ${revision.revision} of ${plan} was ${PLAN_STATE_LABELS[revision.state]} by the user. Take that into account; it does not decide the newer plan.`;
  }
  switch (revision.state) {
    case "approved":
      return `The user approved ${plan} in plan review${revision.editedMarkdown ? ", with edits" : ""}. Switch to the implementation agent (${inertLine(revision.exitAgent, 60)}) and implement the final Markdown below.`;
    case "edited":
      return `The user ${revision.editedMarkdown ? `edited ${plan} and sent it back. The edited` : `sent ${plan} back. The`} Markdown below is now the source of truth. It is not yet approved: do not edit files. Work in any comments and submit it for review again.`;
    case "rejected":
      return `The user rejected ${plan}${revision.reason ? "" : " and gave no reason"}. Do not implement it or edit files. Revise it, or explain, before showing another plan.`;
    case "closed":
      return `The user closed the review of ${plan}. No decision was made, so do not edit files. Ask the user what needs to change.`;
    default:
      return `The review of ${plan} was withdrawn from Lookover with no decision. It is not approved: get the user's approval in your own plan prompt.`;
  }
}

function commentLines(comment: PlanComment): string[] {
  const { words, quote = [], body } = comment;
  const shown = (lines: string[]): string[] => codeLines(lines, QUOTED_LINES, QUOTED_LINE_BYTES);
  // A short line, such as a table's row, says what the selected words belong to.
  const around =
    words && bytesOfLines(quote) <= SHORT_QUOTE_BYTES && !words.includes(quote.join(" "))
      ? ["  Those words are in:", ...shown(quote)]
      : [];
  return [`- On ${planCommentPlace(comment)}:`, ...shown(words?.split("\n") ?? quote), quoted(body), ...around];
}

function feedback({ state, reason, comments }: Revision): string[] {
  const heading = state === "approved" ? "The user's implementation comments:" : "The user's comments:";
  return [
    ...(reason ? ["The user's reason:", quoted(reason)] : []),
    ...(comments.length > 0 ? [heading, ...comments.flatMap(commentLines)] : []),
  ];
}

/** The words, and the Markdown that follows them. */
function parts(told: Told): { words: string; markdown?: string } {
  const { revision, earlier, superseded } = told;
  const missed = earlier.flatMap((each) => [
    `Not told to you before: revision ${each.revision} was ${PLAN_STATE_LABELS[each.state]}.`,
    ...feedback(each),
    ...(each.editedMarkdown ? ["The user's edit of that revision:", quoted(each.editedMarkdown)] : []),
  ]);
  const isSource = !superseded && (revision.state === "approved" || revision.state === "edited");
  const editNote = !isSource && revision.editedMarkdown ? ["The user had edited the plan to this:"] : [];
  const markdown = revision.editedMarkdown ?? (isSource ? revision.markdown : undefined);
  return {
    words: [verdict(told), ...feedback(revision), ...missed, ...editNote].join("\n"),
    markdown: markdown && inert(markdown).trimEnd(),
  };
}

const joined = (words: string, markdown?: string): string =>
  markdown ? [words, OPEN, markdown, CLOSE].join("\n") : words;

export function wholeInstruction(told: Told): string {
  const { words, markdown } = parts(told);
  return joined(words, markdown);
}

/** The instruction within `maxBytes`. It starts with where the whole is; the person's words come before the plan. */
export function cutInstruction(told: Told, maxBytes: number, file: string | undefined): string {
  const { words, markdown } = parts(told);
  const command = `\`lookover plan show ${told.id}\``;
  const where = file ? `is in ${inertLine(file, 400)}` : `is shown by ${command}`;
  const start = `The whole of this decision ${where}. Read it before you go on: it is long, and is cut below.\n`;
  const shownWords = clip(start + words, maxBytes);
  const room = maxBytes - bytesOf(joined(shownWords, " "));
  return joined(shownWords, markdown && room > 100 ? clip(markdown, room) : undefined);
}
