// Which runs are the same code, and which only read the same.
import type { Outline } from "./outline.ts";
import { type Found, findRuns, type Region, type Run } from "./runs.ts";

/** Weights, in letters and digits. `return null;` has 10. */
const TELLING = 12;
const FIRM = 24;
const UNMISTAKABLE = 60;
/** So few changed lines around a line are an edit of its surroundings, not a replacement of them. */
const SMALL_EDIT = 3;
const NOWHERE = -1;

interface Weighed extends Run {
  /** Of the lines that no other run claims; a line with twins counts for less. */
  weight: number;
  tellingLines: number;
  framed: boolean;
}

function claimsOn(text: Outline, runs: Run[], side: "from" | "to"): Uint8Array {
  const claims = new Uint8Array(text.end + 1);
  for (const run of runs) {
    for (let line = run[side]; line < run[side] + run.length; line++) claims[line] = (claims[line] ?? 0) + 1;
  }
  return claims;
}

function weightOfLines(text: Outline, start: number, end: number): number {
  let weight = 0;
  for (let line = start; line < end; line++) weight += text.weight(line);
  return weight;
}

/** Pairs of runs with no other between them in either text. */
function neighbouring<R extends Run>(runs: R[]): [R, R][] {
  const inNewOrder = runs.toSorted((a, b) => a.to - b.to);
  const following = new Map(inNewOrder.map((run, index) => [run, inNewOrder[index + 1]]));
  return runs.flatMap((run, index): [R, R][] => {
    const next = runs[index + 1];
    return next && following.get(run) === next ? [[run, next]] : [];
  });
}

class Judge {
  private readonly runs: Weighed[];
  private readonly newClaims: Uint8Array;
  private readonly accepted: Int32Array;

  constructor(
    private readonly from: Outline,
    private readonly to: Outline,
    found: Found,
  ) {
    const oldClaims = claimsOn(from, found.runs, "from");
    this.newClaims = claimsOn(to, found.runs, "to");
    this.accepted = new Int32Array(from.end + 1).fill(NOWHERE);
    this.runs = found.runs.map((run) => {
      const weighed = { ...run, weight: 0, tellingLines: 0, framed: false };
      for (let line = run.from, target = run.to; line < run.from + run.length; line++, target++) {
        if (from.weight(line) === 0) continue;
        weighed.framed ||= found.framed.get(line) === target;
        if (oldClaims[line] !== 1 || this.newClaims[target] !== 1) continue;
        const twins = Math.max(from.countOf(from.id(line)), to.countOf(from.id(line)));
        weighed.weight += from.weight(line) / Math.min(twins, 2);
        weighed.tellingLines++;
      }
      return weighed;
    });
  }

  credibleRuns(): Run[] {
    const firm = this.withoutCopies(this.runs.filter((run) => this.isFirm(run)));
    for (const run of firm) this.accept(run);
    const firmAt = new Map(firm.map((run, index) => [run, index]));
    const aroundInNew = this.firmRunsAroundInNew(firm);
    let index = 0;
    return this.runs.filter((run) => {
      if (this.isFirm(run)) {
        index = firmAt.get(run) ?? index;
        return firmAt.has(run);
      }
      const [above, below] = [firm[index], firm[index + 1]];
      const [aboveInNew, belowInNew] = aroundInNew.get(run) ?? [];
      const inPlace = (above === aboveInNew || below === belowInNew) && !this.leftItsBlock(run);
      const changedAround = (below?.from ?? 0) - (above ? above.from + above.length : 0) - run.length;
      const credible = inPlace ? this.stayed(run, changedAround) : this.moved(run);
      if (credible) this.accept(run);
      return credible;
    });
  }

  private isFirm(run: Weighed): boolean {
    return run.from === 0 || run.from + run.length > this.from.end || (run.weight >= FIRM && run.tellingLines > 1);
  }

