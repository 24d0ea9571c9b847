// Which turn wrote a diff block. A turn wrote a line if it added that line, and the line is still there.
import { nothingIfGone } from "../../../shared/errors.ts";
import type { Block, BlockOrigin, Result, Side, ValidParams } from "../../../shared/protocol/index.ts";
import { type Content, stampOf } from "../../files/content.ts";
import type { Diffs } from "../../review/diff/diffs.ts";
import { type Row, rowOf } from "../../sources/common/rows.ts";
import type { WorktreeSource } from "../../sources/common/source.ts";
import { type Change, changesIn, numberOn } from "../lines/changes.ts";
import type { TurnRow } from "./rows.ts";
import type { Turns } from "./turns.ts";
import { titleOf } from "./words.ts";

const MOST_TURNS_READ = 40;

/** A turn, with the lines of the shown diff that it removed and added. */
type Claim = { turn: TurnRow } & Record<Side, Set<number>>;

/** Follows old lines, given in order, through some changes. Those that were removed drop out. */
function survivors(lines: number[], changes: Change[]): number[] {
  let [next, shift] = [0, 0];
  return lines.flatMap((line) => {
    for (let change = changes[next]; change && change.after + change.old.length < line; change = changes[++next])
      shift += change.new.length - change.old.length;
    return (changes[next]?.after ?? line) < line ? [] : line + shift;
  });
}

async function claimOf(source: WorktreeSource, shown: Row, turn: TurnRow, did: Omit<Row, "stamp">): Promise<Claim> {
  const between = async (old: Content | undefined, now: Content | undefined): Promise<Change[]> => {
    if (stampOf(old) === stampOf(now)) return [];
    const stored = old && "oid" in old ? old : undefined;
    return changesIn((await source.diff(rowOf({ path: shown.path, old: stored, new: now }))).blocks);
  };
  const own = await between(did.old, did.new);
  const lines = (side: Side): number[] => own.flatMap((change) => change[side].map((line) => numberOn(side, line)));
  // A running turn's new side is the working file, which is later than any stored side.
  const isLater = did.new !== undefined && !("oid" in did.new) && stampOf(did.new) !== stampOf(shown.new);
  return {
    turn,
    old: new Set(survivors(lines("old"), await between(did.old, shown.old))),
    new: new Set(isLater ? [] : survivors(lines("new"), await between(did.new, shown.new))),
  };
}

const overlap = (one: TurnRow, other: TurnRow): boolean =>
  one.session !== other.session &&
  one.startedAt < (other.endedAt ?? Infinity) &&
  other.startedAt < (one.endedAt ?? Infinity);

/** `claims` are the latest first. */
function originOf({ index, lines }: Block, claims: Claim[], nobody: string): BlockOrigin {
  const [sure, unsure] = [new Set<TurnRow>(), new Set<TurnRow>()];
  let unclaimed = false;
  for (const line of lines.filter(({ kind }) => kind !== "context")) {
    const side = line.kind === "added" ? "new" : "old";
    const [latest, ...earlier] = claims
      .filter((claim) => claim[side].has(numberOn(side, line)))
      .map(({ turn }) => turn);
    const rivals = earlier.filter((turn) => latest && overlap(latest, turn));
    if (!latest) unclaimed = true;
    else if (rivals.length === 0) sure.add(latest);
    else for (const turn of [latest, ...rivals]) unsure.add(turn);
  }
  const turns = [...sure].sort((a, b) => b.number - a.number);
  const numbers = [...unsure].map(({ number }) => number).sort((a, b) => a - b);
  const parts = [
    ...(numbers.length > 0 ? [`Cannot tell: two sessions worked at once, in turns ${numbers.join(" and ")}`] : []),
    ...turns.map(
      (turn) => `Turn ${turn.number}${turn.doubt === "unseen-stop" ? " or just after" : ""}: ${titleOf(turn)}`,
    ),
  ];
  if (unclaimed) parts.push(parts.length > 0 ? "some of it in no recorded turn" : nobody);
  return { block: index, turns: turns.map(({ number }) => number), text: parts.join(" · ") };
}

export async function blockOrigins(
  turns: Turns,
  diffs: Diffs,
  source: WorktreeSource,
  request: ValidParams<"turn/origins">,
): Promise<Result<"turn/origins">> {
  const { rows } = turns.recorder;
  await turns.settle();
  const { stamp, blocks, path, oldPath = path } = await diffs.file(request);
  const opened = await diffs.scopes.open(request.scope);
  const shown = opened.source === source ? opened.listing.rows.get(path) : undefined;
  if (shown && shown.stamp !== stamp) return blockOrigins(turns, diffs, source, request);
  const touches: { turn?: TurnRow; did?: Omit<Row, "stamp"> }[] = [];
  for (const turn of rows.running().reverse())
    touches.push({ turn, did: (await turns.listingOf(turn).catch(nothingIfGone))?.rows.get(path) });
  const finished = rows.filesNamed([path, oldPath], MOST_TURNS_READ);
  for (const did of finished) touches.push({ turn: rows.between(did.turn, did.turn)[0], did });
  const claims: Claim[] = [];
  for (const { turn, did } of touches) {
    const claim = shown && turn && did && (await claimOf(source, shown, turn, did).catch(nothingIfGone));
    if (claim) claims.push(claim);
  }
  const nobody =
    finished.length < MOST_TURNS_READ
      ? "No recorded turn wrote this"
      : `None of the last ${MOST_TURNS_READ} turns in this file wrote this`;
  return { stamp, blocks: blocks.map((block) => originOf(block, claims, nobody)) };
}
