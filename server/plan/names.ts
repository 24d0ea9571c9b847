// The words of a plan that may name files. Pure; which of them do is settled against the repository's files.
import { type Passage, passagesOf, SPAN } from "./passages.ts";
import { type Intent, intentInCode, intentOf, NAME, type Section, sectionOf } from "./wording.ts";

export interface Name {
  text: string;
  /** Written as code or as a link, so meant as more than an ordinary word. */
  marked: boolean;
  intent: Intent;
  /** Put together from a drawn tree, whose top folder may be the repository itself. */
  drawn?: boolean;
}

const LONGEST_NAME = 300;
/** How much of a clause on each side of a name is read. */
const REACH = 200;
/** A comma ends a word, except between braces. A placeholder such as `<id>` stays in its word. */
const WORD =
  /\ue000|(?:\{[^\s{}]{1,200}\}|<[\w-]{1,40}>(?=[\w./-])|(?<=\/)[\p{L}]+|[^\s,;"'“”‘’<>|=`—–→、。，：；（）\ue000-\ue002\p{sc=Han}])+/gu;
const CLAUSE_END =
  /(?<=[.;!?])(?<!\b(?:e\.g|i\.e|\d[a-z]?)\.)\s+|(?<=[。；])|,? but | (?=without |\(no changes? (?:to|in) )/;
const LINE_SUFFIX = /:L?\d[\d,:L~+–-]*$|#[\w-]*$|::[\w:]+$|(?<=\.\w+):[a-z_]\w*(\(\))?$/i;
const PLACEHOLDER = /[<>$…]\w*[>}]|\.{3}(?!\w+\])|…|\{[^,}]*\}|YYYY|XXX|NNN|(^|\/)path\/to\//;
const PATH_LIKE = /\/|\.[a-z*{]|^[A-Z]\w*file$|^(LICENSE|README|CHANGELOG)$/i;
const TREE_ENTRY = /^([\s│├└─|`+-]*|(?:\/\/|#|--|<!--|\/\*) (?:file: )?)([\w.@[(][^\s:]*)(.*)$/i;
const CLOSERS = new Map([
  [")", "("],
  ["]", "["],
]);

const count = (text: string, character: string): number => text.split(character).length - 1;

/** One layer of a sentence's punctuation. Brackets that belong to a path stay. */
function peeled(word: string): string {
  const last = word.at(-1) ?? "";
  const opener = CLOSERS.get(last);
  if (/[.:!?]/.test(last)) return word.slice(0, -1);
  if (opener && word.startsWith(opener)) return word.slice(1, -1);
  if (opener && count(word, last) > count(word, opener)) return word.slice(0, -1);
  for (const [close, open] of CLOSERS) {
    if (word.startsWith(open) && count(word, open) > count(word, close)) return word.slice(1);
  }
  return word.replace(LINE_SUFFIX, "");
}

function cleaned(word: string, root: string): string | undefined {
  if (word.length > LONGEST_NAME || word.includes("://")) return undefined;
  let text = word;
  for (let next = peeled(text); next !== text; next = peeled(text)) text = next;
  // The root's own files keep a `./`, so that they are not taken for bare names.
  if (text.startsWith(`${root}/`)) text = `.${text.slice(root.length)}`;
  return /[\p{L}\p{N}]/u.test(text) && !PLACEHOLDER.test(text) ? text.normalize() : undefined;
}

/** The section that a passage opens for those under it. An inner one wins, except where the outer plans no change. */
function sectionFrom({ kind, text }: Passage, outer: Section | undefined): Section | undefined {
  if (kind === "title" || outer === "spared" || outer === "undecided") return outer;
  // A list item that begins with a file's name describes that file, whatever its words.
  const own = kind === "prose" && text.includes(SPAN) ? undefined : sectionOf(text.split("\n").at(-1) ?? "");
  if (outer === "background") return own === "files" && kind === "heading" ? own : outer;
  return (outer === "files" && own === "steps" ? outer : own) ?? outer;
}

/** A line such as "Problem: the cache is slow" is a small section of its own. */
function sectionOfLine(line: string, outer: Section | undefined): Section | undefined {
  const label = /^[^:：\ue000-\ue002]{1,40}(?=[:：])/.exec(line)?.[0];
  return label ? sectionFrom({ kind: "prose", text: label, spans: [] }, outer) : outer;
}

function* namesInProse(passage: Passage, section: Section | undefined, root: string): Generator<Name> {
  const spans = passage.spans.values();
  const paths: Omit<Name, "intent">[] = [];
  const others: string[] = [];
  const masked = passage.text.replaceAll(NAME, "").replace(WORD, (word) => {
    const marked = word === SPAN;
    const written = marked ? (spans.next().value ?? "") : word;
    const text = cleaned(written, root);
    // With a space it is one file's name, or a command that only uses the files it names.
    const isCommand = /\s/.test(text ?? " ") && !/^[^\s/]+\/[^/]*\.\w+$/.test(text ?? "");
    if (!text || isCommand || !PATH_LIKE.test(text) || /^(e\.g|i\.e|and\/or)$/i.test(text)) {
      if (marked) others.push(written, ...(written.match(WORD) ?? []));
      else if (/^\W*\p{L}\p{Ll}+(\p{Lu}|[-_]\p{L})/u.test(word)) others.push(word);
      return word;
    }
    paths.push({ text, marked });
    return marked ? NAME : `${/^[([]*/.exec(word)?.[0]}${NAME}${/[.:!?)\]]*$/.exec(word)?.[0]}`;
  });
  for (const word of others) {
    const text = cleaned(word, root);
    if (text) yield { text, marked: true, intent: "mention" };
  }
  const found = paths.values();
  const following = passage.next?.kind === "prose" ? passage.next.text.slice(0, REACH) : "";
  let announced = section;
  // A line break inside a sentence is only wrapping.
  for (const line of masked.split(/\n(?=[^\n:：]{1,40}[:：])|(?<=[:：])\n|\n(?=\d+\. )/)) {
    const ofLine = passage.kind === "prose" ? sectionOfLine(line, announced) : section;
    if (/[:：]$/.test(line)) announced = ofLine;
    for (const [index, clause] of line.replaceAll("\n", " ").split(CLAUSE_END).entries()) {
      const opens = index > 0 ? undefined : passage.kind === "heading" ? "heading" : "line";
      for (const { index: at } of clause.matchAll(/\ue002/g)) {
        const [before, after] = [clause.slice(Math.max(0, at - REACH), at), clause.slice(at + 1, at + REACH)];
        const path = found.next().value;
        if (path) yield { ...path, intent: intentOf({ before, after, opens, section: ofLine, following }) };
      }
    }
  }
}

/** Code only mentions files, except that an entry of a drawn tree is a path under the folders above it. */
function* namesInCode(code: string, section: Section | undefined, root: string): Generator<Name> {
  const folders: { indent: number; name: string }[] = [];
  for (const line of code.split("\n")) {
    const [, lead = "", entry = "", rest = ""] = TREE_ENTRY.exec(line.slice(0, LONGEST_NAME)) ?? [];
    const isEntry = /^[^"'=;]*[./][^"'=;)]*$|\/$/.test(entry) && /^($|\s+([#←(<[—*]|\/\/|-)|\s\s)/.test(rest);
    if (isEntry) {
      while ((folders.at(-1)?.indent ?? -1) >= lead.length) folders.pop();
      const text = cleaned([...folders.map(({ name }) => name), entry].join(""), root);
      if (entry.endsWith("/")) folders.push({ indent: lead.length, name: entry });
      else if (text) yield { text, marked: true, intent: intentInCode(rest, section), drawn: folders.length > 0 };
    }
    for (const word of (isEntry ? rest : line).match(WORD) ?? []) {
      const text = /[./]/.test(word) && cleaned(word, root);
      if (text) yield { text, marked: false, intent: "mention" };
    }
  }
}

export function namesIn(markdown: string, root: string): Name[] {
  const names = new Map<string, Name>();
  const sections = new Map<Passage | undefined, Section | undefined>();
  for (const passage of passagesOf(markdown)) {
    const outer = sections.get(passage.parent);
    const section = passage.kind === "code" ? outer : sectionFrom(passage, outer);
    sections.set(passage, section);
    const found =
      passage.kind === "code"
        ? namesInCode(passage.text, outer, root)
        : namesInProse(passage, passage.kind === "heading" ? section : outer, root);
    for (const name of found) names.set(`${name.marked} ${name.intent} ${name.text}`, name);
  }
  return [...names.values()];
}