  /** A run elsewhere that repeats the code on both sides of an edit is a copy made before that edit. */
  private withoutCopies(firm: Weighed[]): Weighed[] {
    const rank = new Map(firm.toSorted((a, b) => a.to - b.to).map((run, index) => [run, index]));
    const repeats = (upper: Run, lower: Run): boolean =>
      weightOfLines(this.from, lower.from, upper.from + upper.length) >= TELLING;
    return firm.filter((run, index) => {
      const [above, below] = [firm[index - 1], firm[index + 1]];
      if (!above || !below || (rank.get(below) ?? 0) - (rank.get(above) ?? 0) !== 1) return true;
      return !(repeats(above, run) && repeats(run, below));
    });
  }

  private firmRunsAroundInNew(firm: Weighed[]): Map<Run, (Run | undefined)[]> {
    const firmInOrder = firm.toSorted((a, b) => a.to - b.to);
    const around = new Map<Run, (Run | undefined)[]>();
    let passed = 0;
    for (const run of this.runs.toSorted((a, b) => a.to - b.to)) {
      if (run === firmInOrder[passed]) passed++;
      else around.set(run, [firmInOrder[passed - 1], firmInOrder[passed]]);
    }
    return around;
  }

  private stayed(run: Weighed, changedAround: number): boolean {
    if (run.tellingLines === 0 && !run.framed) return false;
    return run.framed || run.weight >= FIRM || changedAround <= SMALL_EDIT || this.keptItsParent(run);
  }

  private moved(run: Weighed): boolean {
    if (run.tellingLines === 0) return false;
    const above = this.targetOf(this.from.neighbour(run.from, -1));
    const nowBelow = this.to.neighbour(above, 1);
    const wasBelow = this.from.neighbour(run.from + run.length - 1, 1);
    const closedUp = above !== NOWHERE && this.to.id(nowBelow) === this.from.id(wasBelow);
    const replaced = above !== NOWHERE && !closedUp && this.newClaims[nowBelow] === 0;
    if (run.framed && run.tellingLines > 1) return true;
    if (replaced) return false;
    return this.keptItsParent(run) || run.weight >= (closedUp ? TELLING : UNMISTAKABLE);
  }

  /** The parents, in each text, of the run's first line that says something. */
  private parentsOf(run: Run): { was: number; target: number } {
    let offset = 0;
    while (offset < run.length - 1 && this.from.weight(run.from + offset) === 0) offset++;
    return { was: this.targetOf(this.from.parent(run.from + offset)), target: run.to + offset };
  }

  private keptItsParent(run: Run): boolean {
    const { was, target } = this.parentsOf(run);
    return was === this.to.parent(target);
  }

  private leftItsBlock(run: Run): boolean {
    const { was, target } = this.parentsOf(run);
    return was !== NOWHERE && !this.to.isInside(target, was);
  }

  private targetOf(line: number): number {
    return this.accepted[line] ?? NOWHERE;
  }

  private accept(run: Run): void {
    for (let offset = 0; offset < run.length; offset++) {
      if (this.targetOf(run.from + offset) === NOWHERE) this.accepted[run.from + offset] = run.to + offset;
    }
  }
}

/** The runs that are long enough to be believed anywhere, and the short ones whose place speaks for them. */
export function credibleRuns(from: Outline, to: Outline, found: Found): Run[] {
  return new Judge(from, to, found).credibleRuns();
}

/** Code that has twins elsewhere, but occurs once between two credible runs. */
export function runsInGaps(from: Outline, to: Outline, credible: Run[]): Run[] {
  return neighbouring(credible).flatMap(([above, below]) => {
    const gap: Region = {
      from: above.from + above.length,
      fromEnd: below.from,
      to: above.to + above.length,
      toEnd: below.to,
    };
    if (gap.from >= gap.fromEnd || gap.to >= gap.toEnd) return [];
    const { runs } = findRuns(from, to, gap);
    if (gap.fromEnd - gap.from <= SMALL_EDIT) return runs;
    const longer = runs.filter((run) => run.length > 1);
    const surviving = longer.reduce((sum, run) => sum + weightOfLines(from, run.from, run.from + run.length), 0);
    const mostSurvives = 2 * surviving >= weightOfLines(from, gap.from, gap.fromEnd);
    return longer.filter((run) => mostSurvives || from.parent(run.from) > 0);
  });
}
