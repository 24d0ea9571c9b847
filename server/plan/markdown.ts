import { parseBlocks } from "../../shared/markdown/parser.ts";
import { splitLines } from "../../shared/text/lines.ts";

const TITLE_CHARACTERS = 120;

/** A plan as an editor saved it, made equal to a clean one. */
export function cleanMarkdown(markdown: string): string {
  return markdown.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

export const sameMarkdown = (a: string, b: string): boolean => a.trimEnd() === b.trimEnd();

export const cleanTitle = (title: string): string => title.replace(/\s+/g, " ").trim();

/** The value of `title:`. Agents often leave a colon in it unquoted, which is not YAML, so that is taken as written. */
function declaredTitle(frontMatter: string): string {
  const written = /^title:(.*(?:\n[ \t].*)*)/m.exec(frontMatter)?.[1] ?? "";
  if (!/^\s*["'|>]/.test(written)) return written;
  try {
    return `${(Bun.YAML.parse(`title:${written}`) as { title: unknown }).title}`;
  } catch {
    return written;
  }
}

/** The front matter's title, or the first heading, or the first line. */
function findTitle(markdown: string): string {
  // Most plans open with their heading, and need not wait for the parser.
  const opening = /^# +([^\s#][^\n#]*)(?:\n|$)/.exec(markdown)?.[1];
  if (opening) return opening;
  const lines = splitLines(markdown);
  const tokens = parseBlocks(lines);
  const matter = tokens.find(({ type }) => type === "front_matter");
  const candidates = [
    declaredTitle(matter?.content ?? ""),
    ...tokens.filter((_, at) => tokens[at - 1]?.type === "heading_open").map(({ content }) => content),
    ...lines.slice(matter?.map?.[1]),
    ...lines.slice(1),
  ];
  return candidates.find((text) => text.trim()) ?? "";
}

export function titleOf(markdown: string): string {
  const title = [...cleanTitle(findTitle(markdown))];
  return title.slice(0, TITLE_CHARACTERS).join("") + (title.length > TITLE_CHARACTERS ? "…" : "");
}
