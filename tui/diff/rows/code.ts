// The code of a line as it is drawn: syntax colours, changed words and search matches.
import { diffWordsWithSpace } from "@pierre/patches";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { DiffLine, Side } from "../../../shared/protocol/index.ts";
import { Highlighter, languageOf } from "../../draw/highlight.ts";
import { type TextRange, tinted } from "../../draw/matches.ts";
import type { Row } from "../../draw/text.ts";
import type { FileContent } from "../../model/file-loader.ts";
import { numberOn } from "../layout/items.ts";

const LONGEST_COMPARED_LINE = 1000;
/** Both sides of a file, and of the three files beside it that are prepared. */
const LEXERS_KEPT = 8;
/** Lines that share less than this are different lines, and marking their words is only noise. */
const LEAST_SHARED = 0.4;

type Lexed = { text: string[]; highlighter: Highlighter };

export const ROW_TINTS = { added: "addedRow", removed: "removedRow", context: "background" } as const;
export const SIGN_COLORS = { added: "success", removed: "danger", context: "faint" } as const;

/** The parts of a changed line that differ from its `partner`: the line that it replaced, or that replaced it. */
function changedWords(kind: "added" | "removed", text: string, partner: string): TextRange[] {
  if (text.length + partner.length > 2 * LONGEST_COMPARED_LINE) return [];
  const changes = kind === "added" ? diffWordsWithSpace(partner, text) : diffWordsWithSpace(text, partner);
  const ranges: TextRange[] = [];
  let [at, shared] = [0, 0];
  for (const change of changes) {
    const same = !change.added && !change.removed;
    if (!same && !change[kind]) continue;
    const last = ranges.at(-1);
    const end = at + change.value.length;
    if (same) shared += change.value.trim().length;
    else if (last && text.slice(last[1], at).trim().length < 2) last[1] = end;
    else ranges.push([at, end]);
    at = end;
  }
  return shared >= LEAST_SHARED * Math.min(text.trim().length, partner.trim().length) ? ranges : [];
}

export function withChangedWords(row: Row, line: Pick<DiffLine, "kind" | "text">, partner: string | undefined): Row {
  if (line.kind === "context" || partner === undefined) return row;
  return tinted(row, changedWords(line.kind, line.text, partner), line.kind === "added" ? "addedWord" : "removedWord");
}

/** Syntax colours for the file on the screen and its neighbours. A side whose text stays the same keeps its lexer. */
export class SyntaxCache {
  private readonly highlighters = new LruCache<Lexed>(LEXERS_KEPT, ({ highlighter }) => highlighter.release());

  /** Raw spans: pass them through `expandRow` to draw them. */
  line({ diff, texts }: FileContent, line: DiffLine): Row {
    const side = line.kind === "removed" ? "old" : "new";
    const index = (numberOn(side, line) ?? 0) - 1;
    const text = texts[side];
    if (text?.[index] !== line.text) return [{ text: line.text }];
    return this.highlighterOf(diff.path, side, text).line(index);
  }

  clear(): void {
    for (const { highlighter } of this.highlighters.values()) highlighter.release();
    this.highlighters.clear();
  }

  private highlighterOf(path: string, side: Side, text: string[]): Highlighter {
    const key = `${side} ${path}`;
    const kept = this.highlighters.get(key);
    if (kept?.text === text) return kept.highlighter;
    kept?.highlighter.release();
    return this.highlighters.set(key, { text, highlighter: new Highlighter(text, languageOf(path)) }).highlighter;
  }
}
