import { diffLines } from "@pierre/patches";
import type { DiffLine, PlanRevision } from "../protocol/index.ts";
import { type Lines, splitLines } from "../text/lines.ts";

const withFinalNewline = (text: string): string => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

/** Every line of two texts of a plan, each marked as kept, removed or added. Line endings make no difference. */
export function diffRevisions(before: string, after: string): DiffLine[] {
  const changes = diffLines(withFinalNewline(before), withFinalNewline(after), { stripTrailingCr: true });
  let oldLine = 0;
  let newLine = 0;
  return changes.flatMap(({ value, added, removed }) =>
    splitLines(value).map((text): DiffLine => {
      if (added) return { kind: "added", newLine: ++newLine, text };
      if (removed) return { kind: "removed", oldLine: ++oldLine, text };
      return { kind: "context", oldLine: ++oldLine, newLine: ++newLine, text };
    }),
  );
}

/** What some lines became: themselves, or the lines that replaced them. Nothing if they were only removed. */
export function linesAfter(diff: DiffLine[], { line, endLine }: Lines): Lines | undefined {
  const isChanged = (index: number): boolean => (diff[index]?.kind ?? "context") !== "context";
  const after = diff.flatMap(({ kind, oldLine = 0, newLine }, index) => {
    if (oldLine < line || oldLine > endLine) return [];
    if (kind === "context") return newLine ?? [];
    let [start, end] = [index, index];
    while (isChanged(start - 1)) start--;
    while (isChanged(end)) end++;
    const added = diff.slice(start, end).flatMap((each) => each.newLine ?? []);
    const isLineForLine = added.length * 2 === end - start;
    return isLineForLine ? (added[index - start] ?? []) : [added[0] ?? [], added.at(-1) ?? []].flat();
  });
  const [first, last] = [after[0], after.at(-1)];
  return first && last ? { line: first, endLine: last } : undefined;
}

/** The text that the server says a revision is compared with, and how to name it. */
export function baselineOf(revisions: PlanRevision[], revision: number): { text: string; label: string } | undefined {
  const [before, which] = [revisions[revision - 2], revisions[revision - 1]?.comparedWith];
  const text = which && before?.[which];
  const label = `${which === "editedMarkdown" ? "your edit of " : ""}revision ${revision - 1}`;
  return text === undefined ? undefined : { text, label };
}
