// An inline diff has no gutter beside its removed lines, so they are chosen from a list.
import { window } from "vscode";
import type { DiffLine, FileDiff, PlaceInput, Scope } from "../../shared/protocol/index.ts";
import { inert } from "../messages.ts";

/** Removed lines that follow each other. */
export interface Removal {
  /** Its first and last line, on the old side. */
  place: PlaceInput & { line: number; endLine: number };
  texts: string[];
  /** The new side's lines that are drawn just above it, and just below it and its replacement. */
  above: number;
  below: number;
}

export function removalsOf(scope: Scope, { path, blocks, oldVersion }: FileDiff): Removal[] {
  return blocks.flatMap(({ lines, newStart, newCount }) => {
    const removals: Removal[] = [];
    let above = newCount === 0 ? newStart : newStart - 1;
    let changed: DiffLine[] = [];
    for (const line of [...lines, undefined]) {
      if (line && line.kind !== "context") {
        changed.push(line);
        continue;
      }
      const removed = changed.filter(({ kind }) => kind === "removed");
      const first = removed[0]?.oldLine;
      if (first !== undefined) {
        removals.push({
          place: { scope, path, side: "old", version: oldVersion, line: first, endLine: first + removed.length - 1 },
          texts: removed.map(({ text }) => text),
          above,
          below: above + changed.length - removed.length + 1,
        });
      }
      changed = [];
      above = line?.newLine ?? above;
    }
    return removals;
  });
}

export const isBeside = ({ above, below }: Removal, line: number): boolean => above <= line && line <= below;

/** Nothing if the person declines. */
export async function pickRemovedLines(removals: Removal[]): Promise<PlaceInput | undefined> {
  const choices = removals.flatMap(({ place, texts }) => {
    const each = texts.map((text, index) => ({
      label: `- ${inert(text.trim())}`,
      description: `old line ${place.line + index}`,
      place: { ...place, line: place.line + index, endLine: undefined },
    }));
    const all = { label: `All ${texts.length} lines`, description: `old lines ${place.line}-${place.endLine}`, place };
    return texts.length > 1 ? [all, ...each] : each;
  });
  if (choices.length === 1) return choices[0]?.place;
  const options = { title: "Comment on removed lines", ignoreFocusOut: true, matchOnDescription: true };
  return (await window.showQuickPick(choices, options))?.place;
}
