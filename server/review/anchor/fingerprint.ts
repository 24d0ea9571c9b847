/** What is kept of a text in place of the text: enough to find its lines again. One entry per line, from 0. */
export interface Fingerprint {
  /** Of each line's content, which is what no formatter changes. `BLANK` for a blank line. */
  hashes: Float64Array;
  /** How much a line says: its letters and digits. */
  weights: Uint16Array;
  /** A short hash of what a line declares or calls: its start, up to its arguments or value. 0 if not known. */
  names: Uint16Array;
  /** A short hash of the quotes and separators that its content leaves out. */
  styles: Uint16Array;
  /** Twice the indentation, and one more for a line such as `}` that continues what an earlier line began. */
  depths: Uint8Array;
  /** A heading's level, `PREAMBLE`, or 0. */
  roles: Uint8Array;
  /** Its hashes are of whole lines, as storage format 1 has them. It can be compared only with another such. */
  literal?: boolean;
}

export const BLANK = 0;
/** The role of a comment or an annotation, which belongs to the block below it. */
export const PREAMBLE = 7;
export const MOST_WEIGHT = 0xffff;
const SPACE = 32;
const MOST_DEPTH = 255;
const MOST_LENGTH = 2 ** 20;
const HASHES = 2 ** 32;
const MULTIPLIER = 0x01000193;
const CONTINUES = /[)\]}]|\{\s*$|<\/|end\b/y;
const STARTS_PREAMBLE = /[@#*]|\/[/*]/y;
/** A function often gains this on its way to another file, and is still the same function. */
const VISIBILITY = /(?:export|pub(?:\(\w+\))?) /y;
const HEADING = /^(?:(#{1,6}) |\[[\w. "-]+\]\s*$)/;
/** A branch or loop has no name but its keyword. A call has its first argument too if that is a string, as a test's title is. */
const NAME =
  /(?:\} ?)?(?:if|else|elif|for|while|try|catch|except|switch|with)\b|.[^(={<]*(?:\(\s*(?:"[^"]*|'[^']*|`[^`]*))?/y;
const OPENS_UNION = /[=:(<]\s*$/;

const [LAYOUT, SIGN, LETTER] = [0, 1, 2];
const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /\w/.test(character) ? LETTER : /[\s'";,()\\]/.test(character) ? LAYOUT : SIGN;
});

export function emptyFingerprint(count: number): Fingerprint {
  return {
    hashes: new Float64Array(count),
    weights: new Uint16Array(count),
    names: new Uint16Array(count),
    styles: new Uint16Array(count),
    depths: new Uint8Array(count),
    roles: new Uint8Array(count),
  };
}

const packed = (length: number, hash: number): number => 1 + Math.min(length, MOST_LENGTH) * HASHES + (hash >>> 0);

/** The number of characters in the content that has this hash. */
export const contentLength = (hash: number): number => Math.floor((hash - 1) / HASHES);

/** The hash that these lines would have if they were one line. */
export function joinedHash(hashes: Iterable<number>): number {
  let [length, joined] = [0, 0];
  for (const hash of hashes) {
    if (hash === BLANK) continue;
    length += contentLength(hash);
    for (let left = contentLength(hash); left > 0; left--) joined = Math.imul(joined, MULTIPLIER);
    joined = (joined + ((hash - 1) % HASHES)) | 0;
  }
  return packed(length, joined);
}

function isAt(pattern: RegExp, line: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(line);
}

function roleOf(line: string, start: number, above: string): number {
  const heading = start === 0 && (line[0] === "#" || line[0] === "[") && above.trim() === "" && HEADING.exec(line);
  if (heading) return heading[1]?.length ?? 1;
  return isAt(STARTS_PREAMBLE, line, start) ? PREAMBLE : 0;
}

function contentStart(line: string, start: number, above: string): number {
  // A union type that is wrapped gains a leading bar.
  if (line[start] === "|" && OPENS_UNION.test(above.slice(-8))) return start + 1;
  return isAt(VISIBILITY, line, start) ? VISIBILITY.lastIndex : start;
}

/** Stored fingerprints depend on this function. A line's content leaves out space, quotes and `;,()\`. */
export function fingerprintOf(lines: readonly string[]): Fingerprint {
  const print = emptyFingerprint(lines.length);
  for (let index = 0, above = ""; index < lines.length; index++) {
    const line = lines[index] ?? "";
    let [start, columns, length, weight, hash] = [0, 0, 0, 0, 0];
    for (; line[start] === " " || line[start] === "\t"; start++) columns += line[start] === "\t" ? 4 : 1;
    if (line[start] === "\ufeff") start++;
    const nameEnd = isAt(NAME, line, start) ? NAME.lastIndex : start;
    let [name, style] = [0, 0];
    for (let at = contentStart(line, start, above); at < line.length; at++) {
      const code = line.charCodeAt(at);
      const kind = code < 128 ? ASCII[code] : LETTER;
      if (kind === LAYOUT) {
        if (code > SPACE) style = (style * 31 + code + length) & 0xffff;
        continue;
      }
      hash = (Math.imul(hash, MULTIPLIER) + code) | 0;
      length++;
      if (at < nameEnd) name = hash;
      if (kind === LETTER) weight++;
    }
    print.hashes[index] = length === 0 && line.trim() === "" ? BLANK : packed(length, hash);
    print.weights[index] = Math.min(weight, MOST_WEIGHT);
    print.names[index] = name ^ (name >>> 16);
    print.styles[index] = style;
    print.depths[index] = Math.min(MOST_DEPTH, 2 * columns + (isAt(CONTINUES, line, start) ? 1 : 0));
    print.roles[index] = roleOf(line, start, above);
    above = line;
  }
  return print;
}

/** The same as `fingerprintOf`, but it takes over what an earlier text had at its start and its end. */
export function fingerprintAfter(
  earlier: { lines: readonly string[]; print: Fingerprint },
  lines: string[],
): Fingerprint {
  const most = Math.min(lines.length, earlier.lines.length);
  let [head, tail] = [0, 0];
  while (head < most && lines[head] === earlier.lines[head]) head++;
  while (head + tail < most && lines[lines.length - 1 - tail] === earlier.lines[earlier.lines.length - 1 - tail])
    tail++;
  // A line's entry depends on the line above, so the middle takes in one more line at each end.
  tail = Math.max(0, tail - 1);
  const above = Math.min(head, 1);
  const middle = fingerprintOf(lines.slice(head - above, lines.length - tail));
  const print = emptyFingerprint(lines.length);
  for (const part of ["hashes", "weights", "names", "styles", "depths", "roles"] as const) {
    print[part].set(earlier.print[part].subarray(0, head));
    print[part].set(middle[part].subarray(above), head);
    print[part].set(earlier.print[part].subarray(earlier.lines.length - tail), lines.length - tail);
  }
  return print;
}

/** Of a whole line without the space around it, in 48 bits. Format 1 and exported comments depend on this function. */
export function literalHash(line: string): number {
  const bare = line.trim();
  return bare === "" ? BLANK : Number(Bun.hash.xxHash64(bare) >> 16n) + 1;
}

/** A text's fingerprint, of the kind that can be compared with `other`. */
export function fingerprintLike(other: Fingerprint, lines: readonly string[]): Fingerprint {
  if (!other.literal) return fingerprintOf(lines);
  const roles = new Uint8Array(lines.length);
  return { ...fingerprintOf(lines), hashes: Float64Array.from(lines, literalHash), roles, literal: true };
}

/** Sixteen bytes for each line, and one more. That odd length tells it from format 1, which has ten for each line. */
export function encodeFingerprint({ hashes, weights, names, styles, depths, roles }: Fingerprint): Uint8Array {
  const parts = [hashes, weights, names, styles, depths, roles, Uint8Array.of(2)];
  return Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
}

export function decodeFingerprint(bytes: Uint8Array): Fingerprint {
  const { buffer } = new Uint8Array(bytes);
  if (bytes.length % 2 === 0) return decodeLiteral(buffer);
  const count = (bytes.length - 1) / 16;
  return {
    hashes: new Float64Array(buffer, 0, count),
    weights: new Uint16Array(buffer, 8 * count, count),
    names: new Uint16Array(buffer, 10 * count, count),
    styles: new Uint16Array(buffer, 12 * count, count),
    depths: new Uint8Array(buffer, 14 * count, count),
    roles: new Uint8Array(buffer, 15 * count, count),
  };
}

function decodeLiteral(buffer: ArrayBuffer): Fingerprint {
  const count = buffer.byteLength / 10;
  return {
    hashes: new Float64Array(buffer, 0, count),
    weights: Uint16Array.from(new Uint8Array(buffer, 8 * count, count)),
    names: new Uint16Array(count),
    styles: new Uint16Array(count),
    depths: new Uint8Array(buffer, 9 * count, count),
    roles: new Uint8Array(count),
    literal: true,
  };
}

/** The weight of the lines from `line` up to but without `end`, counted from 1. */
export function weightBetween({ weights }: Fingerprint, line = 1, end = weights.length + 1): number {
  let sum = 0;
  for (let index = line - 1; index < end - 1; index++) sum += weights[index] ?? 0;
  return sum;
}
