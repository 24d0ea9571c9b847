// Asking the agent to undo a change is an ordinary comment, which quotes the change.
import { Failure } from "../../../shared/errors.ts";
import { LINE_SIGNS } from "../../../shared/labels.ts";
import type { DiffLine, FileDiff, ValidParams } from "../../../shared/protocol/index.ts";
import { versionOf } from "../../../shared/sides.ts";
import { plural } from "../../../shared/text/lines.ts";
import { changesIn, numberOn } from "../lines/changes.ts";

const MOST_QUOTED_LINES = 40;
const LONGEST_QUOTED_LINE = 200;

function quote(lines: DiffLine[]): string {
  const cut = (text: string): string =>
    text.length > LONGEST_QUOTED_LINE ? `${text.slice(0, LONGEST_QUOTED_LINE).toWellFormed()}…` : text;
  const text = lines
    .slice(0, MOST_QUOTED_LINES)
    .map((line) => LINE_SIGNS[line.kind] + cut(line.text))
    .join("\n");
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const rest = lines.length - MOST_QUOTED_LINES;
  return `${fence}diff\n${text}\n${fence}${rest > 0 ? `\n\nIt goes on for ${plural(rest, "more line")}.` : ""}`;
}

export function undoComment(request: ValidParams<"round/askUndo">, diff: FileDiff): ValidParams<"thread/add"> {
  const { scope, path, stamp, only, when } = request;
  if (stamp !== undefined && stamp !== diff.stamp)
    throw new Failure("conflict", `${path} has changed since that diff block was shown; choose the block again`);
  const block = diff.blocks[request.block - 1];
  if (!block) throw new Failure("invalid", `${path} has no diff block ${request.block}`);
  const changes = changesIn([block]).filter(
    (change) => !only || change[only.side].some((line) => numberOn(only.side, line) === only.line),
  );
  if (changes.length === 0) throw new Failure("invalid", "that line is not changed; choose an added or removed one");
  const chosen = new Set(changes.flatMap((change) => [...change.old, ...change.new]));
  const isChosen = (line: DiffLine): boolean => chosen.has(line);
  const lines = block.lines.slice(block.lines.findIndex(isChosen), block.lines.findLastIndex(isChosen) + 1);
  const side = changes.some((change) => change.new.length > 0) ? "new" : "old";
  const numbers = changes.flatMap((change) => change[side].map((line) => numberOn(side, line)));
  return {
    place: { scope, path, side, line: numbers[0], endLine: numbers.at(-1), version: versionOf(diff, side) },
    body: `Please undo this change.\n\n${quote(lines)}`,
    when,
  };
}
