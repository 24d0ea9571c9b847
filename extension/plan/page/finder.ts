import { outlineOf } from "../../../shared/plan/outline.ts";
import { searchPattern } from "../../../shared/text/search.ts";
import { element, fill } from "./dom.ts";

const MOST_OUTLINE_ROWS = 10;

/** Finds a place in the plan, by its words or by its headings. Both go by the elements' `data-line`. */
export class Finder {
  readonly search = element("input", "search");
  readonly outline = element("select");
  private match = -1;

  constructor(private readonly main: HTMLElement) {
    this.search.setAttribute("aria-label", "Search");
    this.search.addEventListener("input", () => {
      this.match = -1;
    });
    this.outline.setAttribute("aria-label", "Outline");
    this.outline.addEventListener("change", () => this.goToLine(Number(this.outline.value)));
  }

  /** The line that the person is reading: the chosen passage if it is in view, or else the first in view. */
  get line(): number {
    const { top, bottom } = this.main.getBoundingClientRect();
    const inView = this.numbered().filter((each) => {
      const box = each.getBoundingClientRect();
      return box.bottom > top && box.top < bottom;
    });
    return Number((inView.find((each) => each.matches(".chosen")) ?? inView[0])?.dataset.line ?? 1);
  }

  goToLine(line: number): void {
    reveal(
      this.numbered().findLast((each) => Number(each.dataset.line) <= line),
      "start",
    );
  }

  listHeadings(markdown: string): void {
    const headings = outlineOf(markdown);
    const here = headings.findLast(({ line }) => line <= this.line);
    const options = headings.map(
      (each) => new Option("\u2003".repeat(each.level - 1) + each.text, `${each.line}`, false, each === here),
    );
    fill(this.outline, options).size = Math.max(2, Math.min(MOST_OUTLINE_ROWS, options.length));
  }

  /** Selects the next match, so that a comment can be about it. Returns what to tell the person. */
  next(step: 1 | -1): string {
    const query = this.search.value;
    const matches = query ? this.numbered().flatMap((each) => rangesIn(each, searchPattern(query))) : [];
    if (matches.length === 0) return query ? `No match for “${query}” in this plan.` : "Press / to search first.";
    this.match = (Math.max(this.match, step > 0 ? -1 : 0) + step + matches.length) % matches.length;
    const range = matches[this.match] as Range;
    reveal(range.startContainer.parentElement, "center");
    getSelection()?.removeAllRanges();
    getSelection()?.addRange(range);
    return `Match ${this.match + 1} of ${matches.length} for “${query}”. n goes to the next.`;
  }

  private numbered(): HTMLElement[] {
    return [...this.main.querySelectorAll<HTMLElement>("[data-line]")];
  }
}

function reveal(target: HTMLElement | null | undefined, block: ScrollLogicalPosition): void {
  for (let at = target?.closest("details"); at; at = at.parentElement?.closest("details")) at.open = true;
  target?.scrollIntoView({ block });
}

/** A match may run across elements, as from plain text into `code`. */
function rangesIn(root: HTMLElement, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const starts: { node: Node; at: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    starts.push({ node, at: text.length });
    text += node.textContent;
  }
  const point = (offset: number): [Node, number] => {
    const { node = root, at = 0 } = starts.findLast((each) => each.at <= offset) ?? {};
    return [node, offset - at];
  };
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => {
    const range = new Range();
    range.setStart(...point(index));
    range.setEnd(...point(index + found.length));
    return range;
  });
}
