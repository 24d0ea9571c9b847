import { splitLines } from "../../../shared/text/lines.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { locate } from "./locate.ts";
import { matchLines } from "./match.ts";
import type { Match } from "./pairing.ts";

export interface FollowedLine {
  line: number;
  /** False: only the nearest place. */
  same: boolean;
}

export function followMatched(match: Match, lines: readonly number[]): FollowedLine[] {
  const count = match.from.hashes.length;
  return lines.map((line) => {
    if (line > count) return { line: Math.max(1, match.to.hashes.length), same: false };
    const location = locate(match, { line, endLine: line });
    return { line: location.line, same: location.state === "live" };
  });
}

/** Where lines of one text are in another, so that a cursor can stay on its code. */
export function followLines(fromText: string, toText: string, lines: readonly number[]): FollowedLine[] {
  return followMatched(matchLines(fingerprintOf(splitLines(fromText)), fingerprintOf(splitLines(toText))), lines);
}
