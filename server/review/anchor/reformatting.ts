// Hashes leave out all that a formatter may change. With the texts at hand, this tells a formatter's change from an edit.

const STRING = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/.source;
const TOKEN = new RegExp(`(?<!\\w\\w\\w)(?:${STRING})|[\\p{L}\\p{N}_$]+|\\S`, "gu");
const NAME = /^[\p{L}\p{N}_$]+$/u;

/** Words, signs and strings, with one kind of quotes, and none around a key. */
function tokensOf(written: string): string[] {
  const line = written.replace(/'''|"""/g, "`");
  return [...line.matchAll(TOKEN)].map(({ 0: token, 1: double, 2: single, index }) => {
    const content = (double ?? single)?.replace(/\\(["'])/g, "$1");
    if (content === undefined) return token;
    return NAME.test(content) && /^\??:/.test(line.slice(index + token.length)) ? content : `"${content}"`;
  });
}

/** A line without the separators and parentheses that are a matter of style. */
function plainForm(line: string): string {
  return ` ${tokensOf(line).join(" ")} `
    .replace(/ [;,](?= [)\]}#]| \/ [/*]| $)|^ [;|]| \\(?= $)/g, "")
    .replace(/ \( (\S+) \)(?= = >)/g, " $1")
    .replace(/( new \S+) \( \)/g, "$1")
    .replaceAll(" ( )", " ()")
    .replace(/ [()](?=(?: [()])* $)|(?<=^| return| =| = >) \((?= )/g, "")
    .replaceAll(" ; ", " , ");
}

const wordsAndStrings = (lines: readonly string[]): string =>
  ` ${lines
    .flatMap(tokensOf)
    .filter((token) => NAME.test(token) || token.length > 1)
    .join(" ")} `;

/** Whether lines with equal hashes differ only in style. `now` may hold more than `was` if the lines were rewrapped. */
export function differsOnlyInStyle(was: readonly string[], now: readonly string[], rewrapped: boolean): boolean {
  if (!rewrapped) return was.every((line, index) => plainForm(line) === plainForm(now[index] ?? ""));
  // In prose an apostrophe looks like the start of a string, so the bare text counts too.
  const squeezed = (lines: readonly string[]): string => lines.map((line) => line.trim()).join(" ");
  return squeezed(now).includes(squeezed(was)) || wordsAndStrings(now).includes(wordsAndStrings(was).trimEnd());
}
