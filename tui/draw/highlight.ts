import { codeToTokens, isSupportedLanguage, LiveTokenizer, tokenNames } from "@pierre/highlights";
import type { Row, Style } from "./text.ts";

/** Longer lines are data or minified code, which colours do not help. */
const LONGEST_HIGHLIGHTED_LINE = 4000;
const LINES_LEXED_AHEAD = 50;

/** By a token's full name, or else by its first part. */
const TOKEN_STYLES: Record<string, Style> = {
  attribute: { fg: "number" },
  boolean: { fg: "number" },
  comment: { fg: "comment", italic: true },
  constant: { fg: "number" },
  constructor: { fg: "type" as const },
  "diff.minus": { fg: "danger" },
  "diff.plus": { fg: "success" },
  emphasis: { italic: true },
  "emphasis.strong": { bold: true },
  enum: { fg: "type" },
  function: { fg: "function" },
  keyword: { fg: "keyword" },
  label: { fg: "function" },
  link_text: { fg: "function" },
  link_uri: { fg: "type" },
  namespace: { fg: "type" },
  number: { fg: "number" },
  operator: { fg: "punctuation" },
  preproc: { fg: "keyword" },
  property: { fg: "property" },
  "property.json_key": { fg: "function" },
  punctuation: { fg: "punctuation" },
  selector: { fg: "function" },
  string: { fg: "string" },
  "string.escape": { fg: "type" },
  tag: { fg: "function" },
  "text.literal": { fg: "string" },
  title: { fg: "function", bold: true },
  type: { fg: "type" },
  "variable.special": { fg: "keyword" },
  variant: { fg: "type" },
};

const STYLE_BY_TOKEN = tokenNames.map((name) => TOKEN_STYLES[name] ?? TOKEN_STYLES[name.split(".")[0] ?? ""]);

/** Only token kinds are read from the lexer; their colours are our theme's. */
const NO_THEME = { name: "none", appearance: "dark", style: {} } as const;

/** Gives each token kind its number as a colour, since `codeToTokens` answers in colours. */
const NUMBERING_THEME = {
  ...NO_THEME,
  style: {
    syntax: Object.fromEntries(tokenNames.map((name, kind) => [name, { color: `#${String(kind).padStart(6, "0")}` }])),
  },
};

function codeOf(lines: readonly string[]): string {
  const lexed = lines.map((line) => (line.length > LONGEST_HIGHLIGHTED_LINE ? "" : line));
  // The lexer would count a lone carriage return as a line's end, and git does not.
  return lexed.join("\n").replaceAll("\r", " ");
}

/** The lexer for a path, by its name or its extension, or for a code fence's language. */
export function languageOf(pathOrName: string): string | undefined {
  const name = pathOrName.slice(pathOrName.lastIndexOf("/") + 1);
  return [name, name.slice(name.lastIndexOf(".") + 1)].find(isSupportedLanguage);
}

/** Colours all of a short text. Unlike a `Highlighter`, it starts no lexer of its own, which takes over a millisecond. */
export function highlighted(lines: readonly string[], language: string | undefined): Row[] {
  const isKnown = language !== undefined && isSupportedLanguage(language);
  const tokens = isKnown ? codeToTokens(codeOf(lines), { lang: language, theme: NUMBERING_THEME }).tokens : [];
  return lines.map((text, index) => {
    let end = 0;
    const row = (tokens[index] ?? []).map(({ content, color = "" }) => {
      end += content.length;
      return { ...STYLE_BY_TOKEN[Number(color.slice(1))], text: text.slice(end - content.length, end) };
    });
    return end < text.length || row.length === 0 ? [...row, { text: text.slice(end) }] : row;
  });
}

/** Colours one text's lines. It lexes from the top, so they are right inside comments and strings, but only as far as is asked. */
export class Highlighter {
  private lexer: LiveTokenizer | undefined;
  private lexed = 0;

  constructor(
    private readonly lines: readonly string[],
    private readonly language: string | undefined,
  ) {}

  /** The raw spans of a line, counted from 0: pass them through `expandRow` to draw them. */
  line(index: number): Row {
    const text = this.lines[index] ?? "";
    if (!this.language || !text || text.length > LONGEST_HIGHLIGHTED_LINE) return [{ text }];
    this.lexer ??= new LiveTokenizer({
      lang: this.language,
      theme: NO_THEME,
      code: codeOf(this.lines),
      renderRange: [0, 0],
    });
    if (index >= this.lexed) {
      this.lexed = index + LINES_LEXED_AHEAD;
      this.lexer.flush(this.lexed);
      this.lexer.pause();
    }
    const row: Row = [];
    let start = 0;
    for (const record of this.lexer.getLineRecords(index).data) {
      const end = record & 0xffffff;
      row.push({ ...STYLE_BY_TOKEN[record >>> 24], text: text.slice(start, end) });
      start = end;
    }
    return start < text.length ? [...row, { text: text.slice(start) }] : row;
  }

  /** Frees the lexer's memory. It is made again if another line is asked for. */
  release(): void {
    this.lexer?.dispose();
    this.lexer = undefined;
    this.lexed = 0;
  }
}
