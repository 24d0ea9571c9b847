import fc from "fast-check";

const WORDS = `ok no yes good fine hm sounds looks just use a queue instead only in v2 drop keep the cache and then run
  tests Run Reject Even so Can we skip this? why not? done, thanks! s r e c q src/app.ts /outbox \`make\` (later) 2 更新`.split(
  /\s+/,
);
const MARKS = ["", "", "", "- ", "* ", "1. ", "- [ ] ", "> ", "# ", "\t", "\t- ", "  "];
const GAPS = [" ", " ", " ", " ", " ", ", ", "\t", "\x1b"];
const ENDS = ["\r", "\r", ".\r", "\r\r", "\x1b\r", "\t\r", "\x1b\x1b\r", "\r\t\r", "\x1bs\r"];

const line = fc
  .tuple(
    fc.constantFrom(...MARKS),
    fc.array(fc.tuple(fc.constantFrom(...WORDS), fc.constantFrom(...GAPS)), { minLength: 1, maxLength: 6 }),
    fc.constantFrom(...ENDS),
  )
  .map(([mark, words, end]) => mark + words.flat().slice(0, -1).join("") + end);

/** Sentences and list items as keys: Tab is \t, Esc is \x1b and Enter is \r. Each ends in Enter. */
export function sentences(count: number): string[] {
  const text = fc.array(line, { minLength: 1, maxLength: 2 }).map((lines) => lines.join(""));
  // Before any text, q steps aside like Tab, and the Enter that follows is an Enter by itself.
  return fc.sample(
    text.filter((keys) => /[^\sq]/.test(keys.split("\r")[0].replaceAll("\x1b", ""))),
    { seed: 12, numRuns: count },
  );
}
