// Text and words across the repository, in the working tree.
import { dirname, extname } from "node:path";
import type { Result, SearchHit } from "../../../shared/protocol/index.ts";
import { sortByPath } from "../../files/names.ts";
import type { Lookups, TextQuery } from "../../sources/common/source.ts";
import { definitionPattern } from "./definitions.ts";

const MOST_HITS = 500;
/** More than are returned, since the definition may come late. */
const MOST_USES_READ = 10_000;
const FILES_AT_ONCE = 100;
const SHOWN_CHARACTERS = 200;

type Hits = Result<"search/text">;

function around(line: string, { text, ignoreCase }: TextQuery): string {
  const code = line.trim();
  if (code.length <= SHOWN_CHARACTERS) return code;
  const start = Math.max(0, (ignoreCase ? code.toLowerCase() : code).indexOf(text) - SHOWN_CHARACTERS / 4);
  const end = start + SHOWN_CHARACTERS;
  return `${start > 0 ? "…" : ""}${code.slice(start, end).toWellFormed()}${end < code.length ? "…" : ""}`;
}

/** Reads the files in the order of their rank, until it has more than `enough`. */
async function find(
  lookups: Lookups,
  query: TextQuery,
  enough: number,
  rank: (path: string) => number,
): Promise<SearchHit[]> {
  const files = sortByPath((await lookups.filesHolding(query)).map((path) => ({ path, rank: rank(path) })));
  const paths = files.sort((a, b) => a.rank - b.rank).map(({ path }) => path);
  const hits: SearchHit[] = [];
  for (let at = 0; at < paths.length && hits.length <= enough; at += FILES_AT_ONCE) {
    const batch = paths.slice(at, at + FILES_AT_ONCE);
    const found = Map.groupBy(await lookups.linesHolding(query, batch), ({ path }) => path);
    for (const hit of batch.flatMap((path) => found.get(path) ?? []).slice(0, enough + 1))
      hits.push({ ...hit, text: around(hit.text, query) });
  }
  return hits;
}

const limited = (hits: SearchHit[]): Hits => ({ hits: hits.slice(0, MOST_HITS), more: hits.length > MOST_HITS });

export async function searchText(lookups: Lookups, text: string): Promise<Hits> {
  const query = { text, wholeWord: false, ignoreCase: text === text.toLowerCase() };
  return limited(await find(lookups, query, MOST_HITS, () => 0));
}

export async function searchUses(lookups: Lookups, word: string, near = ""): Promise<Hits> {
  const distance = (path: string): number =>
    Number(path !== near) + Number(dirname(path) !== dirname(near)) + 2 * Number(extname(path) !== extname(near));
  const hits = await find(lookups, { text: word, wholeWord: true, ignoreCase: false }, MOST_USES_READ, distance);
  const pattern = definitionPattern(word);
  for (const hit of hits) if (!/\.(md|rst|txt)$/.test(hit.path) && pattern.test(hit.text)) hit.definition = true;
  return limited([...hits.filter((hit) => hit.definition), ...hits.filter((hit) => !hit.definition)]);
}
