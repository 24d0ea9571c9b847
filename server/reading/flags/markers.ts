// Words that switch a check off, where a change added them.
import type { FlagKind } from "../../../shared/protocol/index.ts";
import { type Candidate, candidate } from "./candidate.ts";
import { type Excerpt, type Line, unformatted, unmatched } from "./excerpt.ts";
import { type Language, SUPPRESSING_COMMENT } from "./languages.ts";

type Finder = (line: Line) => string[];

/** A marker that an edited line had before is not new. */
function added(excerpt: Excerpt, kind: FlagKind, label: string, find: Finder): Candidate[] {
  const markers = (lines: Line[]): { line: Line; key: string }[] =>
    lines
      .filter((line) => line.changed)
      .flatMap((line) => find(line).map((marker) => ({ line, key: `${line.group} ${unformatted(marker)}` })));
  const fresh = unmatched(markers(excerpt.new), markers(excerpt.old), ({ key }) => key);
  return [...new Set(fresh.map(({ line }) => line))].map((line) => candidate(kind, label, line));
}

function inCode(pattern: RegExp | undefined): Finder {
  return ({ code, text }) => {
    const found = pattern?.exec(code);
    return found ? [text.slice(found.index, found.index + found[0].length)] : [];
  };
}

const inComments: Finder = ({ text, uncommented }) =>
  uncommented === text || uncommented === ""
    ? []
    : [...text.matchAll(SUPPRESSING_COMMENT)].filter(({ index }) => uncommented[index] === " ").map(([found]) => found);

export function skips(excerpt: Excerpt, { skip, only }: Language): Candidate[] {
  return [
    ...added(excerpt, "test-skipped", "Test skipped", inCode(skip)),
    ...added(excerpt, "test-skipped", "Only this test runs", inCode(only)),
  ];
}

export function suppressions(excerpt: Excerpt, { suppression }: Language): Candidate[] {
  const find: Finder = (line) => [...inComments(line), ...inCode(suppression)(line)];
  return added(excerpt, "check-suppressed", "Check suppressed", find);
}
