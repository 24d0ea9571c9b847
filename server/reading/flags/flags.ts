// Flags in two steps: each file by itself, and then the whole change, which shows what only moved. Pure.
import type { Block, Flag, Move, Side } from "../../../shared/protocol/index.ts";
import { FlagKind } from "../../../shared/protocol/reading.ts";
import { otherSide } from "../../../shared/sides.ts";
import type { FileDigest, SideDigest } from "../lines/digest.ts";
import { otherEnds } from "../moves/moves.ts";
import { assertionChanges } from "./assertions.ts";
import type { Candidate } from "./candidate.ts";
import { addedDependencies, isManifest } from "./dependencies.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { isTestFile, type Language, languageOf, SUPPRESSING_COMMENT } from "./languages.ts";
import { skips, suppressions } from "./markers.ts";
import { holdsSettings, settingChanges } from "./settings.ts";
import { testChanges } from "./tests.ts";

/** Of a neighbouring line, for it to show that two lines moved together. A bracket would not. */
const LEAST_NEIGHBOUR_WEIGHT = 4;

export interface FileFlags {
  candidates: Candidate[];
  addedTests: string[];
}

function mayHoldTests(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && (language.inlineTests ?? isTestFile(path));
}

/** Whether the rules do better with the whole file as one diff block, as they look for what a line is inside of. */
export const needsWholeFile = (path: string): boolean => mayHoldTests(path) || holdsSettings(path) || isManifest(path);

function inTests(excerpt: Excerpt, language: Language): FileFlags {
  const { removed, addedNames } = testChanges(excerpt, language);
  const testAround = new Map([...removed].flatMap(([test, lines]) => lines.map((line) => [line, test] as const)));
  const assertions = [...assertionChanges(excerpt, language)].map(([flag, line]) => ({
    ...flag,
    within: testAround.get(line),
  }));
  return { candidates: [...removed.keys(), ...assertions, ...skips(excerpt, language)], addedTests: addedNames };
}

/** Spares reading most blocks of most files closely. */
const maySuppress = ({ lines }: Block, { suppression }: Language): boolean =>
  lines.some(
    ({ kind, text }) => kind === "added" && (text.search(SUPPRESSING_COMMENT) >= 0 || suppression?.test(text)),
  );

export function flagsInFile({ path, oldPath = path }: { path: string; oldPath?: string }, blocks: Block[]): FileFlags {
  const language = languageOf(path);
  const read = needsWholeFile(path) ? blocks : blocks.filter((block) => language && maySuppress(block, language));
  const excerpts = read.map((block) => excerptOf(block, language?.commentsAndStrings));
  const tests =
    language && (mayHoldTests(path) || mayHoldTests(oldPath)) ? excerpts.map((each) => inTests(each, language)) : [];
  return {
    candidates: [
      ...tests.flatMap(({ candidates }) => candidates),
      ...excerpts.flatMap((excerpt) => (language ? suppressions(excerpt, language) : [])),
      ...excerpts.flatMap((excerpt) => settingChanges(path, excerpt)),
      ...addedDependencies(path, excerpts),
    ],
    addedTests: tests.flatMap(({ addedTests }) => addedTests),
  };
}

/** A number for a line together with the next, if both say something and are in one change. */
function pairAt({ hashes, weights, changes }: SideDigest, at: number): number | undefined {
  const weight = Math.min(weights[at] ?? 0, weights[at + 1] ?? 0);
  if (changes[at] !== changes[at + 1] || weight < LEAST_NEIGHBOUR_WEIGHT) return undefined;
  return (hashes[at] ?? 0) / 3 + (hashes[at + 1] ?? 0) / 2;
}

type Examined = FileDigest & FileFlags;

/** Two lines are too few to be shown as a move, but may be a whole test, or a suppression and its line. */
function movedTester(files: readonly Examined[], moves: readonly Move[]) {
  const otherEnd = otherEnds(moves);
  const pairsAround = (digest: SideDigest, line: number): number[] => {
    const at = digest.numbers.indexOf(line);
    return at < 0 ? [] : [pairAt(digest, at - 1), pairAt(digest, at)].filter((pair) => pair !== undefined);
  };
  const wanted = new Set(
    files.flatMap((file) =>
      file.candidates.flatMap(({ evidence }) =>
        evidence.flatMap(({ side, number }) => pairsAround(file[side], number)),
      ),
    ),
  );
  const present = (side: Side): Set<number> => {
    const found = new Set<number>();
    for (const { [side]: digest } of wanted.size > 0 ? files : []) {
      for (let at = 0; at < digest.hashes.length; at++) {
        const pair = pairAt(digest, at);
        if (pair !== undefined && wanted.has(pair)) found.add(pair);
      }
    }
    return found;
  };
  const pairs = { old: present("old"), new: present("new") };
  return (file: Examined, { side, number }: Candidate["evidence"][number]): boolean =>
    otherEnd(file.path, side, number) !== undefined ||
    pairsAround(file[side], number).some((pair) => pairs[otherSide(side)].has(pair));
}

/** The gravest kind first, and within a kind by path and line. */
export function flagsOf(files: readonly Examined[], moves: readonly Move[]): Flag[] {
  const hasMoved = movedTester(files, moves);
  const addedTests = new Set(files.flatMap((file) => file.addedTests));
  const flags = files.flatMap((file) => {
    const stands = ({ evidence, test, within }: Candidate): boolean =>
      !(test !== undefined && addedTests.has(test)) &&
      !(evidence.length > 0 && evidence.every((line) => hasMoved(file, line))) &&
      !(within && stands(within));
    const standing = file.candidates
      .filter(stands)
      .map(({ flag }) => ({ ...flag, path: file.path, stamp: file.stamp }));
    return standing.sort((a, b) => a.line - b.line);
  });
  return flags.sort((a, b) => FlagKind.options.indexOf(a.kind) - FlagKind.options.indexOf(b.kind));
}
