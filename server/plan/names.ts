// The words of a plan that may name files. Pure; which of them do is settled against the repository's files.
import { splitLines } from "../../shared/text/lines.ts";

/** What the plan says of a name: that it is to change, only that it exists, or that it is to be left alone. */
export type Intent = "change" | "aside" | "spare";

export interface Name {
  text: string;
  /** Written as code or as a link, so meant as more than an ordinary word. */
  marked: boolean;
  intent: Intent;
}

const LONGEST_NAME = 300;
const ASIDE_SECTION =
  /^(context|background|current (state|behaviou?r)|verification|verify|validation|references?|risks?|how to test)\W*$/i;
const SPARED_SECTION = /^(out of scope|non-?goals?|not (in scope|chang\w+|doing)|unchanged)\b/i;
const SPARING =
  /\b((not|never|without|don['’]t|won['’]t|no need to) (be )?(touch|chang|edit|modif)|no (changes?|edits?)\b|(stays?|remains?|is|are|left) (unchanged|untouched|as is)|out of scope)|\b(leave|keep)\b.{0,300}\b(alone|unchanged|untouched|as (it )?is)\b/i;
const CLAUSE_END = /(?<=[.;!?])\s+|,? but | (?=without |\(no changes? (?:to|in) )/;
const MARKED = /`([^`]{1,300})`|\]\(<?([^()<>]{1,300})>?\)/g;
/** A comma ends a word, except between braces. */
const WORD = /(?:\{[^\s{}]{1,200}\}|[^\s,;"'“”‘’<>|=`—–→、。，：（）])+/g;
const LINE_SUFFIX = /(?::\d+){1,2}(?:-\d+)?$|#[\w-]*$|::[\w:]+$/;
const CLOSERS = new Map([
  [")", "("],
  ["]", "["],
]);

const count = (text: string, character: string): number => text.split(character).length - 1;

/** One layer of a sentence's punctuation or of emphasis. Brackets and stars that belong to a path stay. */
function peeled(word: string, marked: boolean): string {
  const last = word.at(-1) ?? "";
  const opener = CLOSERS.get(last);
  if (/[.:!?]/.test(last)) return word.slice(0, -1);
  if (opener && word.startsWith(opener)) return word.slice(1, -1);
  if (opener && count(word, last) > count(word, opener)) return word.slice(0, -1);
  for (const [close, open] of CLOSERS) {
    if (word.startsWith(open) && count(word, open) > count(word, close)) return word.slice(1);
  }
  const bare = word.replace(LINE_SUFFIX, "");
  if (marked) return bare;
  const emphasis = /^(\*{1,3}|_{1,3})([^*].*)\1$/.exec(bare);
  return emphasis?.[2] ?? bare.replace(/^\*+(?![*./])|(?<![*/])\*+$/g, "").replaceAll("\\_", "_");
}

function cleaned(word: string, marked: boolean, root: string): string | undefined {
  if (word.length > LONGEST_NAME || word.includes("://")) return undefined;
  let text = word;
  for (let next = peeled(text, marked); next !== text; next = peeled(text, marked)) text = next;
  // The root's own files keep a `./`, so that they are not taken for bare names.
  if (text.startsWith(`${root}/`)) text = `.${text.slice(root.length)}`;
  return /[\p{L}\p{N}]/u.test(text) ? text.normalize() : undefined;
}

function sectionIntent(heading: string): Intent | undefined {
  const title = heading.slice(0, 200).replace(/^[\s\d.*_)]+/, "");
  if (SPARED_SECTION.test(title)) return "spare";
  return ASIDE_SECTION.test(title) ? "aside" : undefined;
}

/** Each line, with the intent of the section or the code block that it stands in. */
function* linesOf(markdown: string): Generator<[string, Intent]> {
  let fence: string | undefined;
  let section: { depth: number; intent: Intent } | undefined;
  for (const line of splitLines(markdown)) {
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line.slice(0, LONGEST_NAME))?.[1];
    if (fence !== undefined || marks) {
      yield [line, section?.intent ?? "aside"];
      if (fence === undefined) fence = marks;
      else if (marks?.startsWith(fence)) fence = undefined;
      continue;
    }
    const depth = /^#{1,6}(?= )/.exec(line)?.[0].length;
    if (depth && depth <= (section?.depth ?? depth)) {
      const intent = depth > 1 ? sectionIntent(line.slice(depth)) : undefined;
      section = intent && { depth, intent };
    }
    yield [line, section?.intent ?? "change"];
  }
}

export function namesIn(markdown: string, root: string): Name[] {
  const names = new Map<string, Name>();
  const seen = new Set<string>();
  const add = (word: string, marked: boolean, intent: Intent): void => {
    const key = `${marked} ${intent} `;
    if (seen.has(key + word)) return;
    seen.add(key + word);
    const text = cleaned(word, marked, root);
    if (text && (marked || /[./*\p{Lu}]/u.test(text))) names.set(key + text, { text, marked, intent });
  };
  for (const [line, ofSection] of linesOf(markdown)) {
    for (const clause of line.split(CLAUSE_END)) {
      const intent = SPARING.test(clause) ? "spare" : ofSection;
      const prose = clause.replace(MARKED, (_, code?: string, link?: string) => {
        const span = (code ?? link?.replaceAll("%20", " ") ?? "").trim();
        // With a space it is one file's name, or a command that only uses the files it names.
        const spaced = /\s/.test(span);
        const used = spaced && intent === "change" ? "aside" : intent;
        add(span, true, used);
        if (spaced) for (const word of span.match(WORD) ?? []) add(word, false, used);
        return link === undefined ? " " : "] ";
      });
      for (const word of prose.match(WORD) ?? []) add(word, false, intent);
    }
  }
  return [...names.values()];
}
