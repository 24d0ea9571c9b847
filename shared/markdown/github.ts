// What agents write beyond CommonMark, as GitHub reads it: front matter, alerts, `<details>`, task lists and `<br>`.
// Each becomes tokens with their source lines. No other HTML is understood.
import type { MarkdownIt, StateBlock, StateCore, StateInline, Token } from "markdown-it";
import { capitalized } from "../text/lines.ts";

const ALERT = /^\[!(note|tip|important|warning|caution)\](?:\s+(.*))?$/i;
const DETAILS = /^<details(?: open)?>(?:\s*<summary>(.*?)<\/summary>)?([^\n]*)/is;
const DETAILS_END = /\s?<\/details>$/i;
const MOST_SUMMARY_LINES = 5;
const TASK = /^\[([ xX])\][ \t]+/;
const LINE_BREAK = /<br ?\/?>\n?/iy;

function lineAt(state: StateBlock, line: number): string {
  return state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]).trimEnd();
}

/** Adds a token for the lines from `start` up to `end`, and goes on after them. */
function addLeaf(state: StateBlock, type: string, start: number, end: number, content = ""): Token {
  state.line = end;
  return Object.assign(state.push(type, "", 0), { map: [start, end], content, children: [] });
}

/** It must begin with a key or a comment and a key, since a text may also open with a rule. */
function frontMatter(state: StateBlock, start: number): boolean {
  if (start > 0 || state.level > 0 || !/^---[ \t]*\n(#.*\n)*[\w$"'-]+:(\s|$)/.test(state.src)) return false;
  for (let line = 1; line < state.lineMax; line++) {
    if (state.tShift[line] !== 0 || !["---", "..."].includes(lineAt(state, line))) continue;
    addLeaf(state, "front_matter", 0, line + 1, state.getLines(1, line, 0, true));
    return true;
  }
  return false;
}

/** A line of front matter as its key, with the indent and the colon, and the rest. Either may be empty. */
export function splitAtKey(line: string): [string, string] {
  const key = /^[\s-]*\w[\w-]*:(?=\s|$)/.exec(line)?.[0] ?? "";
  return [key, line.slice(key.length)];
}

/** The quote gets the attribute `alert`, and an `alert_title` as its first block. */
function alert(state: StateBlock, start: number): boolean {
  const quote = state.tokens.at(-1);
  const [, written, words] = (quote?.type === "blockquote_open" && ALERT.exec(lineAt(state, start))) || [];
  if (!quote || !written) return false;
  const kind = written.toLowerCase();
  const name = capitalized(kind);
  quote.attrSet("alert", kind);
  addLeaf(state, "alert_title", start, start + 1, words ? `${name}: ${words}` : name).attrSet("alert", kind);
  return true;
}

function details(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const first = lineAt(state, start);
  const closes = first.toLowerCase() === "</details>";
  if (!closes && !DETAILS.test(first)) return false;
  if (silent) return true;
  if (closes) {
    addLeaf(state, "details_close", start, start + 1);
    return true;
  }
  const ahead = Array.from({ length: Math.min(MOST_SUMMARY_LINES, end - start) }, (_, at) => lineAt(state, start + at));
  const [whole = "", summary = "", rest = ""] = DETAILS.exec(ahead.join("\n")) ?? [];
  const after = start + whole.split("\n").length;
  const title = summary.replace(/<\/?(b|strong|h\d)>/gi, "").replace(/<\/?code>/gi, "`");
  addLeaf(state, "details_open", start, after);
  addLeaf(state, "summary", start, after, title.replaceAll("\n", " ").trim() || "Details");
  if (rest.trim()) {
    state.push("paragraph_open", "p", 1).map = [after - 1, after];
    addLeaf(state, "inline", after - 1, after, rest.trim());
    state.push("paragraph_close", "p", -1);
  }
  return true;
}

/** Makes every `details_open` nest: one left open ends with the block that holds it, and a stray end is dropped. */
function nestDetails(state: StateCore): void {
  const nested: Token[] = [];
  const open: Token[] = [];
  const isInDetails = (): boolean => open.at(-1)?.type === "details_open";
  const add = (token: Token): void => {
    if (token.nesting === 1) open.push(token);
    else if (token.nesting === -1) open.pop();
    nested.push(token);
  };
  const close = (map: Token["map"] = null): void =>
    add(Object.assign(new state.Token("details_close", "details", -1), { map }));
  for (const token of state.tokens) {
    if (token.type === "details_open") {
      if (open.length < state.md.options.maxNesting) add(Object.assign(token, { tag: "details", nesting: 1 }));
    } else if (token.type === "details_close") {
      if (isInDetails()) close(token.map);
    } else {
      while (token.nesting === -1 && isInDetails()) close();
      const text = nested.at(-1);
      add(token);
      if (token.type !== "paragraph_close" || !text || !isInDetails() || !DETAILS_END.test(text.content)) continue;
      text.content = text.content.replace(DETAILS_END, "");
      close();
    }
  }
  while (isInDetails()) close();
  state.tokens = nested;
}

/** The item and its text get the attribute `task`, which is `open` or `done`. */
function tasks({ tokens }: StateCore): void {
  for (const [index, item] of tokens.entries()) {
    const text = item.type === "list_item_open" && tokens[index + 1]?.type === "paragraph_open" && tokens[index + 2];
    const box = text && TASK.exec(text.content);
    if (!box) continue;
    for (const token of [item, text]) token.attrSet("task", box[1] === " " ? "open" : "done");
    text.content = text.content.slice(box[0].length);
  }
}

function lineBreak(state: StateInline, silent: boolean): boolean {
  LINE_BREAK.lastIndex = state.pos;
  if (!LINE_BREAK.test(state.src)) return false;
  state.pos = LINE_BREAK.lastIndex;
  if (!silent) state.push("hardbreak", "br", 0);
  return true;
}

export function githubSyntax({ block, core, inline }: MarkdownIt): void {
  block.ruler.before("table", "front_matter", frontMatter);
  block.ruler.before("lheading", "alert", alert);
  block.ruler.before("lheading", "details", details, { alt: ["paragraph", "blockquote"] });
  core.ruler.after("block", "details", nestDetails);
  core.ruler.after("block", "tasks", tasks);
  inline.ruler.push("br", lineBreak);
}
