import { splitLines } from "../../shared/text/lines.ts";

const TITLE_CHARACTERS = 120;

/** A plan as an editor saved it, made equal to a clean one. */
export function cleanMarkdown(markdown: string): string {
  return markdown.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

export const sameMarkdown = (a: string, b: string): boolean => a.trimEnd() === b.trimEnd();

export const cleanTitle = (title: string): string => title.replace(/\s+/g, " ").trim();

function firstHeading(lines: string[]): string | undefined {
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    const marks = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (fence) {
      if (marks?.startsWith(fence)) fence = undefined;
    } else if (marks) fence = marks;
    else if (/^ {0,3}#{1,6}[ \t]+\S/.test(line)) return cleanTitle(line).replace(/^#+ | #+$/g, "");
    else if (line.trim() && /^=+ *$/.test(lines[index + 1] ?? "")) return line;
  }
  return undefined;
}

/** The first heading or, with none, the first line. */
export function titleOf(markdown: string): string {
  const lines = splitLines(markdown);
  const title = [...cleanTitle(firstHeading(lines) ?? lines.find((line) => line.trim()) ?? "")];
  return title.slice(0, TITLE_CHARACTERS).join("") + (title.length > TITLE_CHARACTERS ? "…" : "");
}
