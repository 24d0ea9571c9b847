// Moved code as surfaces get it: ranges of lines, and whether each may be folded away. Pure.
import type { FileDiff, Move, Side } from "../../../shared/protocol/index.ts";
import { numberOn } from "../lines/changes.ts";
import type { FileDigest } from "../lines/digest.ts";
import { Lineup, type Match, matchesBetween } from "./matching.ts";

/** Where indentation is known to mean nothing. In any other file it may. */
const FREE_FORM =
  /\.([cm]?[jt]sx?|jsonc?|go|rs|java|kts?|cs|[ch]|[ch]pp|cc|hh|mm?|swift|dart|php|css|scss|less|zig|proto|lua|sql)$/i;
/** A shorter move that touches another could be an edited line of that one, which happens to have a twin. */
const SURE_LINES = 6;

function movesOf(digests: readonly FileDigest[], removed: Lineup, added: Lineup, match: Match): Move[] {
  const { from, to, length } = match;
  const [source, target] = [digests[removed.files[from] ?? 0], digests[added.files[to] ?? 0]];
  if (!source || !target) return [];
  const moves: Move[] = [];
  let [reindented, mayBeInString] = [false, false];
  for (let at = 0; at < length; at++) {
    const [left, arrived] = [removed.indexes[from + at] ?? 0, added.indexes[to + at] ?? 0];
    const [oldLine, newLine] = [source.old.numbers[left] ?? 0, target.new.numbers[arrived] ?? 0];
    reindented ||= source.old.indents[left] !== target.new.indents[arrived];
    mayBeInString ||= target.new.quotes[arrived] === 1;
    const last = moves.at(-1);
    // Blank lines go with the move where both ends have as many.
    if (last && oldLine - last.from.line === newLine - last.to.line) last.lines = newLine - last.to.line + 1;
    else {
      const end = ({ path, stamp }: FileDigest, line: number): Move["to"] => ({ path, line, stamp });
      moves.push({ from: end(source, oldLine), to: end(target, newLine), lines: 1, foldable: true });
    }
  }
  const indentCounts = mayBeInString || !FREE_FORM.test(source.path) || !FREE_FORM.test(target.path);
  const touchesAnother =
    (added.continues(to) && added.taken[to - 1] === 1) ||
    (added.continues(to + length) && added.taken[to + length] === 1);
  const foldable = !(reindented && indentCounts) && !(touchesAnother && length < SURE_LINES);
  return moves.map((move) => ({ ...move, foldable }));
}

/** In the order of their arrivals. */
export function findMoves(digests: readonly FileDigest[]): Move[] {
  const [removed, added] = [new Lineup(digests, "old"), new Lineup(digests, "new")];
  return matchesBetween(removed, added).flatMap((match) => movesOf(digests, removed, added, match));
}

/** Tells where the code of a changed line went, or came from. */
export function otherEnds(
  moves: readonly Move[],
): (path: string, side: Side, line: number) => { path: string; line: number } | undefined {
  const byPath = { old: Map.groupBy(moves, ({ from }) => from.path), new: Map.groupBy(moves, ({ to }) => to.path) };
  return (path, side, line) => {
    const [here, there] = side === "old" ? (["from", "to"] as const) : (["to", "from"] as const);
    const move = byPath[side].get(path)?.find((each) => line >= each[here].line && line < each[here].line + each.lines);
    return move && { path: move[there].path, line: move[there].line + line - move[here].line };
  };
}

export function withMovesMarked(diff: FileDiff, moves: readonly Move[]): FileDiff {
  const otherEnd = otherEnds(moves.filter(({ from, to }) => from.stamp === diff.stamp || to.stamp === diff.stamp));
  const blocks = diff.blocks.map((block) => ({
    ...block,
    lines: block.lines.map((line) => {
      const side = line.kind === "added" ? "new" : "old";
      return line.kind === "context" ? line : { ...line, moved: otherEnd(diff.path, side, numberOn(side, line)) };
    }),
  }));
  return { ...diff, blocks };
}
