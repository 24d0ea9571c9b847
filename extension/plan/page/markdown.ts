import type { Token } from "markdown-it";
import { splitAtColors } from "../../../shared/markdown/colors.ts";
import { parseBlocks, parseInline, sourceLines } from "../../../shared/markdown/parser.ts";
import { element } from "./dom.ts";

/** A part of the plan that can be commented on. */
export interface Passage {
  element: HTMLElement;
  line: number;
  endLine: number;
}

const LONGEST_DIAGRAM = 20_000;
const PASSAGES = ["paragraph_open", "heading_open", "table_open", "fence", "code_block"];
const TASK = /^\[([ xX])\]\s+/;

function withChips(text: string): (Node | string)[] {
  return splitAtColors(text).flatMap(({ text, color }) => {
    if (!color) return [text];
    const chip = element("span", "chip");
    chip.style.backgroundColor = color;
    return [chip, text];
  });
}

/** Links and images are shown with their addresses, and lead nowhere. */
function appendInline(parent: HTMLElement, text: string): void {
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
}

function address(token: Token, attribute: string): HTMLElement {
  const title = token.attrGet("title");
  return element("span", "address", ` (${token.attrGet(attribute)}${title ? ` "${title}"` : ""})`);
}

async function replaceWithDiagram(pre: HTMLElement, source: string): Promise<void> {
  try {
    if (source.length > LONGEST_DIAGRAM) throw new Error("it is too large");
    const image = await (await import("./diagram.ts")).drawDiagram(source);
    const details = element("details", "", element("summary", "", "Source"));
    pre.replaceWith(image, details);
    details.append(pre);
  } catch {
    pre.before(element("div", "quiet", "This diagram cannot be drawn, so here is its source."));
  }
}

function codeBlock({ content, info }: Token): HTMLElement {
  const [language = "", ...rest] = info.trim().split(/\s+/);
  const code = element("code", "", content.replace(/\n$/, ""));
  const pre = element("pre", "", code);
  const block = element("div", "code", rest.length > 0 && element("div", "quiet", info), pre);
  if (language === "mermaid") void replaceWithDiagram(pre, content);
  else if (language) void import("./highlight.ts").then(({ highlight }) => highlight(code, language.toLowerCase()));
  return block;
}

function container(token: Token): HTMLElement {
  const made = document.createElement(token.tag);
  if (token.hidden) made.className = "tight";
  if (made instanceof HTMLOListElement) made.start = Number(token.attrGet("start") ?? 1);
  made.style.textAlign = /text-align:(\w+)/.exec(`${token.attrGet("style")}`)?.[1] ?? "";
  return made;
}

function appendText(into: HTMLElement, text: string): void {
  const item = into.parentElement;
  const task = item?.tagName === "LI" && item.firstChild === into ? TASK.exec(text) : null;
  if (task)
    into.append(Object.assign(element("input"), { type: "checkbox", disabled: true, checked: task[1] !== " " }));
  appendInline(into, text.slice(task?.[0].length ?? 0));
}

export function renderMarkdown(markdown: string): { root: HTMLElement; passages: Passage[] } {
  const root = element("div", "markdown");
  const passages: Passage[] = [];
  const open: HTMLElement[] = [root];
  for (const token of parseBlocks(sourceLines(markdown))) {
    const into = open.at(-1) ?? root;
    if (token.nesting === -1) open.pop();
    else if (token.type === "inline") appendText(into, token.content);
    else {
      const made = token.tag === "code" ? codeBlock(token) : container(token);
      const outer = token.tag === "table" ? element("div", "table", element("div", "", made)) : made;
      into.append(outer);
      if (token.nesting === 1) open.push(made);
      if (token.map && PASSAGES.includes(token.type))
        passages.push({ element: outer, line: token.map[0] + 1, endLine: token.map[1] });
    }
  }
  return { root, passages };
}
