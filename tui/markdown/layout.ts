import type { Token } from "markdown-it";
import { isDiagram } from "../../shared/markdown/diagrams.ts";
import { parseBlocks, sourceLines } from "../../shared/markdown/parser.ts";
import { splitLines } from "../../shared/text/lines.ts";
import { expandRow, type Row, rowWidth, type Style, spaces, span, wrap, wrapAnywhere } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import { codeRows, frontMatterRows } from "./code.ts";
import type { Diagrams } from "./diagram.ts";
import { inlineRows } from "./inline.ts";
import { filler, flow, onLine, type SourceRow } from "./rows.ts";
import { tableRows } from "./table.ts";

/** A line at least this long was most likely broken to fit an editor, and not to end there. */
const HARD_WRAPPED = 60;
const NARROWEST = 8;
const BULLETS = ["•", "◦", "▪"];
const ALERT_COLORS: Record<string, Color> = {
  note: "accent",
  tip: "success",
  important: "agent",
  warning: "warning",
  caution: "danger",
};
const CONTAINER_ENDS = ["list_item_close", "blockquote_close", "details_close"];
const HEADINGS: Record<string, Style> = {
  h1: { fg: "accent", bold: true },
  h2: { fg: "accent", bold: true },
  h3: { bold: true },
};
const MINOR_HEADING: Style = { fg: "muted", bold: true };

const quoteColor = (token: Token): Color => ALERT_COLORS[`${token.attrGet("alert")}`] ?? "border";

/** What a list item, a quote or a section puts before its first row, and before the others. */
interface Margin {
  first?: Row;
  rest: Row;
  line: number;
}

class Layout {
  private readonly margins: Margin[] = [];
  private listDepth = 0;
  /** The last line that was laid out. */
  private reached = 0;
  private spaceIsOwed = false;

  constructor(
    private readonly lines: string[],
    private readonly tokens: Token[],
    private readonly fullWidth: number,
    private readonly tabWidth: number,
    private readonly diagrams: Diagrams | undefined,
    private readonly joinsFrom = HARD_WRAPPED,
  ) {}

