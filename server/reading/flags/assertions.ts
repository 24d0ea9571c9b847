// Assertions that a change took away or rewrote. One that is only added or reformatted raises nothing.
import { type Candidate, candidate, kept } from "./candidate.ts";
import { type Excerpt, type Line, unformatted, unmatched } from "./excerpt.ts";
import type { Language } from "./languages.ts";

const MOST_STATEMENT_LINES = 200;
const EXPECTED_VALUE = /^\s*(?:(?:const|let|var|val|final|String)\s+)*(?:expected|want)\w*\s*(?::=|=(?!=)|:)/;

interface Assertion {
  lines: Line[];
  /** Its first changed line, or else the one that the other side's changed lines stand before. */
  at: Line;
  key: string;
}

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** It ends where its brackets close, unless a string or a chain of calls goes on. */
function statementAt(lines: Line[], start: number): Line[] {
  let [end, depth, quotes] = [start, 0, 0];
  do {
    const code = lines[end++]?.code ?? "";
    depth += count(code, /[([{]/g) - count(code, /[)\]}]/g);
    quotes += count(code, /"/g);
    const goesOn = quotes % 2 === 1 || /[\\=+]\s*$/.test(code) || /^\s*[.+]/.test(lines[end]?.code ?? "");
    if (depth <= 0 && !goesOn) break;
  } while (end < Math.min(lines.length, start + MOST_STATEMENT_LINES));
  return lines.slice(start, end);
}

function assertionsIn(lines: Line[], { assertion, failure }: Language): Assertion[] {
  const found: Assertion[] = [];
  for (let start = 0; start < lines.length; start++) {
    const code = lines[start]?.code ?? "";
    const guardsFailure = /\bif\b.*\{\s*$/.test(code) && failure?.test(lines[start + 1]?.code ?? "");
    // A test of one line is compared by its assertion, not by its title.
    const from = guardsFailure || EXPECTED_VALUE.test(code) ? 0 : assertion.exec(code)?.index;
    if (from === undefined) continue;
    const statement = guardsFailure ? lines.slice(start, start + 1) : statementAt(lines, start);
    const text = statement.map((line) => line.uncommented).join("");
    // The wording of a failure is no part of the check, but its loss is.
    const watched = guardsFailure ? lines.slice(start, start + 2) : statement;
    const at = watched.find((line, index) => line.changed || (index > 0 && line.afterOthers));
    if (at) found.push({ lines: statement, at, key: unformatted(text.slice(from)) });
    start += statement.length - 1;
  }
  return found;
}

function likeness(one: Assertion, other: Assertion): number {
  const [words, others] = [one, other].map(({ key }) => new Set(key.match(/\w+/g)));
  return words && others ? words.intersection(others).size / words.union(others).size : 0;
}

/** Each comes with an old line of it, by which the test that it was in is known. */
export function assertionChanges(excerpt: Excerpt, language: Language): Map<Candidate, Line> {
  const [before, after] = [assertionsIn(excerpt.old, language), assertionsIn(excerpt.new, language)];
  const keyOf = ({ at, key }: Assertion): string => `${at.group} ${key}`;
  const successors = Map.groupBy(unmatched(after, before, keyOf), ({ at }) => at.change);
  const found = new Map<Candidate, Line>();
  for (const gone of unmatched(before, after, keyOf)) {
    const near = successors.get(gone.at.change) ?? [];
    const scores = near.slice(0, 50).map((other) => likeness(gone, other));
    const best = Math.max(0, ...scores);
    const [successor] = best >= 0.25 || near.length === 1 ? near.splice(Math.max(0, scores.indexOf(best)), 1) : [];
    const evidence = gone.lines.filter((line) => line.changed && /\w/.test(line.text));
    const at = successor?.at.changed ? successor.at : gone.at;
    const isChanged = successor !== undefined || gone.lines.some((line) => !line.changed && /\w/.test(line.code));
    const noun = EXPECTED_VALUE.test(gone.lines[0]?.code ?? "") ? "Expected value" : "Assertion";
    const flag = candidate("assertion-changed", `${noun} ${isChanged ? "changed" : "removed"}`, at, evidence);
    if (at !== gone.at && gone.at.changed) flag.flag.was = kept(gone.at.text);
    found.set(flag, gone.at);
  }
  return found;
}
