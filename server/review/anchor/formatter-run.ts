import { type Match, UNMATCHED } from "./pairing.ts";

/** With this share of a text's lines in another style, a formatter has run, however much was edited besides. */
const RESTYLED_SHARE = 0.1;
/** A shorter text with no line left as it was gives too little to tell a formatter from a rewrite. */
const FEWEST_LINES = 3;

const verdicts = new WeakMap<Match, boolean>();

function countAndJudge({ from, to, forward, backward, rewrapped }: Match): boolean {
  let [kept, restyled, removed, added] = [0, 0, 0, 0];
  for (let line = 1; line <= from.hashes.length; line++) {
    if (!from.weights[line - 1]) continue;
    const target = forward[line] ?? UNMATCHED;
    if (target === UNMATCHED) removed++;
    else kept++;
    if (target !== UNMATCHED && (rewrapped.has(line) || from.styles[line - 1] !== to.styles[target - 1])) restyled++;
  }
  for (let line = 1; line <= to.hashes.length; line++)
    if (to.weights[line - 1] && backward[line] === UNMATCHED) added++;
  if (restyled === kept && kept < FEWEST_LINES && rewrapped.size === 0) return false;
  const edited = removed + added;
  return edited === 0 || restyled > edited || restyled >= RESTYLED_SHARE * kept;
}

/** Whether a formatter went over the text. A few changed commas or line breaks among real edits are part of those edits. */
export const isFormatterRun = (match: Match): boolean => verdicts.getOrInsertComputed(match, countAndJudge);
