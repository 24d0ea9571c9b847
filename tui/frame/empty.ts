import type { Scope } from "../../shared/protocol/index.ts";
import { isDetour, showsWorkInProgress } from "../../shared/sides.ts";
import { plural } from "../../shared/text/lines.ts";
import { introRows } from "../diff/rows/intro.ts";
import type { Needs } from "../diff/view/context.ts";
import { centred, type Painter, type Rect } from "../draw/painter.ts";
import { type Row, rowWidth, span, wrap } from "../draw/text.ts";

type Host = Needs<"review" | "viewer" | "keymap">;

const INTRO_COLUMNS = 80;

const HEADLINES: Record<Scope["kind"], string> = {
  worktree: "No changes in the working tree",
  staged: "Nothing is staged",
  unstaged: "No unstaged changes",
  branch: "No changes on this branch",
  commit: "No changes in these commits",
  "pull-request": "Nothing in this pull request is left to show",
  patch: "No changes in this patch",
  compare: "The two sides are the same",
  "since-look": "Nothing has changed since your last look",
  round: "Nothing has changed since the review was sent",
  turn: "Nothing was changed in this turn",
  "since-commit": "Nothing has changed since that commit",
  "since-plan": "Nothing has changed since the plan was approved",
};

/** What the diff stream shows when the scope holds no file. */
export function drawEmpty(painter: Painter, { review, viewer, keymap }: Host, area: Rect): void {
  const { kind } = review.scope;
  const offer = (command: string, words: string): Row => [
    span(keymap.press(command).padEnd(3), { fg: "accent", bold: true }),
    span(words, "muted"),
  ];
  const live = showsWorkInProgress(review.scope) ? [[span("Edits show up here as they are saved.", "muted")]] : [];
  const home = viewer.homeScope.kind === "worktree" ? "the working tree" : "what you were reviewing";
  const back =
    isDetour(review.scope) && kind !== "turn" && kind !== "round"
      ? [offer(kind === "since-plan" ? kind : "since-look", `back to ${home}`)]
      : [];
  const moved = review.coverage?.headMoved && kind !== "since-plan";
  const { branchCommits } = review.aids;
  const nothing = [
    ...introRows({ review, keymap }, Math.min(area.width, INTRO_COLUMNS)).slice(0, area.height >> 1),
    [span(HEADLINES[kind], { bold: true })],
    ...live,
    [],
    ...back,
    ...(branchCommits ? [offer("commits", `read this branch's ${plural(branchCommits, "commit")}`)] : []),
    ...(moved ? [offer("since-plan", "see everything since the plan, commits included")] : []),
    offer("scope", "review a branch, a commit or what is staged"),
    offer("find-file", "open any file to comment on it"),
  ];
  const { hidden, narrowing } = review;
  const filters = narrowing.labels.length ? [[span(`Only files: ${narrowing.labels.join(", ")}`, "muted")]] : [];
  const allHidden = [
    [span(`${plural(hidden.files, "changed file")} hidden`, { bold: true })],
    ...filters,
    [],
    offer("show-all", "show every file"),
  ];
  const rows = (hidden.files ? allHidden : nothing).flatMap((row) => wrap(row, Math.max(8, area.width - 2)));
  painter.rows(centred(area, Math.max(...rows.map(rowWidth)), rows.length), rows);
}
