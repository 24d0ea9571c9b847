/** An edit, in lines: `start` to `oldEnd` became `start` to `newEnd`. */
export interface LineEdit {
  start: number;
  oldEnd: number;
  newEnd: number;
}

/**
 * The lines on which a marker can have been before some edits, given where the editor has it now. There are several
 * where an edit replaced the marker's line along with others, since the editor then moves all their markers to its end.
 */
export function traceBack(line: number, edits: readonly LineEdit[]): { first: number; last: number } {
  let [first, last] = [line, line];
  for (const { start, oldEnd, newEnd } of [...edits].reverse()) {
    const before = (now: number, ifInside: number): number => {
      if (now < start) return now;
      return now > newEnd ? now - newEnd + oldEnd : ifInside;
    };
    [first, last] = [before(first, start), before(last, oldEnd)];
  }
  return { first, last };
}
