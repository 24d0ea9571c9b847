import { diffLines } from "@pierre/patches";
import type { DiffLine } from "../protocol/index.ts";
import { splitLines } from "../text/lines.ts";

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
