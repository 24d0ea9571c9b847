// A plan's Markdown as a flat list of passages, each with the headings and labels that it stands under. Pure.
import { parseBlocks, parseInline, sourceLines } from "../../shared/markdown/parser.ts";

/** In a passage's text these stand for a code span or link, and for the border between two cells of a table. */
export const SPAN = "\ue000";
export const CELL = "\ue001";

/** Headings have the ranks 1 to 6. Below them come a bold line or summary, and other blocks by how deep they nest. */
const [BOLD_LINE, BLOCK] = [7, 8];

export interface Passage {
  kind: "title" | "heading" | "prose" | "row" | "code";
  /** Without emphasis. A code block's text is as written. */
  text: string;
  /** What each `SPAN` in the text holds: the code, or the link's target. */
  spans: string[];
  /** The nearest heading, label ("New files:"), enclosing list item or table header. */
  parent?: Passage;
  /** The passage that comes next. */
  next?: Passage;
}

function inlineText(source: string): Pick<Passage, "text" | "spans"> {
  const spans: string[] = [];
  let text = "";
  let inLink = false;
  // The parser refuses `file:` links, which are safe here because nothing is opened.
  for (const token of parseInline(source.replace(/[\ue000\ue001]/g, "").replaceAll("](file://", "]("))) {
    if (token.type === "link_close") inLink = false;
    else if (inLink) continue;
    else if (token.type === "code_inline" || token.type === "link_open") {
      const target = String(token.attrGet("href") ?? "");
      inLink = target !== "" && !/^(\w+:\/\/|#)/.test(target);
      if (token.type === "link_open" && !inLink) continue;
      spans.push(inLink ? target.replaceAll("%20", " ") : token.content.trim());
      text += SPAN;
    } else if (token.type.endsWith("break")) text += "\n";
    else text += token.markup === "__" ? "__" : token.content;
  }
  // The underscores of `__init__.py` are no emphasis.
  return { text: text.replace(/__(\w+__\.\w)?/g, (whole, name) => (name ? whole : "")), spans };
}

export function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = [];
  /** What the next passage stands under, outermost first. A passage ends all that have its rank or a higher one. */
  const open: { rank: number; passage: Passage }[] = [];
  const close = (rank: number): void => {
    while ((open.at(-1)?.rank ?? 0) >= rank) open.pop();
  };
  const add = (passage: Passage, rank: number, governs: boolean): void => {
    close(rank);
    passage.parent = open.at(-1)?.passage;
    const previous = passages.at(-1);
    if (previous) previous.next = passage;
    passages.push(passage);
    if (governs) open.push({ rank, passage });
  };
  const tokens = parseBlocks(sourceLines(markdown));
  let cells: string[] = [];
  let inHeader = false;
  for (const [index, { type, content, level }] of tokens.entries()) {
    const opener = tokens[index - 1];
    if (type === "thead_open" || type === "thead_close") inHeader = type === "thead_open";
    else if (type === "tr_close") {
      const parts = cells.map(inlineText);
      const row = { text: parts.map(({ text }) => text).join(CELL), spans: parts.flatMap(({ spans }) => spans) };
      add({ kind: "row", ...row }, BLOCK + level + (inHeader ? 0 : 1), inHeader);
      cells = [];
    } else if (type === "summary") add({ kind: "heading", ...inlineText(content) }, BOLD_LINE, true);
    else if (type === "details_close") close(BOLD_LINE);
    else if (type !== "inline") {
      if (content) add({ kind: "code", text: content, spans: [] }, BLOCK + level + 2, false);
    } else if (opener?.type === "heading_open") {
      const kind = opener.tag === "h1" && !passages.some((each) => each.kind === "title") ? "title" : "heading";
      add({ kind, ...inlineText(content) }, Number(opener.tag.slice(1)), true);
    } else if (opener?.type !== "paragraph_open") cells.push(content);
    else if (level === 1 && /^\*\*[^*\n]+\*\*[:：]?$/.test(content))
      add({ kind: "heading", ...inlineText(content) }, BOLD_LINE, true);
    else {
      const passage: Passage = { kind: "prose", ...inlineText(content) };
      add(passage, BLOCK + level, level > 1 || /[:：]$/.test(passage.text));
    }
  }
  return passages;
}
