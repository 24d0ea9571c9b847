import { planCommentPlace } from "../../../shared/plan/labels.ts";
import { locate, type PlanPlace } from "../../../shared/plan/remarks.ts";
import type { PlanComment } from "../../../shared/protocol/index.ts";
import { type Lines, splitLines } from "../../../shared/text/lines.ts";
import { visible } from "../../../shared/text/visible.ts";
import { button, element, fill, isDark } from "./dom.ts";
import { type Passage, renderMarkdown } from "./markdown.ts";
import { excerpt } from "./notices.ts";

export function commentCard(comment: PlanComment, onRemove?: () => unknown): HTMLElement {
  const heading = element(
    "div",
    "quiet",
    `You, on ${planCommentPlace(comment)}${comment.words ? `: ${excerpt(comment.words)}` : ""}`,
    onRemove && button("Remove", "", onRemove, "plain"),
  );
  return element("aside", "comment", heading, element("div", "words", visible(comment.body)));
}

/** A triple click reaches into the next passage, and takes none of its text. */
function isSelected({ element: passage }: Passage): boolean {
  const selection = getSelection();
  const range = selection?.isCollapsed === false ? selection.getRangeAt(0).cloneRange() : undefined;
  if (!range?.intersectsNode(passage)) return false;
  if (!passage.contains(range.startContainer)) range.setStart(passage, 0);
  if (!passage.contains(range.endContainer)) range.setEnd(passage, passage.childNodes.length);
  return range.toString().trim() !== "";
}

/** The plan as a document, with its comments, and a cursor on the passage that the next comment is about. */
export class Article {
  readonly element = element("article");
  private passages: Passage[] = [];
  private chosen: Passage | undefined;
  private lines: string[] = [];
  private drawn = "";

  constructor(private readonly onComment: () => void) {}

  draw(markdown: string): void {
    const key = `${document.body.dataset.vscodeThemeId} ${isDark()} ${markdown}`;
    if (key === this.drawn) return;
    this.drawn = key;
    const { root, passages } = renderMarkdown(markdown);
    this.passages = passages;
    this.chosen = undefined;
    this.lines = splitLines(markdown);
    for (const passage of passages) this.offerComment(passage);
    fill(this.element, [root]);
  }

  /** A comment whose lines were rewritten since goes to the end, with the words that it was about. */
  drawComments(comments: PlanComment[], submitted: string, onRemove?: (comment: PlanComment) => unknown): void {
    for (const card of this.element.querySelectorAll(".comment")) card.remove();
    const lastCards = new Map<HTMLElement, HTMLElement>();
    const submittedLines = splitLines(submitted);
    for (const comment of comments) {
      const card = commentCard(comment, onRemove && (() => onRemove(comment)));
      const passage = this.passageOf(locate(comment, this.lines, submittedLines));
      if (passage) {
        (lastCards.get(passage.block) ?? passage.block).after(card);
        lastCards.set(passage.block, card);
        continue;
      }
      if (comment.quote) card.firstChild?.after(element("pre", "", visible(comment.quote.join("\n"))));
      this.element.append(card);
    }
  }

  /** Selected text, or else the passage under the cursor, or else the whole plan. */
  subject(): PlanPlace {
    const selected = this.passages.filter(isSelected);
    const [first, last] = [selected[0] ?? this.chosen, selected.at(-1) ?? this.chosen];
    if (!first || !last) return {};
    const words = selected.length > 0 ? getSelection()?.toString().trim() : undefined;
    const line = this.onlyLineWith(words?.split("\n")[0], first) ?? first.line;
    const endLine = Math.max(line, this.onlyLineWith(words?.split("\n").at(-1), last) ?? last.endLine);
    return { line, endLine, quote: this.lines.slice(line - 1, endLine), words };
  }

  move(step: 1 | -1): void {
    const index = this.chosen ? this.passages.indexOf(this.chosen) + step : 0;
    this.choose(this.passages[Math.min(index, this.passages.length - 1)]);
    this.chosen?.element.scrollIntoView({ block: "nearest" });
  }

  choose(passage: Passage | undefined): void {
    this.chosen?.element.classList.remove("chosen");
    this.chosen = passage;
    passage?.element.classList.add("chosen");
  }

  /** Narrows a passage of several lines, where its source leaves no doubt. */
  private onlyLineWith(words: string | undefined, { line, endLine }: Passage): number | undefined {
    if (!words) return undefined;
    const found = this.lines.slice(line - 1, endLine).flatMap((text, at) => (text.includes(words) ? [line + at] : []));
    return found.length === 1 ? found[0] : undefined;
  }

  private passageOf(lines: Lines | undefined): Passage | undefined {
    return lines && this.passages.findLast((passage) => passage.line <= lines.endLine);
  }

  private offerComment(passage: Passage): void {
    const add = button(
      "",
      "",
      () => {
        if (!isSelected(passage)) getSelection()?.removeAllRanges();
        this.choose(passage);
        this.onComment();
      },
      "add",
    );
    add.tabIndex = -1;
    add.setAttribute("aria-label", `Comment on line ${passage.line}`);
    passage.element.classList.add("passage");
    passage.element.dataset.line = `${passage.line}`;
    (passage.element.querySelector("th, td") ?? passage.element).append(add);
  }
}
