import { parseBlocks, parseInline, sourceLines } from "../markdown/parser.ts";

export interface Heading {
  text: string;
  level: number;
  line: number;
}

export function outlineOf(markdown: string): Heading[] {
  const tokens = parseBlocks(sourceLines(markdown));
  return tokens.flatMap(({ type, tag, map }, index) => {
    if (type !== "heading_open" || !map) return [];
    const words = parseInline(tokens[index + 1]?.content ?? "").map(({ content }) => content);
    return { text: words.join(""), level: Number(tag.slice(1)), line: map[0] + 1 };
  });
}
