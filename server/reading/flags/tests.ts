// Tests that a change took away.
import { type Candidate, candidate, kept } from "./candidate.ts";
import { type Excerpt, type Line, unformatted, unmatched } from "./excerpt.ts";
import type { Language } from "./languages.ts";

const MOST_MARK_LINES = 12;
const TITLE = /(["'`])((?:\\.|(?!\1).)+)\1/;

interface Test {
  name: string;
  declaration: Line;
  mark: Line;
  /** From its declaration to the last line that is indented under it. */
  lines: Line[];
}

const indentOf = ({ text }: Line): number => text.length - text.trimStart().length;

function markAbove(lines: Line[], at: number, mark: RegExp): Line | undefined {
  for (let above = at; above >= Math.max(0, at - MOST_MARK_LINES); above--) {
    const line = lines[above];
    if (!line || (above < at && /[{};]\s*$/.test(line.code))) return undefined;
    if (mark.test(line.code)) return line;
  }
  return undefined;
}

function extentOf(lines: Line[], at: number, indent: number): Line[] {
  const isInside = (line: Line): boolean => indentOf(line) > indent || !/^\s*[\w@#]/.test(line.code);
  let end = at + 1;
  for (let line = lines[end]; line && isInside(line); line = lines[end]) end++;
  return lines.slice(at, end);
}

function testsIn(lines: Line[], { test, testMark }: Language): Test[] {
  return lines.flatMap((declaration, at) => {
    const found = test.exec(declaration.code);
    const mark = found && (testMark ? markAbove(lines, at, testMark) : declaration);
    if (!found || !mark) return [];
    const heading = `${declaration.text} ${lines[at + 1]?.text ?? ""}`.slice(found[0].length - 1);
    const name = found[1] ?? TITLE.exec(heading)?.[2] ?? unformatted(declaration.text);
    return { name, declaration, mark, lines: extentOf(lines, at, indentOf(declaration)) };
  });
}

const bodyOf = ({ lines }: Test): Line[] => lines.slice(1).filter(({ code }) => /\w/.test(code));
const keyOf = ({ text }: Line): string => unformatted(text);

/** It has a new name in the same place, more than half of its body is left, and so is one of its assertions, if it had several. */
function isRenamedTo(gone: Test, added: Test, { assertion }: Language): boolean {
  if (gone.declaration.group !== added.declaration.group) return false;
  const body = bodyOf(gone);
  const lost = unmatched(body, bodyOf(added), keyOf);
  const assertions = body.filter(({ code }) => assertion.test(code));
  return (
    2 * lost.length < Math.max(body.length, 1) &&
    !(assertions.length > 1 && assertions.every((line) => lost.includes(line)))
  );
}

export interface TestChanges {
  /** Each with the old lines that it had. */
  removed: Map<Candidate, Line[]>;
  addedNames: string[];
}

export function testChanges(excerpt: Excerpt, language: Language): TestChanges {
  const touched = (side: Line[]): Test[] =>
    testsIn(side, language).sort((a, b) => Number(a.declaration.changed) - Number(b.declaration.changed));
  const [before, after] = [touched(excerpt.old), touched(excerpt.new)];
  const nameOf = ({ name }: Test): string => name;
  const added = new Set(unmatched(after, before, nameOf));
  const removed: TestChanges["removed"] = new Map();
  for (const test of unmatched(before, after, nameOf)) {
    const successor = [...added].find((other) => isRenamedTo(test, other, language));
    if (successor && added.delete(successor)) continue;
    const at = [test.declaration, test.mark, ...test.lines].find((line) => line.changed);
    // With none of its lines changed, a comment was opened above it.
    const evidence = at ? bodyOf(test).filter((line) => line.changed) : [];
    const flag = candidate("test-removed", "Test removed", at ?? test.declaration, evidence);
    removed.set({ ...flag, test: kept(test.name) }, test.lines);
  }
  return { removed, addedNames: [...added].map(({ name }) => kept(name)) };
}
