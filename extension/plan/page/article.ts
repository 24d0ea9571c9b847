import { planCommentPlace } from "../../../shared/plan/labels.ts";
import { locate, type PlanPlace } from "../../../shared/plan/remarks.ts";
import type { PlanComment } from "../../../shared/protocol/index.ts";
import { type Lines, splitLines } from "../../../shared/text/lines.ts";
import { visible } from "../../../shared/text/visible.ts";
import { button, element, fill, isDark } from "./dom.ts";
import { type Passage, renderMarkdown } from "./markdown.ts";

export function commentCard(comment: PlanComment, onRemove?: () => unknown): HTMLElement {
  const heading = element(
    "div",
    "quiet",
    `You, on ${planCommentPlace(comment)}`,
    onRemove && button("Remove", "", onRemove, "plain"),
  );
  return element("aside", "comment", heading, element("div", "words", visible(comment.body)));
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
    const selection = getSelection();
    const selected =
      selection?.isCollapsed === false ? this.passages.filter((one) => selection.containsNode(one.element, true)) : [];
    const [first, last] = [selected[0] ?? this.chosen, selected.at(-1) ?? this.chosen];
    if (!first || !last) return {};
    const { line } = first;
    return {
      line,
      endLine: last.endLine > line ? last.endLine : undefined,
      quote: this.lines.slice(line - 1, last.endLine),
    };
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

  private passageOf(lines: Lines | undefined): Passage | undefined {
    return lines && this.passages.findLast((passage) => passage.line <= lines.endLine);
  }

  private offerComment(passage: Passage): void {
    const add = button(
      "",
      "",
      () => {
        getSelection()?.removeAllRanges();
        this.choose(passage);
        this.onComment();
      },
      "add",
    );
    add.tabIndex = -1;
    add.setAttribute("aria-label", `Comment on line ${passage.line}`);
    passage.element.classList.add("passage");
    (passage.element.querySelector("th, td") ?? passage.element).append(add);
  }
}
