import type { Token } from "markdown-it";
import { splitAtColors } from "../../../shared/markdown/colors.ts";
import { isDiagram } from "../../../shared/markdown/diagrams.ts";
import { splitAtKey } from "../../../shared/markdown/github.ts";
import { parseBlocks, parseInline, sourceLines } from "../../../shared/markdown/parser.ts";
import { splitLines } from "../../../shared/text/lines.ts";
import { element, fill } from "./dom.ts";

/** A part of the plan that can be commented on. */
export interface Passage {
  element: HTMLElement;
  /** What its comments go after: itself, or the table of a row. */
  block: HTMLElement;
  line: number;
  endLine: number;
}

const PASSAGES = ["paragraph_open", "heading_open", "tr_open", "fence", "code_block", "alert_title", "summary"];

function withChips(text: string): (Node | string)[] {
  return splitAtColors(text).flatMap(({ text, color }) => {
    if (!color) return [text];
    const chip = element("span", "chip");
    chip.style.backgroundColor = color;
    return [chip, text];
  });
}

/** Links and images are shown with their addresses, and lead nowhere. */
function appendInline(parent: HTMLElement, text: string): HTMLElement {
  const open = [parent];
  for (const token of parseInline(text)) {
    const into = open.at(-1) ?? parent;
    if (token.nesting === 1) {
      const child = token.tag === "a" ? element("span", "link") : document.createElement(token.tag);
      if (token.tag === "a" && token.markup !== "autolink") into.append(child, address(token, "href"));
      else into.append(child);
      open.push(child);
    } else if (token.nesting === -1) open.pop();
    else if (token.type === "image")
      into.append(element("span", "link", `[image: ${token.content}]`), address(token, "src"));
    else if (token.type === "code_inline") into.append(element("code", "", ...withChips(token.content)));
    else if (token.type === "hardbreak") into.append(element("br"));
    else into.append(...withChips(token.type === "softbreak" ? " " : token.content));
  }
  return parent;
}

function address(token: Token, attribute: string): HTMLElement {
  const title = token.attrGet("title");
  return element("span", "address", ` (${token.attrGet(attribute)}${title ? ` "${title}"` : ""})`);
}

function codeBlock({ content, info }: Token): HTMLElement {
  const [language = "", ...rest] = info.trim().split(/\s+/);
  const code = element("code", "", content.replace(/\n$/, ""));
  const pre = element("pre", "", code);
  const block = element("div", "code", rest.length > 0 && element("div", "quiet", info), pre);
  if (isDiagram(info)) void import("./diagram.ts").then(({ showDiagram }) => showDiagram(pre, content));
  else if (language) void import("./highlight.ts").then(({ highlight }) => highlight(code, language.toLowerCase()));
  return block;
}

function container(token: Token): HTMLElement {
  const made = document.createElement(token.tag);
  const alert = token.attrGet("alert");
  if (alert) made.dataset.alert = `${alert}`;
  if (token.hidden) made.className = "tight";
  if (token.attrGet("task")) made.className = "task";
  // A section starts open: a plan is approved whole.
  if (token.tag === "details") Object.assign(made, { className: "section", open: true });
  if (token.tag === "ol") made.setAttribute("start", `${token.attrGet("start") ?? 1}`);
  made.style.textAlign = /text-align:(\w+)/.exec(`${token.attrGet("style")}`)?.[1] ?? "";
  return made;
}

function blockOf(token: Token): HTMLElement {
  if (token.tag === "code") return codeBlock(token);
  if (token.type === "summary") return appendInline(element("summary"), token.content);
  if (token.type === "alert_title") return appendInline(element("p", "alert-title"), token.content);
  return container(token);
}

function appendText(into: HTMLElement, text: Token): void {
  const task = text.attrGet("task");
  if (task)
    into.append(Object.assign(element("input"), { type: "checkbox", disabled: true, checked: task === "done" }));
  appendInline(into, text.content);
}

/** Each line is a passage, shown as it was written. */
function frontMatter({ content }: Token): Passage[] {
  return splitLines(content).map((text, index) => {
    const [key, value] = splitAtKey(text);
    const row = element("div", "", element("span", "quiet", key), value);
    return { element: row, block: row, line: index + 2, endLine: index + 2 };
  });
}

export function renderMarkdown(markdown: string): { root: HTMLElement; passages: Passage[] } {
  const root = element("div", "markdown");
  let passages: Passage[] = [];
  const open: HTMLElement[] = [root];
  for (const token of parseBlocks(sourceLines(markdown))) {
    const into = open.at(-1) ?? root;
    if (token.nesting === -1) open.pop();
    else if (token.type === "inline") appendText(into, token);
    else if (token.type === "front_matter") {
      passages = frontMatter(token);
      into.append(
        fill(
          element("div", "front-matter"),
          passages.map((passage) => passage.element),
        ),
      );
    } else {
      const made = blockOf(token);
      into.append(token.tag === "table" ? element("div", "table", element("div", "", made)) : made);
      if (token.nesting === 1) open.push(made);
      if (!token.map || !PASSAGES.includes(token.type)) continue;
      const block = made.closest<HTMLElement>(".table") ?? made;
      passages.push({ element: made, block, line: token.map[0] + 1, endLine: token.map[1] });
    }
  }
  return { root, passages };
}
