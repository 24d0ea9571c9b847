import { ALIKE } from "./likeness.ts";

/** A file that appeared after a commented one was last seen, and so may be it under a new name. */
export interface Candidate {
  path: string;
  /** To the commented file, from 0 to 1. */
  likeness: number;
  /** Its letters and digits. */
  weight: number;
  /** The file system says that it is the same file. */
  sameFile: boolean;
  /** git calls it a rename. */
  paired: boolean;
  sameName: boolean;
  /** Asked only of a file that would otherwise be chosen. */
  isLookalike(): boolean;
}

const MUCH_ALIKE = 0.8;
/** Two smaller files can be equal by chance. */
const LEAST_WEIGHT = 24;
const CLEAR_LEAD = 0.05;
const HINT = 0.1;

/** Which file a vanished one has become. Nothing if that is in doubt. */
export function successorAmong(candidates: readonly Candidate[]): string | undefined {
  const same = candidates.find((candidate) => candidate.sameFile);
  if (same) return same.path;
  const [best, second] = candidates
    .filter(
      ({ likeness, weight, paired, sameName }) =>
        paired || (sameName ? likeness >= ALIKE : likeness >= MUCH_ALIKE && weight >= LEAST_WEIGHT),
    )
    .filter((candidate) => !candidate.isLookalike())
    .map(({ path, likeness, paired, sameName }) => ({ path, score: likeness + (+paired + +sameName) * HINT }))
    .sort((a, b) => b.score - a.score);
  return best && (!second || best.score - second.score >= CLEAR_LEAD) ? best.path : undefined;
}
