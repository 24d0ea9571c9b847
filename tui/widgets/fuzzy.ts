import { type Row, span } from "../draw/text.ts";

export interface Match {
  score: number;
  /** Indexes of the characters that matched. */
  hits: number[];
}

const isWordStart = (text: string, at: number): boolean =>
  at === 0 || /[^\p{L}\p{N}].|\p{Ll}\p{Lu}/u.test(text.slice(at - 1, at + 1));

/** Keeps every index in its place, which `toLowerCase` alone does not for "İ". */
const folded = (text: string): string => text.replaceAll("İ", "i").toLowerCase();

function scatteredFrom(term: string, lower: string, from: number): number[] | undefined {
  const hits: number[] = [];
  for (let index = 0, at = from - 1; index < term.length; index++) {
    at = lower.indexOf(term.charAt(index), at + 1);
    if (at < 0) return undefined;
    hits.push(at);
  }
  return hits;
}

function matchTerm(term: string, text: string, lower: string, scattered: boolean): Match | undefined {
  const nameAt = text.lastIndexOf("/") + 1;
  let best: Match | undefined;
  for (const from of [lower.indexOf(term, nameAt), lower.indexOf(term), ...(scattered ? [nameAt, 0] : [])]) {
    const hits = from < 0 ? undefined : scatteredFrom(term, lower, from);
    if (!hits) continue;
    let score = (hits[0] ?? 0) >= nameAt ? 4 : 0;
    for (const [index, at] of hits.entries()) score += hits[index - 1] === at - 1 ? 3 : isWordStart(text, at) ? 2 : -1;
    if (!best || score > best.score) best = { score, hits };
  }
  return best;
}

/**
 * Every word of the query must be in the text: whole or, if `scattered`, letter by letter in order. Letters that are
 * together, start a word or lie in a path's last part score more.
 */
export function fuzzyMatch(query: string, text: string, scattered = true): Match | undefined {
  const lower = folded(text);
  const all: Match = { score: 0, hits: [] };
  for (const term of folded(query).split(" ").filter(Boolean)) {
    const match = matchTerm(term, text, lower, scattered);
    if (!match) return undefined;
    all.score += match.score;
    all.hits.push(...match.hits);
  }
  return all;
}

/** A text with the letters that matched picked out. Those before `dimUntil` are otherwise dimmed. */
export function marked(text: string, hits: readonly number[], dimUntil = 0): Row {
  const runs: { text: string; kind: "hit" | "muted" | "text" }[] = [];
  for (const { segment, index } of new Intl.Segmenter().segment(text)) {
    const kind = hits.includes(index) ? "hit" : index < dimUntil ? "muted" : "text";
    const last = runs.at(-1);
    if (last?.kind === kind) last.text += segment;
    else runs.push({ text: segment, kind });
  }
  return runs.map(({ text, kind }) => span(text, kind === "hit" ? { fg: "accent", bold: true } : kind));
}
