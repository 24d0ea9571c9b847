import type { Block, DiffLine, Side } from "../../../shared/protocol/index.ts";

/** Changed lines with no unchanged one among them. A diff block has one or more. */
export interface Change {
  old: DiffLine[];
  new: DiffLine[];
  /** The old line that it follows. 0 at the top of the file. */
  after: number;
}

export const SIDES = ["old", "new"] as const;

export const numberOn = (side: Side, line: DiffLine | undefined): number =>
  (side === "old" ? line?.oldLine : line?.newLine) ?? 0;

export function changesIn(blocks: readonly Block[]): Change[] {
  const changes: Change[] = [];
  for (const { lines, oldStart, oldCount } of blocks) {
    let after = oldCount > 0 ? oldStart - 1 : oldStart;
    let open: Change | undefined;
    for (const line of lines) {
      if (line.kind === "context") open = undefined;
      else {
        if (!open) {
          open = { old: [], new: [], after };
          changes.push(open);
        }
        open[line.kind === "added" ? "new" : "old"].push(line);
      }
      after = line.oldLine ?? after;
    }
  }
  return changes;
}
