/** An edit, in lines: `start` to `oldEnd` became `start` to `newEnd`. */
export interface LineEdit {
  start: number;
  oldEnd: number;
  newEnd: number;
}

interface Stretch {
  first: number;
  last: number;
}

/**
 * The lines on which a marker can have been before some edits, given where the editor has it now. There are several
 * where an edit replaced the marker's line along with others, since the editor then moves all their markers to its end.
 * The editor may have looked for the marker before any edit after the first `certain`, and then each answer counts.
 */
export function traceBack(line: number, edits: readonly LineEdit[], certain = edits.length): Stretch {
  const answers = Array.from({ length: edits.length - certain + 1 }, (_, more) =>
    undo(line, edits.slice(0, certain + more)),
  );
  return { first: Math.min(...answers.map(({ first }) => first)), last: Math.max(...answers.map(({ last }) => last)) };
}

function undo(line: number, edits: readonly LineEdit[]): Stretch {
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
