import { Failure } from "../../shared/errors.ts";
import type { Block, FileDiff, Scope, Selection, Side, ValidParams } from "../../shared/protocol/index.ts";
import { versionOf } from "../../shared/sides.ts";
import { plural, splitLines } from "../../shared/text/lines.ts";
import type { Diffs } from "../review/diff/diffs.ts";

type Target = ValidParams<"view/navigate">;
type Step = 1 | -1;

function spanOf(block: Block, side: Side | undefined): { first: number; last: number } {
  const [first, count] = side === "old" ? [block.oldStart, block.oldCount] : [block.newStart, block.newCount];
  return { first, last: first + count - 1 };
}

export function blockAround(diff: FileDiff, line: number, side: Side | undefined): Block | undefined {
  return diff.blocks.find((block) => line >= spanOf(block, side).first && line <= spanOf(block, side).last);
}

/** A block's first changed line, or the file itself if it has no blocks. */
function startOf(scope: Scope, path: string, block: Block | undefined): Selection {
  const changed = block?.lines.find((line) => line.kind !== "context");
  if (!changed) return { scope, path };
  const side = changed.kind === "removed" ? "old" : "new";
  return { scope, path, block: block?.index, side, line: changed.newLine ?? changed.oldLine };
}

function neighbouringBlock(diff: FileDiff, from: Selection, step: Step): Block | undefined {
  if (from.block !== undefined) return diff.blocks[from.block - 1 + step];
  const isAhead = (block: Block): boolean => spanOf(block, from.side).first > (from.line ?? -1);
  return step === 1 ? diff.blocks.find(isAhead) : diff.blocks.findLast((block) => !isAhead(block));
}

function atLine(diffs: Diffs, scope: Scope, diff: FileDiff, line: number, side: Side): Selection {
  const version = versionOf(diff, side);
  const lines = version === undefined ? 0 : splitLines(diffs.texts.get(version).text).length;
  if (line > lines) {
    throw new Failure(
      "invalid",
      `line ${line} is past the end of ${diff.path}, whose ${side} side has ${plural(lines, "line")}`,
    );
  }
  return { scope, path: diff.path, line, side, block: blockAround(diff, line, side)?.index };
}

async function atPlace(diffs: Diffs, scope: Scope, path: string, { line, side, block }: Target): Promise<Selection> {
  const diff = await diffs.file({ scope, path, live: true });
  if (line !== undefined) return atLine(diffs, scope, diff, line, side ?? "new");
  if (block !== undefined && block > diff.blocks.length) {
    throw new Failure("invalid", `there is no diff block ${block} in ${path}, which has ${diff.blocks.length}`);
  }
  return startOf(scope, diff.path, diff.blocks[(block ?? 1) - 1]);
}

/** Steps by file or by block. Past the last block comes the next file; past the last file, nothing moves. */
async function stepped(diffs: Diffs, from: Selection, direction: NonNullable<Target["direction"]>): Promise<Selection> {
  const { scope } = from;
  const step: Step = direction.startsWith("next") ? 1 : -1;
  const byBlock = direction.endsWith("block");
  const block = byBlock && neighbouringBlock(await diffs.file({ scope, path: from.path, live: true }), from, step);
  if (block) return startOf(scope, from.path, block);
  const paths = [...(await diffs.files(scope)).keys()];
  const path = paths.includes(from.path) ? paths[paths.indexOf(from.path) + step] : paths[0];
  if (path === undefined) return from;
  const { blocks } = await diffs.file({ scope, path, live: true });
  return startOf(scope, path, byBlock && step === -1 ? blocks.at(-1) : blocks[0]);
}

/** Where a request to navigate leads, from the current selection or else from the top of the review. */
export async function destination(diffs: Diffs, current: Selection | undefined, target: Target): Promise<Selection> {
  const scope = target.scope ?? current?.scope ?? { kind: "worktree" };
  const namesPlace = (target.path ?? target.line ?? target.block) !== undefined;
  if (!namesPlace && !target.direction)
    throw new Failure("invalid", "say where to go: a path, a line, a block or a direction");
  const [firstPath] = (await diffs.files(scope)).keys();
  const path = target.path ?? current?.path ?? firstPath;
  if (path === undefined) throw new Failure("not-found", "the review has no changed files to move through");
  const start = current && !namesPlace ? { ...current, scope } : await atPlace(diffs, scope, path, target);
  return target.direction ? stepped(diffs, start, target.direction) : start;
}
