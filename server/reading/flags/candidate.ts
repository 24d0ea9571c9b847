import type { Flag, FlagKind } from "../../../shared/protocol/index.ts";
import type { Line } from "./excerpt.ts";

const MOST_CHARACTERS = 200;

/** What one file shows to be a flag. The rest of the change may yet show that its code only moved. */
export interface Candidate {
  flag: Omit<Flag, "path" | "stamp">;
  /** It is no flag if all of these lines moved. Empty: moving does not excuse it. */
  evidence: Pick<Line, "side" | "number">[];
  /** It is no flag if a test of this name was added anywhere. */
  test?: string;
  /** It is in this removed test, whose flag stands for it. */
  within?: Candidate;
}

/** A copy, since a slice would keep the whole patch in memory. */
export function kept(text: string): string {
  const trimmed = text.trim();
  const short = trimmed.length > MOST_CHARACTERS ? `${trimmed.slice(0, MOST_CHARACTERS - 1)}…` : trimmed;
  return Buffer.from(short).toString();
}

export function candidate(kind: FlagKind, label: string, at: Line, evidence: readonly Line[] = [at]): Candidate {
  return {
    flag: { kind, label, side: at.side, line: at.number, text: kept(at.text) },
    evidence: evidence.map(({ side, number }) => ({ side, number })),
  };
}
