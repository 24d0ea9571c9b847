// Which of a diff's changes have been in an editor's viewport.
import type { TextEditor } from "vscode";
import type { DiffLine, FileDiff, Scope } from "../../shared/protocol/index.ts";
import type { Review } from "../review.ts";

/** Each line with its number on the new side. A removed one is drawn next to the line before it. */
function placesOf({ blocks }: FileDiff): Map<DiffLine, number> {
  const places = new Map<DiffLine, number>();
  for (const { lines, newStart } of blocks) {
    let place = Math.max(1, newStart);
    for (const line of lines) {
      place = line.newLine ?? place;
      places.set(line, place);
    }
  }
  return places;
}

/** `editor` has the diff's new side. Returns the line of the first change that arrived out of sight, if one is left. */
export function noteInSight(review: Review, scope: Scope, diff: FileDiff, editor: TextEditor): number | undefined {
  const { lateChanges } = review;
  const late = lateChanges.of(scope, diff);
  if (late.length === 0) return undefined;
  const places = placesOf(diff);
  const isInSight = (line: DiffLine): boolean => {
    // The editor reloads a saved file in its own time, and until then the line is not there to be seen.
    const row = Math.min(places.get(line) ?? 1, editor.document.lineCount) - 1;
    const isLoaded = line.kind === "removed" || editor.document.lineAt(row).text.trim() === line.text.trim();
    return isLoaded && editor.visibleRanges.some(({ start, end }) => start.line <= row && row <= end.line);
  };
  lateChanges.noteDrawn(scope, diff, late.filter(isInSight));
  const [first] = lateChanges.of(scope, diff);
  return first && places.get(first);
}
