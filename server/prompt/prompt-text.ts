// Other people's text, made fit for a prompt: it cannot open or close one of our tags, or start a line of its own.
import { visible, visibleLine } from "../../shared/text/visible.ts";

const OUR_TAGS = /<(?=[\s/\p{Cf}]{0,16}lookover)/giu;
const CUT_MARK = "…";

export const bytesOf = (text: string): number => Buffer.byteLength(text);

/** The size of lines once joined, with a newline for each. */
export const bytesOfLines = (lines: readonly string[]): number =>
  lines.reduce((sum, line) => sum + bytesOf(line) + 1, 0);

/** At most `maxBytes` of a text, cut between characters and ending in a mark where it was cut. */
export function clip(text: string, maxBytes: number): string {
  if (bytesOf(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes - bytesOf(CUT_MARK))));
  return text.slice(0, read) + CUT_MARK;
}

/** A text that keeps its lines, to stand between two of our tags. */
export function inert(text: string): string {
  return visible(text).replace(OUR_TAGS, "&lt;");
}

/** A path, a name or a title, on one line. */
export function inertLine(text: string, maxBytes: number): string {
  return clip(visibleLine(text.slice(0, maxBytes + 1)).replace(OUR_TAGS, "&lt;"), maxBytes);
}

/** Somebody's words, each line behind a mark. */
export function quoted(text: string): string {
  return `  > ${inert(text).trimEnd().replaceAll("\n", "\n  > ")}`;
}

/** The first lines of some code or of a plan, each behind a mark. */
export function codeLines(lines: readonly string[], most: number, lineBytes: number, mark = "|"): string[] {
  const shown = lines.slice(0, most).map((line) => `  ${mark} ${inertLine(line.replaceAll("\t", "  "), lineBytes)}`);
  return lines.length > most ? [...shown, `  (${lines.length - most} more not shown)`] : shown;
}
