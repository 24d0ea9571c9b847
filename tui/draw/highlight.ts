import { codeToTokens, isSupportedLanguage, LiveTokenizer, tokenNames } from "@pierre/highlights";
import type { Row, Style } from "./text.ts";

/** Longer lines are data or minified code, which colours do not help. */
const LONGEST_HIGHLIGHTED_LINE = 4000;
/** A longer text is lexed only as far as it is read. */
const MOST_CHARACTERS_AT_ONCE = 80_000;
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

/** A line's tokens. Each is its kind in the top byte, and the offset of its end in the rest. */
type Tokens = Iterable<number>;

interface Lexer {
  tokensOf(index: number): Tokens;
  dispose?(): void;
}

function lexedAtOnce(code: string, lang: string): Lexer {
  const lines = codeToTokens(code, { lang, theme: NUMBERING_THEME }).tokens.map((tokens) => {
    let end = 0;
    return tokens.map(({ content, color = "" }) => {
      end += content.length;
      return (Number(color.slice(1)) << 24) | end;
    });
  });
  return { tokensOf: (index) => lines[index] ?? [] };
}

/** Starts a WebAssembly instance of its own, which often waits for a whole garbage collection. */
function lexedAsAsked(code: string, lang: string): Lexer {
  const live = new LiveTokenizer({ lang, theme: NO_THEME, code, renderRange: [0, 0] });
  let lexed = 0;
  return {
    tokensOf(index) {
      if (index >= lexed) {
        lexed = index + LINES_LEXED_AHEAD;
        live.flush(lexed);
        live.pause();
      }
      return live.getLineRecords(index).data;
    },
    dispose: () => live.dispose(),
  };
}

/** Colours one text's lines. It lexes from the top, so they are right inside comments and strings. */
export class Highlighter {
  private lexer: Lexer | undefined;

  constructor(
    private readonly lines: readonly string[],
    private readonly language: string | undefined,
  ) {}

  /** The raw spans of a line, counted from 0: pass them through `expandRow` to draw them. */
  line(index: number): Row {
    const text = this.lines[index] ?? "";
    if (!this.language || !text || text.length > LONGEST_HIGHLIGHTED_LINE) return [{ text }];
    if (!this.lexer) {
      const code = codeOf(this.lines);
      this.lexer = (code.length > MOST_CHARACTERS_AT_ONCE ? lexedAsAsked : lexedAtOnce)(code, this.language);
    }
    const row: Row = [];
    let start = 0;
    for (const token of this.lexer.tokensOf(index)) {
      const end = token & 0xffffff;
      row.push({ ...STYLE_BY_TOKEN[token >>> 24], text: text.slice(start, end) });
      start = end;
    }
    return start < text.length ? [...row, { text: text.slice(start) }] : row;
  }

  /** Frees the lexer's memory. It is made again if another line is asked for. */
  release(): void {
    this.lexer?.dispose?.();
    this.lexer = undefined;
  }
}

/** Colours all of a text. */
export function highlighted(lines: readonly string[], language: string | undefined): Row[] {
  const highlighter = new Highlighter(lines, language && isSupportedLanguage(language) ? language : undefined);
  const rows = lines.map((_, index) => highlighter.line(index));
  highlighter.release();
  return rows;
}
