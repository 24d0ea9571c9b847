// An edit that rewords lines and neither adds nor removes any, such as a renaming, leaves the others where they were.
import { PREAMBLE } from "./fingerprint.ts";
import type { Outline } from "./outline.ts";
import { type Match, pairLines, UNMATCHED } from "./pairing.ts";

/** The runs of unmatched lines that stand where as many unmatched lines stand now, indented alike. */
function* gapsInStep(from: Outline, to: Outline, { forward, backward }: Match): Generator<[number, number, number]> {
  for (let above = 0, below = 1; below <= from.end; below++) {
    if (forward[below] === UNMATCHED) continue;
    const shift = (forward[above] ?? 0) - above;
    let inStep = forward[below] === below + shift;
    for (let line = above + 1; inStep && line < below; line++) {
      const target = line + shift;
      inStep =
        backward[target] === UNMATCHED &&
        from.depth(line) === to.depth(target) &&
        from.isBlank(line) === to.isBlank(target);
    }
    if (inStep && below > above + 1) yield [above + 1, below, shift];
    above = below;
  }
}

/** Matches the equal lines of such runs, unless the block around them has become one of another name. */
export function matchInStep(from: Outline, to: Outline, match: Match): void {
  // What each line became, also if it was reworded. A block is known by the lines in it, or by its name.
  const became = match.forward.slice();
  for (let line = 1; line < from.end; line++) {
    const [target = UNMATCHED, parent] = [match.forward[line], from.parent(line)];
    if (target !== UNMATCHED && from.weight(line) > 0 && became[parent] === UNMATCHED)
      became[parent] = to.parent(target);
  }
  for (const [first, end, shift] of [...gapsInStep(from, to, match)]) {
    const isEqual = (line: number): boolean => match.from.hashes[line - 1] === match.to.hashes[line + shift - 1];
    const name = (line: number): number | undefined => match.from.names[line - 1];
    const keptName = (line: number): boolean => Boolean(name(line)) && name(line) === match.to.names[line + shift - 1];
    const corresponds = (line: number): boolean => became[line] === line + shift || isEqual(line) || keptName(line);
    for (let line = first, introduced = first; line < end; line++) {
      for (introduced = Math.max(introduced, line); from.role(introduced) === PREAMBLE; ) introduced++;
      const isOfOtherBlock =
        introduced > line && from.parent(introduced + 1) === introduced && !corresponds(introduced);
      if (isOfOtherBlock || became[from.parent(line)] !== to.parent(line + shift) || !corresponds(line)) continue;
      became[line] = line + shift;
      if (isEqual(line)) pairLines(match, line, line + shift);
    }
  }
}