  *rows(): Generator<SourceRow> {
    const { tokens } = this;
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (!token) break;
      const [start = 0, end = 0] = token.map ?? [];
      if (token.type.endsWith("_list_open")) this.listDepth++;
      else if (token.type.endsWith("_list_close")) this.spaceIsOwed ||= --this.listDepth === 0;
      else if (token.type === "list_item_open") this.margins.push(this.marker(token));
      else if (token.type === "blockquote_open")
        this.margins.push({ rest: [span("▎ ", quoteColor(token))], line: start + 1 });
      else if (token.type === "details_open")
        this.margins.push({ first: [span("▾ ", "muted")], rest: [span("│ ", "border")], line: start + 1 });
      else if (CONTAINER_ENDS.includes(token.type)) {
        const empty = this.margins.at(-1);
        if (empty?.first) yield* this.block(empty.line - 1, empty.line, onLine(empty.line, [[]]), true);
        this.margins.pop();
        if (token.type !== "details_close") continue;
        yield* this.skipped(start);
        this.reached = Math.max(this.reached, end);
        this.spaceIsOwed = true;
      } else if (token.type === "table_open") {
        const from = at;
        while (tokens[at]?.type !== "table_close") at++;
        yield* this.block(start, end, tableRows(tokens.slice(from, at), this.lines, this.width), false);
      } else {
        const rows = this.leaf(token, tokens[at + 1]?.content ?? "");
        if (rows) yield* this.block(start, end, rows, token.hidden || ["alert_title", "summary"].includes(token.type));
      }
    }
    yield* this.skipped(this.lines.length);
  }

  /** Deep nesting stops indenting before it leaves no room. */
  private get shownMargins(): Margin[] {
    let room = this.fullWidth;
    return this.margins.filter((margin) => {
      room -= rowWidth(margin.rest);
      return room >= NARROWEST;
    });
  }

  private get width(): number {
    return this.fullWidth - rowWidth(this.shownMargins.flatMap((margin) => margin.rest));
  }

  private marker(item: Token): Margin {
    const box = item.attrGet("task");
    const bullet = item.info ? `${item.info}${item.markup}` : BULLETS[(this.listDepth - 1) % BULLETS.length];
    const first = box && !item.info ? [] : [span(`${bullet} `, "muted")];
    if (box) first.push(box === "open" ? span("☐ ", "muted") : span("✓ ", "success"));
    return { first, rest: [spaces(rowWidth(first))], line: (item.map?.[0] ?? 0) + 1 };
  }

  private leaf(token: Token, text: string): Iterable<SourceRow> | undefined {
    const [start = 0, end = 0] = token.map ?? [];
    const { width } = this;
    switch (token.type) {
      case "paragraph_open":
        return this.paragraph(text, start + 1, end);
      case "heading_open": {
        const lines = inlineRows(text, HEADINGS[token.tag] ?? MINOR_HEADING);
        const rows = flow(lines, start + 1, width, end);
        if (rows[0]) rows[0].heading = true;
        return token.tag === "h1" ? [...rows, filler(end, [span("─".repeat(width), "border")])] : rows;
      }
      case "front_matter":
        return frontMatterRows(splitLines(token.content), start + 2, width, this.tabWidth);
      case "alert_title":
        return flow(inlineRows(token.content, { fg: quoteColor(token), bold: true }), end, width, end);
      case "summary":
        return flow(inlineRows(token.content, { bold: true }), end, width).map((row) => ({
          ...row,
          line: start + 1,
          endLine: end,
        }));
      case "hr":
        return [filler(end, [span("─".repeat(width), "border")])];
      case "code_block":
      case "fence": {
        const firstLine = start + (token.type === "fence" ? 2 : 1);
        const code = { lines: splitLines(token.content), firstLine, info: token.info.trim() };
        const source = codeRows(code, width, this.tabWidth);
        return this.diagrams && isDiagram(code.info) ? this.diagrams.rows(code, width, source) : source;
      }
      default:
        return undefined;
    }
  }

  private *paragraph(text: string, line: number, endLine: number): Generator<SourceRow> {
    const rows = inlineRows(text);
    const written = text.split("\n");
    const { width } = this;
    if (rows.length !== written.length) {
      for (const row of rows.flatMap((one) => wrap(one, width))) yield { row, line, endLine };
      return;
    }
    let from = 0;
    for (const [index, source] of written.entries()) {
      const next = written[index + 1];
      if (next && source.length >= this.joinsFrom && !/( {2}|\\|<br ?\/?>)$/.test(source) && !/^\s*\*\*/.test(next))
        continue;
      yield* flow(rows.slice(from, index + 1), line + from, width);
      from = index + 1;
    }
  }

  /** `tight` is for the items of a list without blank lines. */
  private *block(start: number, end: number, rows: Iterable<SourceRow>, tight: boolean): Generator<SourceRow> {
    yield* this.skipped(start);
    const margins = this.shownMargins;
    if (this.spaceIsOwed) {
      const continuing = margins.filter((margin) => margin.line <= this.reached);
      yield filler(
        start,
        continuing.flatMap((margin) => margin.rest),
      );
    }
    for (const row of rows) {
      yield { ...row, row: [...margins.flatMap((margin) => margin.first ?? margin.rest), ...row.row] };
      for (const margin of this.margins) margin.first = undefined;
    }
    this.reached = end;
    this.spaceIsOwed = !tight;
  }

  /** The parser drops what is nested too deeply. Whatever it passed over is shown as it was written. */
  private *skipped(until: number): Generator<SourceRow> {
    for (let line = this.reached + 1; line <= until; line++) {
      const source = this.lines[line - 1] ?? "";
      if (/[^\s>]/.test(source))
        yield* onLine(line, wrap(expandRow([{ text: source }], this.tabWidth), this.fullWidth));
    }
  }
}

/** A Markdown text, parsed into blocks once. Its rows are made as they are asked for, so a long one opens at once. */
export class MarkdownText {
  readonly lines: string[];
  private readonly tokens: Token[];

  /** Without `diagrams`, a Mermaid block is shown as code. */
  constructor(
    markdown: string,
    readonly diagrams?: Diagrams,
  ) {
    this.lines = sourceLines(markdown);
    this.tokens = parseBlocks(this.lines);
  }

  rows(width: number, tabWidth: number): Generator<SourceRow> {
    return new Layout(this.lines, this.tokens, Math.max(NARROWEST, width), tabWidth, this.diagrams).rows();
  }

  /** As `rows`, but no row holds the words of two lines. */
  unjoinedRows(width: number, tabWidth: number): Generator<SourceRow> {
    return new Layout(this.lines, this.tokens, Math.max(NARROWEST, width), tabWidth, this.diagrams, Infinity).rows();
  }

  /** The text as it was written, with line numbers. */
  *sourceRows(width: number, tabWidth: number): Generator<SourceRow> {
    const digits = `${this.lines.length}`.length;
    for (const [index, text] of this.lines.entries()) {
      if (text === "" && index === this.lines.length - 1) return;
      const number = (row: number): Row => [span(`${row ? "" : index + 1}`.padStart(digits), "faint"), spaces(1)];
      const rows = wrapAnywhere(expandRow([{ text }], tabWidth), width - digits - 1);
      yield* onLine(
        index + 1,
        rows.map((row, at) => [...number(at), ...row]),
      );
    }
  }
}

/** A short text, such as a comment, as rows that are ready to draw. */
export function renderMarkdown(markdown: string, width: number, tabWidth = 4): Row[] {
  return Array.from(new MarkdownText(markdown).rows(width, tabWidth), ({ row }) => row);
}
